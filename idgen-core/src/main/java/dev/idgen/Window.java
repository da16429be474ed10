package dev.idgen;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The ids that callers may take without a lock: the front of the {@link Stock}, as far as the point where a refill
 * must be considered. The atomic counts offsets, not ids, so callers that overshoot cannot make it wrap.
 *
 * <p>The superclasses only order the fields. They put the atomic on a cache line of its own, away from the fields
 * that every caller reads.
 */
final class Window extends WindowLayout.PaddingAfter {
    private static final VarHandle CLAIMED = claimedHandle();

    /** Refuses every claim, so all keys can share it. */
    static final Window NONE = new Window(0, 0, 1);

    Window(long first, long count, int stride) {
        super(first, count, stride);
    }

    /** The caller owns the returned offset if it is below {@link #count}. */
    long claim() {
        return (long) CLAIMED.getAndAdd(this, 1L);
    }

    /** Fills all of {@code ids}, or takes nothing. */
    boolean tryFill(long[] ids) {
        long offset;
        do {
            offset = claimed;
            if (count - offset < ids.length) {
                return false;
            }
        } while (!CLAIMED.compareAndSet(this, offset, offset + ids.length));
        long id = first + offset * stride;
        for (int i = 0; i < ids.length; i++, id += stride) {
            ids[i] = id;
        }
        return true;
    }

    long used() {
        return Math.min(claimed, count);
    }

    /** Refuses all later claims, and returns how many ids were taken. */
    long close() {
        return Math.min((long) CLAIMED.getAndSet(this, count), count);
    }

    private static VarHandle claimedHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(WindowLayout.Atomic.class, "claimed", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
