package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.internal.config.CoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * What a process asks of a counter, and the arithmetic that turns it into a segment.
 *
 * @param wanted how many ids the process would like; it gets at least a step, and fewer in a narrow range
 * @param needed how many of them callers are waiting for; it gets these whenever the range has them
 * @param above every id must exceed this value
 */
public record Request(String key, long wanted, long needed, long step, long above, KeyRange range) {
    /** The segment that follows {@code counter}, or null if the counter has no stride or no id is left. */
    public @Nullable Segment segmentAfter(Counter counter) {
        int stride = counter.stride();
        long base = Math.max(counter.top(), above);
        if (stride <= 0 || base >= range.maxValue()) {
            return null;
        }
        long gap = Math.floorMod(counter.residue() - (base + 1) % stride, stride);
        if (gap >= range.maxValue() - base) {
            return null;
        }
        long first = base + 1 + gap;
        long remaining = (range.maxValue() - first) / stride + 1;
        long least = effectiveStep(counter, step);
        long most = KeyRange.largestSegment((range.endAbove(first - 1) - first) / stride + 1, least);
        long count = Math.max(least, Math.max(Math.min(wanted, most), needed <= remaining ? needed : 0));
        return new Segment(first, Math.min(count, remaining), stride);
    }

    Request within(Ceiling ceiling) {
        return new Request(
                key, wanted, needed, step, Math.max(above, ceiling.above()), range.limitedTo(ceiling.upTo()));
    }

    /** {@code counter} with the segment that follows it reserved. */
    public Counter reserveFrom(Counter counter) {
        Segment segment = segmentAfter(counter);
        return segment == null ? counter : counter.raisedTo(segment.last());
    }

    /** An operator can raise the step of all nodes in the counter itself, so the larger one applies. */
    public static long effectiveStep(Counter counter, long configuredStep) {
        return Math.min(CoreSettings.LARGEST_SEGMENT, Math.max(configuredStep, counter.step()));
    }
}
