package dev.idgen.internal.jdbc.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;

/** PostgreSQL runs nothing more in a transaction after a statement has failed, unless it goes back to a savepoint. */
public final class Savepoints {
    private Savepoints() {}

    /** Runs reads whose failure must leave the caller's transaction usable. */
    public static <T> T around(SqlRunner sql, SqlFunction<SqlRunner, T> reads) throws SQLException {
        Connection connection = sql.connection();
        if (sql.dialect() != SqlDialect.POSTGRESQL || connection.getAutoCommit()) {
            return reads.apply(sql);
        }
        Savepoint before = connection.setSavepoint();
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
}
