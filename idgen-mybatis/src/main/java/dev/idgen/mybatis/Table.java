package dev.idgen.mybatis;

import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.adapter.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One physical table whose ids come from idgen. */
final class Table {
    private final SqlName name;
    private final IdColumn column;
    private final String key;
    private final boolean listed;
    private final boolean selfGenerating;
    private final Supplier<IdSequence> sequences;
    /** Counts the adoptions of all tables, so that a draw can be placed before or after one. */
    private final AtomicLong adoptions;

    private final AtomicReference<@Nullable Adoption> adoption = new AtomicReference<>();
    private volatile long largest = Long.MAX_VALUE;

    private record Adoption(IdSequence sequence, long number) {}

    /** @param adoptionsBefore how many tables had been adopted when the ids were drawn */
    record Draw(String key, long adoptionsBefore) {}

    Table(
            SqlName name,
            IdColumn column,
            String key,
            boolean listed,
            boolean selfGenerating,
            Supplier<IdSequence> sequences,
            AtomicLong adoptions) {
        this.name = name;
        this.column = column;
        this.key = key;
        this.listed = listed;
        this.selfGenerating = selfGenerating;
        this.sequences = sequences;
        this.adoptions = adoptions;
    }

    IdColumn column() {
        return column;
    }

    String key() {
        return key;
    }

    /** Whether no insert may leave this table's key to the database. */
    boolean listed() {
        return listed;
    }

    /** Whether the database could generate the key too. */
    boolean selfGenerating() {
        return selfGenerating;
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
            new KeyColumn(name.toString(), column.quotedName()).adopt(connection, sequence, false);
        } catch (SQLException e) {
            throw new IdGenException(
                    "Cannot read the highest " + column.name() + " of " + name + ", above which its ids must start: "
                            + e.getMessage(),
                    e);
        }
        return new Adoption(sequence, adoptions.incrementAndGet());
    }

    /** Gives the objects their ids, in one draw. */
    Draw fill(Ids ids, Connection connection) {
        IdSequence sequence = sequence(connection, ids.largest());
        Draw draw = new Draw(key, adoptions.get());
        ids.fill(sequence.next(ids.needed()));
        return draw;
    }

    boolean sharesKeyWith(Draw draw) {
        return key.equalsIgnoreCase(draw.key);
    }

    /** Whether ids that were drawn for another table are also above this one's rows. */
    boolean accepts(Draw draw) {
        Adoption known = adoption.get();
        return known != null && known.number <= draw.adoptionsBefore && sharesKeyWith(draw);
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
