package dev.idgen;

import dev.idgen.internal.buffer.BufferContext;
import dev.idgen.internal.buffer.KeyBuffer;
import dev.idgen.internal.buffer.KeySettings;
import dev.idgen.internal.buffer.Window;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.runtime.PollTimer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The ids of one key. They are unique across processes and rise within this one; there are gaps. Safe for any number
 * of threads: get it once from {@link IdAllocator#sequence} and keep it.
 */
public final class IdSequence {
    private static final VarHandle WINDOW = windowHandle();

    // Read opaquely, which is cheaper on Arm. A stale window does no harm: it was closed before it was replaced.
    private volatile Window window = Window.NONE;
    // SequenceInternals reads this field by its name.
    private final KeyBuffer buffer;
    private final PollTimer timer;

    IdSequence(String key, KeySettings settings, BufferContext context, PollTimer timer) {
        this.buffer = new KeyBuffer(key, settings, context, opened -> window = opened);
        this.timer = timer;
    }

    /** The counter's name. */
    public String key() {
        return buffer.key();
    }

    /**
     * The next id. Waits for the store only when none is in memory.
     *
     * @throws IdTimeoutException if none arrives in time
     * @throws IdExhaustedException if the key's largest value has been handed out
     * @throws IdGenException if the store is set up wrongly, the allocator is closed, or the thread is interrupted
     *     while it waits (it stays interrupted)
     */
    public long next() {
        Window current = (Window) WINDOW.getOpaque(this);
        long offset = current.claim();
        return current.hasWithoutClockCheck(offset) ? current.idAt(offset) : nextWithClockCheck(current, offset);
    }

    private long nextWithClockCheck(Window current, long offset) {
        return current.has(offset) && !timer.isLate() ? current.idAt(offset) : next(1)[0];
    }

    /**
     * The next {@code count} ids, ascending but not always consecutive. Fails as {@link #next()} does, and then takes
     * none.
     *
     * @param count from 0 to 1,000,000
     */
    public long[] next(int count) {
        if (count < 0 || count > CoreSettings.LARGEST_DRAW) {
            throw new IllegalArgumentException("Cannot draw " + count + " ids of \"" + key()
                    + "\" at once: one draw takes from 0 to " + CoreSettings.LARGEST_DRAW + ".");
        }
        long[] ids = new long[count];
        if (count == 0) {
            return ids;
        }
        timer.awaitMissedPoll();
        return window.tryFill(ids) ? ids : buffer.take(ids);
    }

    /**
     * Makes this process's later ids larger than {@code value}. Does no I/O, and other nodes notice nothing.
     *
     * @throws IdExhaustedException if {@code value} is beyond the key's largest value
     */
    public void startAbove(long value) {
        buffer.startAbove(value);
    }

    /**
     * Makes this process's later ids larger than {@code value}, and every other node's from its next poll of the
     * store. Waits until the store, or every stripe, has confirmed it; after a failure, call it again.
     *
     * @throws IdExhaustedException if {@code value} is beyond the key's largest value
     */
    public void skipPast(long value) {
        startAbove(value);
        String unconfirmed = "skipPast(" + value + ") of \"" + key() + "\" is not confirmed";
        if (!buffer.waits()
                .callSource(unconfirmed, (source, onFailure) -> source.raiseFloor(buffer, value, onFailure))) {
            throw new IdGenException(unconfirmed + " by every stripe: the set has more than this process lists, or is"
                    + " being scaled out. Call it again with the full list.");
        }
    }

    /**
     * Says where the key's ids end, such as {@code Integer.MAX_VALUE} for an INT column or {@code Long.MAX_VALUE} for a
     * BIGINT. Segments and leaps are then sized for that range. It holds in this process, for all who draw from the
     * key, and never raises the key's largest value.
     */
    public void limitTo(long maxValue) {
        CoreSettings.MAX_VALUE.check(maxValue);
        buffer.changeRange(range -> range.limitedTo(maxValue).stated());
    }

    /** A snapshot, from memory. */
    public SequenceStats stats() {
        return buffer.stats();
    }

    @Override
    public String toString() {
        return "IdSequence[" + key() + "]";
    }

    KeyBuffer buffer() {
        return buffer;
    }

    private static VarHandle windowHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(IdSequence.class, "window", Window.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
