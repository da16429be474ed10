package dev.idgen;

import dev.idgen.internal.config.CoreSettings;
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
    private final Supply supply;
    private final Errands errands;

    IdSequence(String key, KeyOptions options, Lanes lanes) {
        this.supply = new Supply(key, options, lanes, opened -> window = opened);
        this.errands = new Errands(supply, lanes);
    }

    /** The counter's name. */
    public String key() {
        return supply.key();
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
        return offset < current.count ? current.first + offset * current.stride : supply.take(new long[1])[0];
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
        return window.tryFill(ids) ? ids : supply.take(ids);
    }

    /**
     * Makes this process's later ids larger than {@code value}. Does no I/O, and other nodes notice nothing.
     *
     * @throws IdExhaustedException if {@code value} is beyond the key's largest value
     */
    public void startAbove(long value) {
        supply.requireInRange(value);
        supply.dropUpTo(value);
    }

    /**
     * Makes this process's later ids larger than {@code value}, and every other node's from its next look at the
     * store. Waits until the store, or every stripe, has confirmed it; after a failure, call it again.
     *
     * @throws IdExhaustedException if {@code value} is beyond the key's largest value
     */
    public void skipPast(long value) {
        startAbove(value);
        errands.raiseFloor(value);
    }

    /** Lowers the key's largest value in this process, such as to what its column can hold. Never raises it. */
    public void limitTo(long maxValue) {
        supply.dropAbove(CoreSettings.MAX_VALUE.check(maxValue));
    }

    /**
     * Whether the key continues from somewhere, so that it will not start at 1: it has a start value in this process,
     * or a counter in the store. May ask the store, and creates nothing.
     */
    public boolean hasStart() {
        return supply.request().above() > 0 || errands.hasCounter();
    }

    /** A snapshot, from memory. */
    public SequenceStats stats() {
        return supply.stats();
    }

    @Override
    public String toString() {
        return "IdSequence[" + key() + "]";
    }

    Supply supply() {
        return supply;
    }

    private static VarHandle windowHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(IdSequence.class, "window", Window.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
