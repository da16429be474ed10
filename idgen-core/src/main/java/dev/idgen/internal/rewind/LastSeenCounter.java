package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.config.CoreSettings;

/**
 * What this process remembers of one counter in one store.
 *
 * @param top the highest value seen
 * @param growth the most that the counter has grown between two readings, which shows the demand of all nodes
 * @param token its {@link CounterToken}, which changes when the counter leaps, or is deleted and made again
 * @param setSize how many stripes the set had at the last reading
 */
public record LastSeenCounter(long top, long growth, long token, int setSize) {
    public static final LastSeenCounter NEVER = new LastSeenCounter(0, 0, 0, 0);

    public int generation() {
        return CounterToken.generationOf(token);
    }

    /** Whether {@code counter}, just read, is behind its store's generation or contradicts this memory. */
    public boolean needsRepair(Counter counter, ServerRecord record) {
        return generation() < record.generation() || isContradictedBy(counter);
    }

    boolean isContradictedBy(Counter counter) {
        return top > 0 && (counter.top() < top || CounterToken.of(counter) != token);
    }

    public LastSeenCounter after(Counter counter, int currentSetSize) {
        // A stripe that catches up with another's leap looks like demand. Without a cap, each leap would feed the next.
        long grown =
                top == 0 ? 0 : Math.min(CoreSettings.LARGEST_SEGMENT, counter.top() - Math.max(top, counter.floor()));
        // Readings can arrive out of order, and only the latest has the current token.
        long latestToken = counter.top() >= top ? CounterToken.of(counter) : token;
        return new LastSeenCounter(Math.max(top, counter.top()), Math.max(growth, grown), latestToken, currentSetSize);
    }
}
