package dev.idgen.internal.table;

import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Whole numbers from one key, above the rows of all its tables and within this table's column. */
final class PlainIds extends IdSource {
    private final Supplier<IdAllocator> allocator;
    private final String key;
    private final StartValue start;

    /** Null until the table has been read. */
    private volatile @Nullable Binding binding;

    /** @param fittedTypes a bit for each IdType that the sequence has been told of, which spares repeated calls */
    private record Binding(IdSequence sequence, ColumnType type, long highestId, AtomicInteger fittedTypes) {
        Binding(IdSequence sequence, ColumnType type, long highestId) {
            this(sequence, type, highestId, new AtomicInteger());
        }

        SequenceInternals internals() {
            return SequenceInternals.of(sequence);
        }
    }

    PlainIds(
            Supplier<IdAllocator> allocator,
            KeyColumn column,
            String key,
            StartValue start,
            KeyTables tables,
            SharedKey shared) {
        super(column, tables, shared);
        this.allocator = allocator;
        this.key = key;
        this.start = start;
    }

    @Override
    public String key() {
        return key;
    }

    @Override
    public Object next(IdType type, Supplier<Connection> connection) {
        if (pending.get() != null) {
            return super.next(type, connection);
        }
        Binding bound = bound(connection);
        try {
            return box(sequenceFor(type, bound).next(), type, bound);
        } catch (IdExhaustedException e) {
            requireWiderColumn(e, bound, connection.get());
            return next(type, connection);
        }
    }

    @Override
    public Object[] next(int count, IdType type, Supplier<Connection> connection) {
        Suspicion suspicion = pending.get();
        Binding bound = bound(connection);
        try {
            return draw(count, type, suspicion, bound, connection);
        } catch (IdExhaustedException e) {
            requireWiderColumn(e, bound, connection.get());
            return next(count, type, connection);
        }
    }

    /** Goes on with the column as it is now, if it has been widened since it was read. */
    private void requireWiderColumn(IdExhaustedException exhausted, Binding bound, Connection connection) {
        ColumnType now = column.read(connection, sql -> ColumnType.read(connection, column));
        if (now.maxValue() <= bound.type.maxValue()) {
            throw exhausted;
        }
        binding = new Binding(bound.sequence, now, bound.highestId);
    }

    private Object[] draw(
            int count, IdType type, @Nullable Suspicion suspicion, Binding bound, Supplier<Connection> connection) {
        IdSequence sequence = sequenceFor(type, bound);
        long[] ids = sequence.next(count);
        if (suspicion != null && count > 0 && heal(suspicion, ids[0], bound, connection.get())) {
            ids = sequence.next(count);
        }
        Object[] boxed = new Object[count];
        for (int i = 0; i < count; i++) {
            boxed[i] = box(ids[i], type, bound);
        }
        return boxed;
    }

    @SuppressWarnings("EnumOrdinal") // A set costs each id a hash look-up.
    private static IdSequence sequenceFor(IdType type, Binding bound) {
        int bit = 1 << type.ordinal();
        if ((bound.fittedTypes.get() & bit) == 0) {
            bound.internals().fitTo(Math.min(type.maxValue(), bound.type.maxValue()));
            bound.fittedTypes.updateAndGet(bits -> bits | bit);
        }
        return bound.sequence;
    }

    /** Widens a key that so far has served only columns or types too narrow for these rows. */
    private static void makeRoom(IdSequence sequence, long highestId, ColumnType type) {
        if (highestId > sequence.stats().maxValue()) {
            SequenceInternals.of(sequence).fitTo(Math.max(highestId, type.maxValue()));
        }
    }

    private Object box(long id, IdType type, Binding bound) {
        if (id > bound.type.maxValue()) {
            throw outgrown(id, "the column " + column, bound.type.maxValue());
        }
        if (id > type.maxValue()) {
            throw outgrown(id, "the Java type of the id for " + column, type.maxValue());
        }
        return type.box(id);
    }

