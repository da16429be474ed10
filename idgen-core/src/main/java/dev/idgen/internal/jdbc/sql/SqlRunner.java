package dev.idgen.internal.jdbc.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs statements on one connection, each with the store's timeout. Nothing here outlasts its transaction, since behind
 * PgBouncer or ProxySQL the session goes on to other clients.
 */
public record SqlRunner(Connection connection, SqlDialect dialect, Duration timeout, boolean galera) {
    public interface Work<T> {
        T run() throws SQLException;
    }

    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** For one transaction only. "local" is enough, because a failover makes the counters leap. */
    private static final String POSTGRESQL_DURABLY =
            " returning case when current_setting('synchronous_commit') = 'off'"
                    + " then set_config('synchronous_commit', 'local', true) end";

    public SqlRunner onGalera(boolean member) {
        return new SqlRunner(connection, dialect, timeout, member);
    }

    /** Runs an INSERT, UPDATE or DELETE, durably if the session can ask for that. Returns whether it found a row. */
    boolean write(String sql, List<?> parameters) throws SQLException {
        return dialect == SqlDialect.POSTGRESQL
                ? !query(sql + POSTGRESQL_DURABLY, parameters, row -> 1).isEmpty()
                : update(sql, parameters) > 0;
    }

    public int update(String sql, List<?> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    public <T> List<T> query(String sql, List<?> parameters, RowMapper<T> mapper) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(mapper.map(rows));
                }
                return result;
            }
        }
    }

    private void bind(PreparedStatement statement, List<?> parameters) throws SQLException {
        if (dialect.takesQueryTimeout()) {
            statement.setQueryTimeout((int) timeout.plusMillis(999).toSeconds());
        }
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
    }

    <T> T inTransaction(Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try (Cleanup unused = () -> connection.setAutoCommit(true)) {
            try {
                T result = work.run();
                connection.commit();
                return result;
            } catch (SQLException | RuntimeException e) {
                try (Cleanup unusedRollback = connection::rollback) {
                    throw e;
                }
            }
        }
    }

    /** Unlike a finally block, it cannot hide the failure that came first. */
    private interface Cleanup extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
