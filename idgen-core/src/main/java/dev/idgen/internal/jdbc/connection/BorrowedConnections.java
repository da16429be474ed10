package dev.idgen.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Borrows from the application's DataSource for each call, and gives the connection back as it came. */
final class BorrowedConnections extends ConnectionSource {
    private final Logins logins;
    private volatile boolean lastBorrowSucceeded = true;

    /** Unlike a finally block, it cannot hide the failure that came first. */
    private interface Restore extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    BorrowedConnections(DataSource dataSource) {
        this.logins = new Logins(() -> borrow(dataSource));
    }

    private static Connection borrow(DataSource dataSource) throws SQLException {
        Connection connection = dataSource.getConnection();
        try {
            // A lazy proxy logs in only now, and that must happen within the time limit too.
            connection.getMetaData();
            return connection;
        } catch (SQLException | RuntimeException e) {
            Logins.close(connection);
            throw e;
        }
    }

    @Override
    public <T> T withConnection(Limits limits, Work<T> work) throws SQLException {
        lastBorrowSucceeded = false;
        try (Connection connection = logins.open(limits.login())) {
            lastBorrowSucceeded = true;
            try (Restore unused = prepare(connection, limits.network())) {
                return work.run(connection, true);
            }
        }
    }

    private Restore prepare(Connection connection, Duration timeout) throws SQLException {
        int networkTimeout = swapNetworkTimeout(connection, (int) timeout.toMillis());
        boolean autoCommit = connection.getAutoCommit();
        boolean readOnly = connection.isReadOnly();
        connection.setAutoCommit(true);
        if (readOnly) {
            connection.setReadOnly(false);
        }
        return () -> {
            if (readOnly) {
                connection.setReadOnly(true);
            }
            connection.setAutoCommit(autoCommit);
            swapNetworkTimeout(connection, networkTimeout);
        };
    }

    @Override
    public void disconnect() {
        logins.forgetRefusal();
    }

    @Override
    public Optional<String> timeoutHint() {
        return lastBorrowSucceeded
                ? Optional.empty()
                : Optional.of("idgen shares the application's pool and got no connection from it; callers that wait"
                        + " for ids may be holding them all. Give the counters their own DataSource"
                        + " (idgen.datasource.url), or pass the HikariDataSource or DruidDataSource itself.");
    }
}
