package dev.idgen.internal.jdbc.connection;

import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;

/** Supplies connections that are in auto-commit, read-write, and give up on a silent server. */
public abstract class ConnectionSource {
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    // Embedded databases have no network. They are not asked twice, because a pool may evict on the refusal.
    private volatile boolean hasNetworkTimeout = true;

    /** Connections of the store's own where the pool can say how to open them; else the pool's. */
    public static ConnectionSource of(DataSource dataSource) {
        // By name, since neither pool need be on the class path.
        for (Class<?> type = dataSource.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("com.zaxxer.hikari.HikariDataSource") && HikariConnector.accepts(dataSource)) {
                return of(new HikariConnector(dataSource));
            }
            if (type.getName().equals("com.alibaba.druid.pool.DruidDataSource")) {
                return of(new DruidConnector(dataSource, type));
            }
        }
        return new BorrowedConnections(dataSource);
    }

    public static ConnectionSource of(String url, Properties properties) {
        return of(new UrlConnector(url, properties));
    }

    public static ConnectionSource of(Connector connector) {
        return new OwnConnections(connector);
    }

    public abstract <T> T withConnection(Duration networkTimeout, Work<T> work) throws SQLException;

    public Optional<String> timeoutHint() {
        return Optional.empty();
    }

    public void disconnect() {}

    /** Sets the only timeout that frees a thread from a frozen server, and returns the one that was in force. */
    final int swapNetworkTimeout(Connection connection, int millis) throws SQLException {
        try {
            if (hasNetworkTimeout) {
                int before = connection.getNetworkTimeout();
                connection.setNetworkTimeout(Runnable::run, millis);
                return before;
            }
        } catch (SQLFeatureNotSupportedException e) {
            hasNetworkTimeout = false;
        }
        return 0;
    }
}
