package dev.idgen.internal.table;

import dev.idgen.IdGenException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries the news of a duplicate key from one table's failed insert to its next draw. */
final class Collisions {
    private static final Logger LOG = LoggerFactory.getLogger(Collisions.class);

    private final KeyColumn column;
    private final AtomicReference<@Nullable Suspicion> pending = new AtomicReference<>();

    /** @param certain false if the duplicate may be in another unique column, such as an email address */
    record Suspicion(boolean certain) {}

    Collisions(KeyColumn column) {
        this.column = column;
    }

    boolean onFailure(Throwable failure, boolean idsWereDrawn) {
        SQLException duplicate = TableErrors.findDuplicateKey(failure);
        if (duplicate == null) {
            return false;
        }
        if (!idsWereDrawn || !TableErrors.namesPrimaryKey(duplicate)) {
            suspect();
            return false;
        }
        pending.set(new Suspicion(true));
        LOG.warn(
                "An insert failed because its id from idgen was already taken in {}. Something else wrote that row: an"
                        + " import, another writer or a second counter. The next id will be above the table's rows.",
                column);
        return true;
    }

    void suspect() {
        pending.compareAndSet(null, new Suspicion(false));
    }

    /** Read it before the draw: another thread may settle it while this one draws an id that is too low. */
    @Nullable
    Suspicion pending() {
        return pending.get();
    }

    /** Whether there was a collision. Where the error left that open, there was if the next id is taken too. */
    boolean confirm(Suspicion suspicion, Object nextId, Connection connection) throws SQLException {
        if (suspicion.certain() || column.contains(connection, nextId)) {
            return true;
        }
        pending.compareAndSet(suspicion, null);
        return false;
    }

    /** Ends a collision once this process is above the rows. Of the threads that noticed it, one tells the others. */
    void settle(Suspicion suspicion, String key, Object highestId, String advice, Runnable moveEveryNode) {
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
