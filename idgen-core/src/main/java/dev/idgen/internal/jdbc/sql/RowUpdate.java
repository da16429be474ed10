package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.SegmentStore.Change;
import dev.idgen.internal.runtime.TimeSource;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change to one row, by compare-and-set in auto-commit. That holds no lock across a round trip and works at
 * any isolation level. Its update count can also be trusted, which is not so in a transaction that the server or a proxy
 * may replay at the commit. Only where the server reports no counts, as SQL Server with NOCOUNT ON, is the row locked
 * and compared in a transaction.
 *
 * <p>Attempts come in rounds. The last of a round reads on the primary, so a stale replica cannot mislead it for ever.
 * A random pause between rounds thins out the rivals.
 */
public record RowUpdate(CounterTable table, SqlRunner runner, String name, Change change, TimeSource clock) {
    private static final int ATTEMPTS_IN_A_ROUND = 3;
    private static final int LONGEST_PAUSE_MILLIS = 100;
    private static final int STATEMENT_TIMEOUTS_IN_ALL = 5;

    /** @param rows the key's rows, highest first */
    private record Attempt(
            List<Counter> rows,
            @Nullable Counter before,
            @Nullable Counter after) {}

    /** Returns the counter that was replaced, once the change is durable. */
    public Optional<Counter> run() throws SQLException {
        long deadline =
                clock.nanoTime() + STATEMENT_TIMEOUTS_IN_ALL * runner.timeout().toNanos();
        table.requireNotKnownMissing(runner);
        SQLException lastLoss = null;
        for (int number = 1; ; number++) {
            boolean endsRound = number % ATTEMPTS_IN_A_ROUND == 0;
            Attempt attempt = null;
            boolean done = false;
            try {
                attempt = prepare(endsRound);
                done = Objects.equals(attempt.before, attempt.after) || write(attempt);
            } catch (SQLException e) {
                if (!isWorthRepeating(e, attempt, endsRound)) {
                    throw e;
                }
                lastLoss = e;
            }
            if (done) {
                WriteDelay.flush(runner);
                return Optional.ofNullable(Objects.requireNonNull(attempt).before);
            }
            if (endsRound) {
                if (clock.nanoTime() - deadline > 0) {
                    String reason = lastLoss == null ? "others changed the row first" : lastLoss.getMessage();
                    throw new SQLTransientException("Gave up after " + number + " attempts: " + reason, lastLoss);
                }
                long longest = TimeUnit.MILLISECONDS.toNanos(Math.min(2 * number, LONGEST_PAUSE_MILLIS));
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest));
            }
        }
    }

    private Attempt prepare(boolean onPrimary) throws SQLException {
        List<Counter> rows =
                onPrimary ? table.onPrimary(runner, primary -> table.rows(primary, name)) : table.rows(runner, name);
        Counter before = rows.isEmpty() ? null : rows.get(0);
        Counter after = change.apply(before);
        boolean writes = !Objects.equals(before, after) && (before != null || table.creates(name));
        // With nothing to write, no compare-and-set would show that the reading was stale.
        return writes || onPrimary ? new Attempt(rows, before, after) : prepare(true);
    }

    /** @param attempt null if the reading has failed */
    private boolean isWorthRepeating(SQLException failure, @Nullable Attempt attempt, boolean endsRound)
            throws SQLException {
        if (SqlErrors.isPassing(failure)) {
            return SqlErrors.isRolledBack(failure);
        } else if (attempt == null) {
            // A replica may not have the table yet.
            return !endsRound;
        }
        // Each database has its own errors for a duplicate key and for a conflict between transactions. What they have
        // in common is that the row is no longer as it was read.
        return !table.onPrimary(runner, primary -> table.rows(primary, name)).equals(attempt.rows)
                || table.fallBackToPlainWrites(runner);
    }

    private boolean write(Attempt attempt) throws SQLException {
        if (table.countsRows()) {
            return compareAndSet(attempt);
        }
        // Reading the row afterwards could not replace the count, since a rival may have written the very same values.
        return runner.inTransaction(
                locking -> table.lockedRows(locking, name).equals(attempt.rows) && compareAndSet(attempt));
    }

    private boolean compareAndSet(Attempt attempt) throws SQLException {
        SqlRunner writer = table.forWrites(runner);
        for (Counter row : attempt.rows) {
            // A lower row goes first, or a process that has seen only that one could still reserve from it.
            if (!CounterTable.isSameRow(row, attempt.rows.get(0)) && !table.replace(writer, name, row, null)) {
                return false;
            }
        }
        // Without a primary key, two processes can both insert the row. Whoever sees both starts again above them.
        return table.replace(writer, name, attempt.before, attempt.after)
                && (attempt.before != null || table.rows(runner, name).size() < 2);
    }
}
