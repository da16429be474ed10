package dev.idgen;

import dev.idgen.internal.config.CoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * What this process knows of one counter in one store, and the rule that repairs the counter from it.
 *
 * @param top the highest value seen
 * @param growth the most that the counter has grown between two sightings, which shows the whole fleet's demand
 * @param birth its {@link Counter#birth}, which shows a deleted counter that another node has made again
 * @param epoch the {@link Witness#epoch} under which the counter was last found sound or repaired
 * @param stripes how many stripes the set had then
 */
record Mark(long top, long growth, long birth, int epoch, int stripes) {
    private static final long LEAST_LEAP = 1L << 24;

    /** A stripe that catches up with another's leap looks like demand; uncapped, each leap would feed the next. */
    private static final long MOST_GROWTH = CoreSettings.LARGEST_SEGMENT;

    static Mark unseen(int epoch) {
        return new Mark(0, 0, 0, epoch, 0);
    }

    boolean showsRewind(@Nullable Counter counter, int currentEpoch) {
        boolean lost = counter == null || counter.top() < top || counter.birth() != birth;
        return epoch < currentEpoch || (top > 0 && lost);
    }

    /**
     * Moves the counter and its floor past whatever any node may have reserved unseen. A floor that already covers all
     * that this process knows of is another node's repair, so many nodes make one leap.
     */
    Counter repair(Counter counter, long maxValue) {
        if (counter.floor() >= top) {
            return counter;
        }
        long from = Math.max(top, counter.top());
        long left = Math.max(0, maxValue - from);
        // In a narrow range, a share of what is left could be less than the segments that other nodes hold.
        long affordable = Math.max(left / 64, Math.min(left / 4, (long) (16.0 * counter.step())));
        return counter.flooredAt(from + Math.min(affordable, Math.max(LEAST_LEAP, 16 * Math.min(growth, MOST_GROWTH))));
    }

    Mark after(Counter counter, int currentEpoch, int currentStripes) {
        long grown = top == 0 ? 0 : counter.top() - Math.max(top, counter.floor());
        return new Mark(
                Math.max(top, counter.top()),
                Math.max(growth, grown),
                counter.birth(),
                Math.max(epoch, currentEpoch),
                currentStripes);
    }
}
