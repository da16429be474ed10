package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.config.CoreSettings;
import java.util.function.LongUnaryOperator;

/**
 * The rule that moves a counter past the ids that its store may have forgotten. It has no side effects and always gives
 * the same result for the same counter, so it can run inside the store's atomic change.
 *
 * @param growth the counter's largest known growth between two readings
 * @param startAbove what this process knows to be taken apart from the counter, such as a table's rows
 * @param rangeEnd gives the end of the range for a counter's value
 * @param newToken for a counter that has none yet; 0 in a foreign table, which has no place for it
 */
public record CounterRepair(
        ServerRecord record,
        LastSeenCounter seen,
        long growth,
        long startAbove,
        LongUnaryOperator rangeEnd,
        long newToken,
        long now) {
    private static final long SMALLEST_LEAP = 1L << 24;
    private static final long MARGIN_PER_MILLISECOND = 4;

    /** It stays well within 32 bits, since a plain Java program need not say that its column is an INT. */
    private static final long LARGEST_MARGIN = 1L << 29;

    /** Returns the counter in the store's generation, after any leaps that it needs. */
    public Counter apply(Counter counter) {
        // The leap starts from the higher of the counter and our memory of it, so that one's generation counts.
        int generation = counter.top() < seen.top() ? seen.generation() : record.generationOf(counter, now);
        // A floor above all that this process knows is another node's repair. So many nodes make only one leap.
        boolean rewound = seen.isContradictedBy(counter) && counter.floor() < seen.top();
        // One leap for each generation, because the leaps of the earlier ones may have been made and lost as well.
        int leaps = Math.max(record.generation() - generation, rewound ? 1 : 0);

        Counter repaired = CounterToken.inGeneration(counter, Math.max(generation, record.generation()), newToken);
        for (int i = 0; i < leaps; i++) {
            long from = Math.max(repaired.top(), Math.max(seen.top(), startAbove));
            repaired = repaired.flooredAt(from + distance(from, counter.step()));
        }
        return repaired;
    }

    private long distance(long from, long step) {
        long left = Math.max(0, rangeEnd.applyAsLong(from) - from);
        // In a narrow range, a 64th of what is left could be less than the segments that other nodes hold.
        long affordable = Math.max(left / 64, Math.min(left / 4, (long) (16.0 * step)));
        return Math.min(affordable, leapFor(growth) + margin());
    }

    /** An old backup lacks more ids than a replica does. The margin also keeps two restores of one backup apart. */
    private long margin() {
        return Math.min(LARGEST_MARGIN, MARGIN_PER_MILLISECOND * record.losses().span());
    }

    /** The leap in a range that is wide enough. */
    static long leapFor(long growth) {
        return Math.max(SMALLEST_LEAP, 16 * Math.min(growth, CoreSettings.LARGEST_SEGMENT));
    }
}
