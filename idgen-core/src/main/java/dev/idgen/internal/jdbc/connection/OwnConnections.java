package dev.idgen.internal.jdbc.connection;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store's own connection, and a second one only while the first is in use. A connection on which anything failed
 * is closed, so the next call reaches whichever server is the primary by then, with the password of that moment.
 *
 * <p>A general pool would not do: it backs off for seconds after a failed connect, hides a wrong password behind its
 * own timeout, and sets the JVM-wide login timeout.
 */
final class OwnConnections extends ConnectionSource {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);

    private final Connector connector;
    private final Semaphore permits = new Semaphore(2, true);

    // Guarded by this, which is never held during I/O.
    private @Nullable Connection idle;
    private int disconnects;

    OwnConnections(Connector connector) {
        this.connector = connector;
    }

    @Override
    public <T> T withConnection(Duration networkTimeout, Work<T> work) throws SQLException {
        acquirePermit(networkTimeout);
        Connection connection;
        int disconnectsBefore;
        synchronized (this) {
            disconnectsBefore = disconnects;
            connection = idle;
            idle = null;
        }
        try {
            if (connection == null) {
                connection = connector.connect();
                swapNetworkTimeout(connection, (int) networkTimeout.toMillis());
                connection.setAutoCommit(true);
                connection.setReadOnly(false);
            }
            T result = work.run(connection);
            synchronized (this) {
                if (idle == null && disconnects == disconnectsBefore) {
                    idle = connection;
                    connection = null;
                }
            }
            return result;
        } finally {
            discard(connection);
            permits.release();
        }
    }

    private void acquirePermit(Duration limit) throws SQLException {
        try {
            if (!permits.tryAcquire(limit.toNanos(), NANOSECONDS)) {
                throw new SQLTransientConnectionException("Both of idgen's connections are waiting for the database");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLTransientConnectionException("Interrupted while waiting for a connection", e);
        }
    }

    @Override
    public void disconnect() {
        Connection unused;
        synchronized (this) {
            disconnects++;
            unused = idle;
            idle = null;
        }
        discard(unused);
    }

    private static void discard(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException | RuntimeException e) {
            log.debug("Could not close a connection to the id counters.", e);
        }
    }
}
