package dev.idgen.internal.jdbc.connection;

import dev.idgen.internal.jdbc.sql.Cleanup;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.runtime.TimeSource;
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
        /** A {@code borrowed} connection is the application's, so its age and its past are unknown. */
        T run(Connection connection, boolean borrowed) throws SQLException;
    }

    /**
     * The time limits of one call.
     *
     * @param login how long to wait for a connection
     * @param network how long to wait for each answer on it
     * @param age a connection of the store's own that is older is replaced first, if a new one can be had
     */
    public record Limits(Duration login, Duration network, Duration age) {}

    // A driver that has none is not asked twice, because a pool may evict the connection on the refusal.
    private volatile boolean hasNetworkTimeout = true;

    /** Connections of the store's own where the pool can say how to open them; else the pool's. */
    public static ConnectionSource of(DataSource dataSource) {
        ConnectionSource pool = new BorrowedConnections(dataSource, TimeSource.SYSTEM);
        return Opener.beside(dataSource)
                .<ConnectionSource>map(opener -> new OwnConnections(opener, pool, TimeSource.SYSTEM))
                .orElse(pool);
    }

    public static ConnectionSource of(String url, Properties properties) {
        return new OwnConnections(Opener.of(url.strip(), properties), null, TimeSource.SYSTEM);
    }

    public static ConnectionSource of(Connector connector) {
        return new OwnConnections(new Opener(connector, Optional::empty), null, TimeSource.SYSTEM);
    }

    /** A source of the same connections that reads {@code clock}. It shares no open connection with this one. */
    public abstract ConnectionSource withClock(TimeSource clock);

    public abstract <T> T withConnection(Limits limits, Work<T> work) throws SQLException;

    public Optional<String> timeoutHint() {
        return Optional.empty();
    }

    public abstract void disconnect();

    /** Whether every connection is the application's. */
    public boolean borrows() {
        return this instanceof BorrowedConnections;
    }

    /** Makes the connection what this class promises, and returns the step that undoes it. */
    final Cleanup prepare(Connection connection, Duration timeout) throws SQLException {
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

    /** Sets the only timeout that frees a thread from a frozen server, and returns the one that was in force. */
    private int swapNetworkTimeout(Connection connection, int millis) throws SQLException {
        try {
            if (hasNetworkTimeout && !SqlDialect.of(connection.getMetaData()).isEmbedded()) {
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