    private IdExhaustedException outgrown(long id, String holder, long maxValue) {
        return new IdExhaustedException(
                "Key \"" + key + "\" has reached " + id + ", but " + holder + " ends at " + maxValue + ". Widen it.");
    }

    @Override
    public void keep(Object presetId, Supplier<Connection> connection) {
        // The rows are read first, or the preset id would pass for a text column's start value.
        Binding bound = bound(connection);
        long id = IdType.unbox(presetId);
        // The database will refuse an id that is too large, and such a slip must not use up the key.
        if (id <= bound.highestId || id > bound.type.maxValue()) {
            return;
        }
        IdType type = Objects.requireNonNullElse(IdType.of(presetId.getClass()), IdType.LONG);
        SequenceInternals.of(sequenceFor(type, bound)).exclude(id);
    }

    @Override
    public void keepUpTo(Object highestId, Supplier<Connection> connection) {
        keep(highestId, connection);
        IdSequence sequence = bound(connection).sequence;
        long id = IdType.unbox(highestId);
        // If the counter is still below the id, the key will never give it.
        if (id <= Math.min(sequence.stats().highestReserved(), sequence.stats().maxValue())) {
            sequence.startAbove(id);
        }
    }

    @Override
    public boolean isAboveRows(Object id, Supplier<Connection> connection) {
        Binding bound = bound(connection);
        long number = IdType.unbox(id);
        return number > bound.highestId && number <= bound.type.maxValue();
    }

    @Override
    public long maxValue(Supplier<Connection> connection) {
        return bound(connection).type.maxValue();
    }

    private Binding bound(Supplier<Connection> connection) {
        Binding bound = binding;
        if (bound == null) {
            bound = bind(allocator.get().sequence(key), connection.get());
            binding = bound;
        }
        return bound;
    }

    private Binding bind(IdSequence sequence, Connection connection) {
        Long highestOfOthers = shared.highest("");
        List<ExistingRows> tables = readTables(connection, highestOfOthers == null);
        ColumnType type = tables.get(0).type();
        requireStart(sequence, tables);
        SequenceInternals internals = SequenceInternals.of(sequence);
        // A counter that exists stays where it is: a column's own generator may have been moved far ahead on purpose.
        boolean mayBeBehindGenerator = tables.stream().anyMatch(ExistingRows::hasGenerator) && !internals.hasCounter();
        ToLongFunction<ExistingRows> generated = rows -> {
            if (!mayBeBehindGenerator) {
                return 0;
            }
            return start.coversRows() || internals.hasStart()
                    ? lastGeneratedIfKnown(rows, connection)
                    : rows.requireLastGenerated(connection, key);
        };
        long highest = highestId(connection, tables, generated, sequence);
        long above = Math.max(highest, Math.max(start.above(), Objects.requireNonNullElse(highestOfOthers, 0L)));
        makeRoom(sequence, above, type);
        sequence.startAbove(above);
        shared.record("", above);
        return new Binding(sequence, type, Math.max(highest, start.above()));
    }

    /** For a key that has a counter or a start value, and so does not depend on the answer. */
    private static long lastGeneratedIfKnown(ExistingRows rows, Connection connection) {
        return rows.lastGenerated(connection, unknown -> {});
    }

    /** Ids that the counter has passed are below any ceiling, so the store need not be asked about them. */
    private static long highestId(
            Connection connection,
            List<ExistingRows> tables,
            ToLongFunction<ExistingRows> generated,
            IdSequence sequence) {
        return ExistingRows.highestId(
                connection,
                tables,
                generated,
                found -> found <= sequence.stats().highestReserved()
                        ? Long.MAX_VALUE
                        : SequenceInternals.of(sequence).ceiling());
    }

