package dev.idgen.internal.table;

import dev.idgen.IdGenException;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ids of one physical table. Safe for any number of threads.
 *
 * <p>Each {@code connection} supplies the caller's own, on which the INSERT will run. That way idgen sees the caller's
 * uncommitted rows and needs nothing from the pool. It is asked only when a table must be read, and is left open. No
 * lock is held during a read, since the read may wait for a transaction whose thread wants an id too; callers that come
 * together all read.
 */
public abstract sealed class IdSource permits PlainIds, FormattedIds {
    static final String ADVICE = "Probably rows were imported with their own ids. If it happens again, look for another"
            + " writer, or a node with a second counter under another key or in another store.";

    private static final Logger LOG = LoggerFactory.getLogger(IdSource.class);

    /** What points to a collision, the weakest sign first. */
    enum Sign {
        IGNORED_ROW,
        /** It may have failed on another unique column, such as an email address. */
        FAILED_INSERT,
        DUPLICATE_ID
    }

    /**
     * Carries the news from a failed insert to the next draw. It is compared by identity, to tell new news from old.
     *
     * @param constraint the one that the error seems to name, if every row's id came from idgen
     */
    record Suspicion(Sign sign, @Nullable String constraint) {}

    final KeyColumn column;
    final SharedKey shared;
    private final KeyTables tables;
    private final PrimaryKeyNames primaryKeyNames;

    /** Read it before the draw: another thread may settle it while this one draws an id that is too low. */
    final AtomicReference<@Nullable Suspicion> pending = new AtomicReference<>();

    IdSource(KeyColumn column, KeyTables tables, SharedKey shared) {
        this.column = column;
        this.tables = tables;
        this.shared = shared;
        this.primaryKeyNames = new PrimaryKeyNames(column);
    }

    /** The key, or the format's template. */
    public abstract String key();

    /** The next id, as {@code type}. A business number is always a String. */
    public Object next(IdType type, Supplier<Connection> connection) {
        return next(1, type, connection)[0];
    }

    /**
     * The next ids, ascending.
     *
     * @throws dev.idgen.IdExhaustedException if they do not fit the column or {@code type}; wider writers go on
     */
    public abstract Object[] next(int count, IdType type, Supplier<Connection> connection);

    /** Notes that a row brings its own id, so that no later row gets it. An id that came from idgen costs nothing. */
    public abstract void keep(Object presetId, Supplier<Connection> connection);

    /** Notes that any id up to this one may be taken. Unlike {@link #keep}, it drops the lower ids in memory. */
    public abstract void keepUpTo(Object highestId, Supplier<Connection> connection);

    /** Whether an id that was drawn for another table on this key is above this table's rows and fits its column. */
    public abstract boolean isAboveRows(Object id, Supplier<Connection> connection);

    /** The largest number that the column holds. */
    public abstract long maxValue(Supplier<Connection> connection);

    /**
     * Notes a failed insert or batch. The next draw asks the table whether other rows are in the way, and if so moves
     * every node past them. That cannot happen here, because PostgreSQL runs nothing more in a transaction that has
     * failed.
     *
     * @param idsWereDrawn whether every row's id came from idgen
     * @return whether the error shows that an id from idgen was already taken
     */
    public boolean insertFailed(Throwable failure, boolean idsWereDrawn) {
        SQLException error = DuplicateKeys.suspectIn(failure);
        if (error == null) {
            return false;
        }
        if (!idsWereDrawn || !DuplicateKeys.namesPrimaryKey(error)) {
            suspect(new Suspicion(Sign.FAILED_INSERT, idsWereDrawn ? DuplicateKeys.constraintIn(error) : null));
            return false;
        }
        idWasTaken();
        return true;
    }

    /** Notes that an insert has met a row with an id from idgen. The next draw moves every node past the table's rows. */
    public void idWasTaken() {
        pending.set(new Suspicion(Sign.DUPLICATE_ID, null));
        LOG.warn(
                "An insert failed because its id from idgen was already taken in {}. Something else wrote that row."
                        + " Before the next id, idgen reads the table's rows again, and logs the likely cause.",
                column);
    }

    /** Makes the next draw look for its id in the table, for when the database has ignored a row without an error. */
    public void recheck() {
        suspect(new Suspicion(Sign.IGNORED_ROW, null));
    }

    private void suspect(Suspicion news) {
        pending.updateAndGet(known -> known == null || known.sign().compareTo(news.sign()) < 0 ? news : known);
    }

    /** Reads this table, which comes first, and if asked the others on its key. */
    final List<ExistingRows> readTables(Connection connection, boolean withOthers) {
        return column.read(connection, sql -> {
            List<ExistingRows> found = new ArrayList<>(List.of(ExistingRows.read(sql, column)));
            List<KeyColumn> others = new ArrayList<>(withOthers ? tables.find(connection) : List.of());
            others.removeIf(column::equals);
            found.addAll(ExistingRows.readAll(connection, others));
            return found;
        });
    }

    /**
     * Whether there was a collision. Where the error left that open, there was if its constraint turns out to be the
     * primary key, if the next id is taken too, or if a failed insert is explained by {@link ForeignRows}.
     */
    final boolean confirm(
            Suspicion suspicion, Object nextId, Connection connection, SqlFunction<SqlRunner, Boolean> hasForeignRows) {
        SqlFunction<SqlRunner, Boolean> isInTheWay = sql -> primaryKeyNames.include(sql, suspicion.constraint())
                || column.contains(sql, nextId)
                || (suspicion.sign() == Sign.FAILED_INSERT && hasForeignRows.apply(sql));
        if (suspicion.sign() == Sign.DUPLICATE_ID || column.read(connection, isInTheWay)) {
            return true;
        }
        pending.compareAndSet(suspicion, null);
        return false;
    }

    /** Ends a collision once this process is above the rows. Of the threads that noticed it, one tells the others. */
    final void settle(Suspicion suspicion, String key, Object highestId, String advice, Runnable moveEveryNode) {
        if (!pending.compareAndSet(suspicion, null)) {
            return;
        }
        LOG.warn(
                "Ids of the key \"{}\" collided with rows in {}, so every node continues above {}. {}",
                key,
                column,
                highestId,
                advice);
        try {
            moveEveryNode.run();
        } catch (IdGenException e) {
            LOG.warn("The other nodes could not be told. Each will move on after a collision of its own.", e);
        }
    }
}
