package dev.idgen.internal.source;

import dev.idgen.internal.config.CoreSettings;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a key's ids end, which also decides how large its segments and leaps may be.
 *
 * @param limit no id may be larger
 * @param columnLimits in ascending order, the largest values of the columns that take the key's ids. The key ends with
 *     the widest. While it is below a narrower one, it is as sparing as if it ended there.
 * @param isDated whether the key is a dated counter, which the next date replaces. Its leaps need not be thrifty.
 * @param isStated whether the user gave this very key its limit. A default, or a limit for all keys, says nothing about
 *     the key's column.
 */
public record KeyRange(long limit, List<Long> columnLimits, boolean isDated, boolean isStated) {
    /** A default step leaves room for this many segments, since each restart of each node wastes one or two. */
    private static final long FEWEST_SEGMENTS = 8192;

    public KeyRange(long limit) {
        this(limit, List.of(), false, false);
    }

    public KeyRange dated() {
        return new KeyRange(limit, columnLimits, true, isStated);
    }

    public KeyRange stated() {
        return new KeyRange(limit, columnLimits, isDated, true);
    }

    /** Whether a column or the user has said where this key ends. */
    boolean isKnown() {
        return isStated || !columnLimits.isEmpty();
    }

    public KeyRange limitedTo(long value) {
        return new KeyRange(Math.min(limit, value), columnLimits, isDated, isStated);
    }

    public KeyRange withColumnLimit(long value) {
        return columnLimits.contains(value)
                ? this
                : new KeyRange(
                        limit,
                        Stream.concat(columnLimits.stream(), Stream.of(value))
                                .sorted()
                                .toList(),
                        isDated,
                        isStated);
    }

    /** The key's largest id. */
    public long maxValue() {
        return columnLimits.isEmpty() ? limit : Math.min(limit, columnLimits.get(columnLimits.size() - 1));
    }

    /** The nearest limit that is above {@code value}, or else the largest id. */
    public long endAbove(long value) {
        for (long columnLimit : columnLimits) {
            if (columnLimit > value) {
                return Math.min(limit, columnLimit);
            }
        }
        return maxValue();
    }

    /** {@code step}, or less if the range of a counter at {@code value} would hold too few such steps. */
    public long fitStep(long step, long value) {
        return Math.min(step, Math.max(1, endAbove(value) / FEWEST_SEGMENTS));
    }

    /** The most that a process takes ahead of need, so that a few restarts cannot use up a narrow range. */
    public static long largestSegment(long remaining, long step) {
        return Math.max(step, Math.min(CoreSettings.LARGEST_SEGMENT, remaining / 4096));
    }
}
