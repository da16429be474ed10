package dev.idgen.cli.takeover;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.cli.takeover.TargetDatabase.Name;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Ways to use a table that others may have locked, without hanging and without holding them up for long. */
final class Locks {
    private static final Duration LONGEST_WAIT_TO_READ = Duration.ofSeconds(5);
    private static final int MYSQL_LOCK_TIMEOUT = 1205;
    private static final String POSTGRESQL_LOCK_TIMEOUT = "55P03";
    private static final Set<String> CANCELLED = Set.of("57014", "70100");

    interface LockAttempt {
        boolean succeeds() throws SQLException;
    }

    private Locks() {}

    /**
     * A query of no rows can be slow only for a lock, so it gets a limit that a real one could not keep. A session's
     * lock timeout would stay behind in a pooler's connection.
     */
    static void requireReadable(SqlRunner sql, Name table) throws SQLException {
        try {
            SqlRunner.on(sql.connection(), LONGEST_WAIT_TO_READ)
                    .execute(List.of("select 1 from " + table.inSql() + " where 1 = 0"));
        } catch (SQLException e) {
            if (isTimeout(e) || CANCELLED.contains(String.valueOf(e.getSQLState()))) {
                throw new CommandException(
                        table + " is locked by another session. Run the command again when it is free.", e);
            }
            throw e;
        }
    }

    /** Runs statements that set their own lock timeout. Returns false if it ran out. */
    static boolean tryExecute(SqlRunner sql, List<String> statements) throws SQLException {
        try {
            sql.execute(statements);
            return true;
        } catch (SQLException e) {
            if (!isTimeout(e)) {
                throw e;
            }
            sql.execute(List.of("rollback"));
            return false;
        }
    }

    private static boolean isTimeout(SQLException failure) {
        return failure.getErrorCode() == MYSQL_LOCK_TIMEOUT || POSTGRESQL_LOCK_TIMEOUT.equals(failure.getSQLState());
    }

    /** Repeats the attempt until it succeeds or the time is up. It is made at least once. */
    static boolean succeedsWithin(Duration time, LockAttempt attempt) throws SQLException, InterruptedException {
        long deadline = System.nanoTime() + time.toNanos();
        while (true) {
            long start = System.nanoTime();
            if (attempt.succeeds()) {
                return true;
            }
            long now = System.nanoTime();
            // Writers may have waited for as long as the attempt took, so they get three times that to catch up.
            long pause = Math.max(MILLISECONDS.toNanos(2), 3 * (now - start));
            if (now + pause - deadline > 0) {
                return false;
            }
            NANOSECONDS.sleep(pause);
        }
    }
}
