package dev.idgen.mybatis;

import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whole numbers from one key. */
final class PlainIds implements IdSource {
    private final KeyColumn column;
    private final String key;
    private final Supplier<IdSequence> sequences;
    /** Counts the adoptions of all tables, so that a draw can be placed before or after one. */
    private final AtomicLong adoptions;

    private final AtomicReference<@Nullable Adoption> adoption = new AtomicReference<>();
    private volatile long largest = Long.MAX_VALUE;

    private record Adoption(IdSequence sequence, long number) {}

    PlainIds(KeyColumn column, String key, Supplier<IdSequence> sequences, AtomicLong adoptions) {
        this.column = column;
        this.key = key;
        this.sequences = sequences;
        this.adoptions = adoptions;
    }

    @Override
    public String key() {
        return key;
    }

    /** The sequence, fitted to the table's rows and column and to a Java type that holds up to {@code largestId}. */
    IdSequence sequence(Connection connection, long largestId) {
        Adoption known = adoption.get();
        if (known == null) {
            // Under no lock: the read may wait for a transaction whose thread wants an id too.
            known = adopt(connection);
            adoption.compareAndSet(null, known);
        }
        if (largestId < largest) {
            known.sequence.limitTo(largestId);
            largest = largestId;
        }
        return known.sequence;
    }

    private Adoption adopt(Connection connection) {
        IdSequence sequence = sequences.get();
        try {
            column.adopt(connection, sequence, false);
        } catch (SQLException e) {
            throw unreadable(column, e);
        } catch (IdGenException e) {
            // Its subclasses are about the counter, and callers catch them by type.
            throw e.getClass() != IdGenException.class
                    ? e
                    : new IdGenException(
                            e.getMessage() + " If something else gives the table its keys, list it in "
                                    + Rules.EXCLUDE_TABLES.name() + ".",
                            e);
        }
        return new Adoption(sequence, adoptions.incrementAndGet());
    }

    static IdGenException unreadable(KeyColumn column, SQLException cause) {
        return new IdGenException(
                "Cannot read the highest " + column.column() + " of " + column.table()
                        + ", above which its ids must start: " + cause.getMessage(),
                cause);
    }

    @Override
    public Draw fill(Ids ids, Connection connection) {
        IdSequence sequence = sequence(connection, ids.largest());
        Draw draw = new Draw(this, key, adoptions.get());
        ids.fill(sequence.next(ids.needed()));
        return draw;
    }

    @Override
    public boolean accepts(Draw draw) {
        Adoption known = adoption.get();
        return known != null && known.number <= draw.adoptionsBefore();
    }

    @Override
    public void skip(Connection connection) {
        sequence(connection, Long.MAX_VALUE).next();
    }
}
