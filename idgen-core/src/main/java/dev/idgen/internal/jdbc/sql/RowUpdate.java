package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.SegmentStore.Change;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change to one row. It tries compare-and-set in auto-commit, which holds no lock across a round trip.
 * After a few lost races it locks the row, so that no node starves and a stale replica cannot mislead it for ever.
 */
public final class RowUpdate {
    private static final int OPTIMISTIC_TRIES = 3;
    private static final int ALL_TRIES = 8;

    private final CounterTable table;
    private final SqlRunner runner;
    private final String name;
    private final Change change;
    private @Nullable Counter before;

    public RowUpdate(CounterTable table, SqlRunner runner, String name, Change change) {
        this.table = table;
        this.runner = runner;
        this.name = name;
        this.change = change;
    }

    /** Returns the counter that was replaced. */
    public Optional<Counter> run() throws SQLException {
        SQLException lastLoss = null;
        for (int attempt = 0; attempt < ALL_TRIES; attempt++) {
            try {
                if (attempt < OPTIMISTIC_TRIES ? tryOnce(false) : runner.inLockingTransaction(() -> tryOnce(true))) {
                    return Optional.ofNullable(before);
                }
            } catch (SQLException e) {
                if (!SqlErrors.isLostRace(e)) {
                    throw e;
                }
                lastLoss = e;
            }
        }
        throw lastLoss != null ? lastLoss : new SQLTransientException("The row changed although it was locked");
    }

    private boolean tryOnce(boolean locked) throws SQLException {
        if (locked) {
            table.lock(runner, name);
        }
        before = table.read(runner, name);
        Counter after = change.apply(before);
        if (locked && Objects.equals(before, after)) {
            return true;
        }
        if (before == null && (after == null || !table.creates(name))) {
            if (locked) {
                throw table.missingRow(name);
            }
            // With nothing to write, only a transaction shows that the row is really absent.
            return false;
        }
        return table.replace(runner, name, before, after);
    }
}
