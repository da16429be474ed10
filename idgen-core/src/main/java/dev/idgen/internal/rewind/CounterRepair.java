package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.rewind.ServerRecord.Losses;

/**
 * The rule that moves a counter past the ids that its store may have forgotten. It has no side effects and always gives
 * the same result for the same counter, so it can run inside the store's atomic change.
 *
 * @param startAbove what this process knows to be taken apart from the counter, such as a table's rows
 * @param newToken for a counter that has none yet; 0 in a foreign table, which has no place for it
 */
public record CounterRepair(
        ServerRecord record, LastSeenCounter seen, long startAbove, Distance distance, long newToken, long now) {

    /** The length of one leap. */
    @FunctionalInterface
    public interface Distance {
        /** {@code from} is where the leap starts: at the counter, or above it if this process knows of higher ids. */
        long of(Counter counter, long from, Losses losses);
    }

    /** Returns the counter in the store's generation, after any leaps that it needs. */
    public Counter apply(Counter counter) {
        // The leap starts from the higher of the counter and our memory of it, so that one's generation counts.
        int generation = counter.top() < seen.top() ? seen.generation() : record.generationOf(counter, now);
        // A floor above all that this process knows is another node's repair. So many nodes make only one leap.
        boolean rewound = seen.isContradictedBy(counter) && counter.floor() < seen.top();
        // One leap for each generation, because the leaps of the earlier ones may have been made and lost as well.
        int owed = record.generation() - generation;
        // A counter that was only deleted or lowered has nothing to do with the store's last loss.
        Losses losses = owed > 0 ? record.losses() : new Losses(generation, now, 0);

        Counter repaired = CounterToken.inGeneration(counter, Math.max(generation, record.generation()), newToken);
        for (int i = 0; i < Math.max(owed, rewound ? 1 : 0); i++) {
            long from = Math.max(repaired.top(), Math.max(seen.top(), startAbove));
            repaired = repaired.flooredAt(from + distance.of(repaired, from, losses));
        }
        return repaired;
    }
}
