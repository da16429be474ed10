package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Borrows from the application's DataSource for each call, and gives the connection back as it came. */
final class SharedConnections implements Connections {
    private final DataSource dataSource;
    private final NetworkTimeouts networkTimeouts = new NetworkTimeouts();
    private volatile boolean lastBorrowSucceeded = true;

    SharedConnections(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Override
    public Lease lease(Duration networkTimeout) throws SQLException {
        lastBorrowSucceeded = false;
        Connection connection = dataSource.getConnection();
        lastBorrowSucceeded = true;
        try {
            return new Borrowed(connection, networkTimeout);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    @Override
    public Optional<String> timeoutHint() {
        return lastBorrowSucceeded
                ? Optional.empty()
                : Optional.of("idgen shares the application's pool and got no connection from it; callers that wait"
                        + " for ids may be holding them all. Give the counters their own DataSource"
                        + " (idgen.datasource.url), or pass the HikariDataSource or DruidDataSource itself.");
    }

    private final class Borrowed implements Lease {
        private final Connection connection;
        private final int networkTimeout;
        private final boolean autoCommit;
        private final boolean readOnly;

        Borrowed(Connection connection, Duration timeout) throws SQLException {
            this.connection = connection;
            this.networkTimeout = networkTimeouts.swap(connection, (int) timeout.toMillis());
            this.autoCommit = connection.getAutoCommit();
            this.readOnly = connection.isReadOnly();
            connection.setAutoCommit(true);
            if (readOnly) {
                connection.setReadOnly(false);
            }
        }

        @Override
        public Connection connection() {
            return connection;
        }

        @Override
        public void close() throws SQLException {
            try (connection) {
                if (readOnly) {
                    connection.setReadOnly(true);
                }
                connection.setAutoCommit(autoCommit);
                networkTimeouts.swap(connection, networkTimeout);
            }
        }
    }
}
