package dev.idgen.internal.access;

import dev.idgen.Counter;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.internal.buffer.KeyBuffer;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.source.Ceiling;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Optional;

/** What it takes to tie an {@link IdSequence} to a table. It has no state of its own, so there is no need to keep it. */
public final class SequenceInternals {
    private static final VarHandle BUFFER = bufferHandle();

    private final IdSequence sequence;
    private final KeyBuffer buffer;

    private SequenceInternals(IdSequence sequence) {
        this.sequence = sequence;
        this.buffer = (KeyBuffer) BUFFER.get(sequence);
    }

    public static SequenceInternals of(IdSequence sequence) {
        return new SequenceInternals(sequence);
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
        read(buffer.key()).ifPresent(counter -> buffer.onCounterRead(counter, false));
        if (buffer.tryExclude(id) || id > ceiling()) {
            return;
        }
        try {
            // Drawing the id itself takes the counter past it. Unlike skipPast, this costs an import one write for
            // each segment, not one for each row.
            sequence.startAbove(id - 1);
            sequence.next();
            sequence.startAbove(id);
        } catch (IdExhaustedException e) {
            // The key will never give this id.
        }
    }

    /** Counts an insert that found its id taken, and then does {@link IdSequence#skipPast} with the table's highest id. */
    public void reportCollision(long highestTaken) {
        buffer.countCollision();
        sequence.skipPast(highestTaken);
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

    /**
     * Whether this process has given the key a start value or a column. Whoever {@linkplain #fitTo fits} it to a column
     * has read that column's rows, even if there were none. Does no I/O.
     */
    public boolean hasStartOrColumn() {
        return buffer.startsAboveZero() || !buffer.range().columnLimits().isEmpty();
    }

    /** Whether any process has reserved ids for the key. Asks the store, and creates nothing. */
    public boolean hasCounter() {
        return read(buffer.key()).isPresent();
    }

    /**
     * Whether it is certain that no process has handed out {@code id} yet: this one holds it, or it is above the counter.
     * Asks the store only about an id above the counter as this process last saw it.
     */
    public boolean isAhead(long id) {
        // One stripe's counter says nothing about the others.
        return id > buffer.stats().highestReserved()
                ? read(buffer.key())
                        .map(counter -> counter.stride() <= 1 && id > counter.top())
                        .orElse(true)
                : buffer.holds(id);
    }

    /**
     * During a takeover, the largest id that is idgen's. A table's rows above it are the old generator's, so they must
     * not go into {@link IdSequence#startAbove}. Otherwise {@link Long#MAX_VALUE}. Asks the store.
     */
    public long ceiling() {
        Ceiling ceiling = Ceiling.parse(read(Ceiling.nameFor(buffer.key())).orElse(null));
        buffer.onCeilingRead(ceiling);
        return ceiling.upTo();
    }

    private Optional<Counter> read(String name) {
        return buffer.waits()
                .callSource(
                        "No answer about \"" + buffer.key() + "\"",
                        (source, onFailure) -> source.read(name, onFailure));
    }

    private static VarHandle bufferHandle() {
        try {
            return MethodHandles.privateLookupIn(IdSequence.class, MethodHandles.lookup())
                    .findVarHandle(IdSequence.class, "buffer", KeyBuffer.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
