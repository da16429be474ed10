package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Runs statements on one connection, each with the store's timeout. */
record Session(Connection connection, Dialect dialect, Duration timeout) {
    interface Work<T> {
        T run() throws SQLException;
    }

    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    int update(String sql, List<?> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    void query(String sql, List<?> parameters, RowReader reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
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
