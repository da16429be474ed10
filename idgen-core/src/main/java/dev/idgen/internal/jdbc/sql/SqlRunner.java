package dev.idgen.internal.jdbc.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs statements on one connection, each with the store's timeout. */
public record SqlRunner(Connection connection, SqlDialect dialect, Duration timeout) {
    public interface Work<T> {
        T run() throws SQLException;
    }

    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    public int update(String sql, List<?> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    <T> List<T> query(String sql, List<?> parameters, RowMapper<T> mapper) throws SQLException {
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

    /** Proxies that split reads from writes send a transaction to the primary. */
    public <T> T inTransaction(Work<T> work) throws SQLException {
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

    /** A transaction in which a wait for a row's lock ends with the row as its last holder left it. */
    <T> T inLockingTransaction(Work<T> work) throws SQLException {
        if (!dialect.locksInReadCommitted()) {
            return inTransaction(work);
        }
        int isolation = connection.getTransactionIsolation();
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        try (Cleanup unused = () -> connection.setTransactionIsolation(isolation)) {
            return inTransaction(work);
        }
    }

    /** Unlike a finally block, it cannot hide the failure that came first. */
    private interface Cleanup extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
