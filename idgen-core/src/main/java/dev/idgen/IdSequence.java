package dev.idgen;

import dev.idgen.internal.buffer.BufferContext;
import dev.idgen.internal.buffer.KeyBuffer;
import dev.idgen.internal.buffer.KeySettings;
import dev.idgen.internal.buffer.Window;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.runtime.PollTimer;
import dev.idgen.internal.source.Ceiling;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Optional;

/**
 * The ids of one key. They are unique across processes and rise within this one; there are gaps. Safe for any number
 * of threads: get it once from {@link IdAllocator#sequence} and keep it.
 */
public final class IdSequence {
    private static final VarHandle WINDOW = windowHandle();

    // Read opaquely, which is cheaper on Arm. A stale window does no harm: it was closed before it was replaced.
    private volatile Window window = Window.NONE;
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
     * Makes sure that this process does not hand out {@code id}, for a row that brings its own. An id above the counter
     * also moves the counter, so that no process reserves it. An id that any process has handed out costs no ids, and
     * at most one reading of the counter. An id that another process holds in memory is not taken away from it.
     *
     * @throws IdTimeoutException if the store must be asked, and does not answer in time
     */
    public void exclude(long id) {
        if (buffer.tryExclude(id)) {
            return;
        }
        // Another process may have reserved the id since this one last saw the counter.
        read(key()).ifPresent(counter -> buffer.onCounterRead(counter, false));
        if (buffer.tryExclude(id) || id > ceiling()) {
            return;
        }
        try {
            // Drawing the id itself takes the counter past it. Unlike skipPast, this costs an import one write for
            // each segment, not one for each row.
            startAbove(id - 1);
            next();
            startAbove(id);
        } catch (IdExhaustedException e) {
            // The key will never give this id.
        }
    }

    /** Counts an insert that found its id taken, and then does {@link #skipPast} with the table's highest id. */
    public void reportCollision(long highestTaken) {
        buffer.countCollision();
        skipPast(highestTaken);
    }

    /** Lowers the key's largest value in this process, for all who draw from it. Never raises it. */
    public void limitTo(long maxValue) {
        CoreSettings.MAX_VALUE.check(maxValue);
        buffer.changeRange(range -> range.limitedTo(maxValue));
    }

    /**
     * Says that ids of this key go to a column that ends at {@code maxValue}. Call it for each such column, also for
     * the widest, since the key then ends with that one. Segments and leaps are sized for the narrowest column that the
     * counter still fits. It is up to each writer to refuse an id that is too large for its own column.
     */
    public void fitTo(long maxValue) {
        CoreSettings.MAX_VALUE.check(maxValue);
        buffer.changeRange(range -> range.withColumnLimit(maxValue));
    }

    /**
     * Whether the key continues from somewhere, so that it will not start at 1: it has a start value in this process,
     * or {@link #hasCounter a counter}.
     */
    public boolean hasStart() {
        return buffer.startsAboveZero() || hasCounter();
    }

    /** Whether any process has reserved ids for the key. Asks the store, and creates nothing. */
    public boolean hasCounter() {
        return read(key()).isPresent();
    }

    /**
     * Whether it is certain that no process has handed out {@code id} yet: this one holds it, or it is above the counter.
     * Asks the store only about an id above the counter as this process last saw it.
     */
    public boolean isAhead(long id) {
        // One stripe's counter says nothing about the others.
        return id > stats().highestReserved()
                ? read(key())
                        .map(counter -> counter.stride() <= 1 && id > counter.top())
                        .orElse(true)
                : buffer.holds(id);
    }

    /**
     * During a takeover, the largest id that is idgen's. A table's rows above it are the old generator's, so they must
     * not go into {@link #startAbove}. Otherwise {@link Long#MAX_VALUE}. Asks the store.
     */
    public long ceiling() {
        Ceiling ceiling = Ceiling.parse(read(Ceiling.nameFor(key())).orElse(null));
        buffer.onCeilingRead(ceiling);
        return ceiling.upTo();
    }

    private Optional<Counter> read(String name) {
        return buffer.waits()
                .callSource("No answer about \"" + key() + "\"", (source, onFailure) -> source.read(name, onFailure));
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
