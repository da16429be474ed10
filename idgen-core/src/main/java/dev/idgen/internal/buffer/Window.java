package dev.idgen.internal.buffer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The ids that callers may take without a lock: the front of the {@link SegmentQueue}, as far as the point where a refill
 * must be considered. The atomic counts offsets, not ids, so callers that overshoot cannot make it wrap.
 *
 * <p>The superclasses only order the fields. They put the atomic on a cache line of its own, away from the fields
 * that every caller reads.
 */
public final class Window extends WindowLayout.PaddingAfter {
    private static final VarHandle CLAIMED = claimedHandle();

    /** Refuses every claim, so all keys can share it. */
    public static final Window NONE = new Window(0, 0, 1, false);

    /** {@code skipsClockCheck} lets callers take ids without asking whether the process has been paused. */
    Window(long first, long count, int stride, boolean skipsClockCheck) {
        super(first, count, stride, skipsClockCheck ? count : 0);
    }

    /** Takes the next offset. It stands for an id only if the window {@link #has} it. */
    public long claim() {
        return (long) CLAIMED.getAndAdd(this, 1L);
    }

    public boolean has(long offset) {
        return offset < count;
    }

    /** Whether the window has the offset, and its id may be handed out with no further check. */
    public boolean hasWithoutClockCheck(long offset) {
        return offset < countWithoutClockCheck;
    }

    public long idAt(long offset) {
        return first + offset * stride;
    }

    /** Fills all of {@code ids}, or takes nothing. */
    public boolean tryFill(long[] ids) {
        long offset;
        do {
            offset = claimed;
            if (count - offset < ids.length) {
                return false;
            }
        } while (!CLAIMED.compareAndSet(this, offset, offset + ids.length));
        long id = idAt(offset);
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
