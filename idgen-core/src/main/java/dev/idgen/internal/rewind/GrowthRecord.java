package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How fast a very busy counter grows. It is stored so that a process that has just started, and so remembers nothing,
 * still leaps far enough. Most keys never get one, because the smallest leap is ample for them.
 *
 * @param ids the most that any process has seen the counter grow between two readings
 */
public record GrowthRecord(String name, long ids) {
    private static final long SMALLEST_LEAP = 1L << 24;

    /** The leap that covers {@code growth}, for a key that has ids to spare. */
    public static long leapFor(long growth) {
        return Math.max(SMALLEST_LEAP, 16 * Math.min(growth, CoreSettings.LARGEST_SEGMENT));
    }

    public static String nameFor(String key) {
        return Keys.GROWTH_PREFIX + Keys.hash(key);
    }

    public static GrowthRecord parse(String name, @Nullable Counter stored) {
        return new GrowthRecord(name, stored == null ? 0 : stored.maxId());
    }

    /** Writes only if the growth matters for the leap and has risen by a quarter, so that writes are rare. */
    public void raiseTo(long growth, SegmentStore store) {
        if (leapFor(growth) > leapFor(ids + ids / 4)) {
            IfMissing.LEAVE.getAndUpdate(
                    store,
                    name,
                    stored -> Objects.requireNonNullElse(stored, Counter.unused(1))
                            .raisedTo(growth));
        }
    }
}
