package dev.idgen;

import dev.idgen.internal.config.CoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * What a process asks of a counter, and the arithmetic that turns it into a segment.
 *
 * @param wanted how many ids; the step and the ceiling overrule it
 * @param above every id must exceed this value
 */
record Request(String key, long wanted, long step, long above, long maxValue) {
    /** The segment that follows {@code counter}, or null if it has no stride or no id is left. */
    @Nullable
    Segment segmentAfter(Counter counter) {
        int stride = counter.stride();
        long base = Math.max(counter.top(), above);
        if (stride <= 0 || base >= maxValue) {
            return null;
        }
        long gap = Math.floorMod(counter.residue() - (base + 1) % stride, stride);
        if (gap >= maxValue - base) {
            return null;
        }
        long first = base + 1 + gap;
        long remaining = (maxValue - first) / stride + 1;
        long least = stepOn(counter, step);
        long count = Math.max(least, Math.min(wanted, ceiling(remaining, least)));
        return new Segment(first, Math.min(count, remaining), stride);
    }

    Counter reserveFrom(Counter counter) {
        Segment segment = segmentAfter(counter);
        return segment == null ? counter : counter.raisedTo(segment.last());
    }

    static long stepOn(Counter counter, long configuredStep) {
        return Math.min(CoreSettings.LARGEST_SEGMENT, Math.max(configuredStep, counter.step()));
    }

    /** The most that one process takes at once, so that no few restarts can use up a narrow range. */
    static long ceiling(long remaining, long step) {
        return Math.max(step, Math.min(CoreSettings.LARGEST_SEGMENT, remaining / 4096));
    }
}