    private void requireStart(IdSequence sequence, List<ExistingRows> tables) {
        for (ExistingRows rows : tables) {
            if (rows.hasText()
                    && !start.coversRows()
                    && !SequenceInternals.of(sequence).hasStart()) {
                throw new IdGenException("The text column " + rows.column() + " has rows, but \"" + sequence.key()
                        + "\" has no counter yet, and idgen cannot tell which numbers are taken. Set idgen.keys."
                        + sequence.key() + ".start-above to the highest number in use, or to 1 if there is none.");
            }
        }
    }

    /** Returns whether there was a collision, so that ids drawn before now may be taken. */
    private boolean heal(Suspicion suspicion, long nextId, Binding bound, Connection connection) {
        IdSequence sequence = bound.sequence;
        // A text column does not sort its numbers, so only the next id can be looked for.
        SqlFunction<SqlRunner, Boolean> hasForeignRows = sql -> !bound.type.text()
                && ForeignRows.areAhead(
                        sequence, nextId, sql, same -> column.idsFrom(same, nextId - 1, ForeignRows.ROWS_TO_LOOK_AT));
        if (!confirm(suspicion, bound.type.text() ? Long.toString(nextId) : nextId, connection, hasForeignRows)) {
            return false;
        }
        boolean inHole = sequence.stats().holeUsed().isPresent();
        if (inHole && bound.type.generatesKeys() && giveUpHoleIfReached(suspicion, bound, connection)) {
            return true;
        }
        long found = highestId(
                connection, readTables(connection, true), rows -> lastGeneratedIfKnown(rows, connection), sequence);
        if (found < nextId && !bound.type.text()) {
            found = Math.max(
                    found,
                    column.read(connection, sql -> column.highestIdBeyondSnapshot(sql, bound.internals()::ceiling)));
        }
        makeRoom(sequence, found, bound.type);
        long highest = Math.min(Math.max(found, nextId - 1), sequence.stats().maxValue());
        sequence.startAbove(highest);
        binding = new Binding(sequence, bound.type, highest);
        settle(
                suspicion,
                key,
                highest,
                advice(bound.type),
                () -> bound.internals().reportCollision(highest));
        return true;
    }

    /**
     * A TRUNCATE, a copy of the table, a restore or a failover can set the old generator back into a takeover's
     * hole. Moving past the rows would only meet it again, so all nodes skip the rest of the hole, and then refuse.
     */
    private boolean giveUpHoleIfReached(Suspicion suspicion, Binding bound, Connection connection) {
        if (bound.internals().ceiling() == Long.MAX_VALUE) {
            // Either the takeover has just finished, or the store has lost its start. Any write to the counter finds
            // out which, and closes a lost hole, so that it has a ceiling again.
            bound.sequence.skipPast(bound.highestId);
        }
        long ceiling = bound.internals().ceiling();
        long generated = ceiling == Long.MAX_VALUE ? 0 : GeneratedKeys.last(connection, column);
        if (generated <= bound.highestId || generated >= ceiling) {
            return false;
        }
        bound.sequence.startAbove(ceiling);
        String cause = "The column's own generator is back at " + generated + ", in the hole of a takeover, as after a"
                + " restore, a failover or a TRUNCATE. The key gives no ids until you run \"idgen takeover start\""
                + " for the table.";
        settle(suspicion, key, ceiling, cause, () -> bound.internals().reportCollision(ceiling));
        return true;
    }

    private static String advice(ColumnType type) {
        if (type.text()) {
            return "That may be too low, as a text column has no highest number. Call skipPast with the highest in use.";
        }
        return type.generatesKeys()
                ? "The column still generates keys, so probably another writer leaves its ids to the database. An"
                        + " import, or a node with a second counter, has the same effect."
                : ADVICE;
    }

    /** Null if no id was ever asked for. */
    @Nullable
    IdSequence sequenceInUse() {
        Binding bound = binding;
        return bound == null ? null : bound.sequence;
    }
}
