package dev.idgen.internal.table;

import java.sql.Connection;
import java.util.function.Supplier;

/**
 * The ids of one physical table. Safe for any number of threads.
 *
 * <p>Each {@code connection} supplies the caller's own, on which the INSERT will run. That way idgen sees the caller's
 * uncommitted rows and needs nothing from the pool. It is asked only when a table must be read, and is left open. No
 * lock is held during a read, since the read may wait for a transaction whose thread wants an id too; callers that come
 * together all read.
 */
public abstract sealed class IdSource permits PlainIds, FormattedIds {
    final KeyColumn column;
    final Collisions collisions;

    IdSource(KeyColumn column) {
        this.column = column;
        this.collisions = new Collisions(column);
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

    /** Notes that an insert brings its own id, so that later ids are above it. */
    public abstract void keep(Object presetId, Supplier<Connection> connection);

    /** Whether an id that was drawn for another table on this key is above this table's rows and fits its column. */
    public abstract boolean isAboveRows(Object id, Supplier<Connection> connection);

    /** The largest number that the column holds. */
    public abstract long maxValue(Supplier<Connection> connection);

    /**
     * Notes a failed insert or batch. After a duplicate key, the next draw reads the tables again and moves every node
     * past their rows. That cannot happen here, because PostgreSQL runs nothing more in a transaction that has failed.
     *
     * @param idsWereDrawn whether every row's id came from idgen
     * @return whether the error shows that an id from idgen was already taken
     */
    public boolean insertFailed(Throwable failure, boolean idsWereDrawn) {
        return collisions.onFailure(failure, idsWereDrawn);
    }

    /** Makes the next draw look for its id in the table, for when the database has ignored a row without an error. */
    public void recheck() {
        collisions.suspect();
    }
}
