package dev.idgen.internal.jdbc.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** PostgreSQL runs nothing more in a transaction after a statement has failed, unless it goes back to a savepoint. */
public final class Savepoints {
    private Savepoints() {}

    /** Runs reads whose failure must leave the caller's transaction usable. */
    public static <T> T around(SqlRunner sql, SqlFunction<SqlRunner, T> reads) throws SQLException {
        Connection connection = sql.connection();
        Savepoint before = sql.dialect() == SqlDialect.POSTGRESQL ? trySet(connection) : null;
        if (before == null) {
            return reads.apply(sql);
        }
        try (Cleanup unused = () -> connection.releaseSavepoint(before)) {
            try {
                return reads.apply(sql);
            } catch (SQLException | RuntimeException e) {
                try (Cleanup unusedRollback = () -> connection.rollback(before)) {
                    throw e;
                }
            }
        }
    }

    /** Null in auto-commit, and in an XA transaction, which allows no savepoints. */
    private static @Nullable Savepoint trySet(Connection connection) {
        try {
            return connection.getAutoCommit() ? null : connection.setSavepoint();
        } catch (SQLException e) {
            // If the connection is broken, the reads will say so.
            return null;
        }
    }
}
