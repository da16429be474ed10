package dev.idgen.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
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
final class PrivateConnections implements Connections {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);

    private final Connector connector;
    private final NetworkTimeouts networkTimeouts = new NetworkTimeouts();
    private final Semaphore permits = new Semaphore(2, true);

    // Guarded by this, which is never held during I/O.
    private @Nullable Connection idle;
    private int disconnects;

    PrivateConnections(Connector connector) {
        this.connector = connector;
    }

    @Override
    public Lease lease(Duration networkTimeout) throws SQLException {
        acquirePermit(networkTimeout);
        Kept lease = new Kept();
        try {
            lease.connect(networkTimeout);
            return lease;
        } catch (Throwable e) {
            lease.close();
            throw e;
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
        } catch (SQLException e) {
            log.debug("Could not close a connection to the id counters.", e);
        }
    }

    private final class Kept implements Lease {
        private final int disconnectsBefore;
        private @Nullable Connection connection;
        private boolean healthy;

        Kept() {
            synchronized (PrivateConnections.this) {
                disconnectsBefore = disconnects;
                connection = idle;
                idle = null;
            }
        }

        void connect(Duration networkTimeout) throws SQLException {
            if (connection == null) {
                connection = connector.connect();
                networkTimeouts.swap(connection, (int) networkTimeout.toMillis());
                connection.setAutoCommit(true);
                connection.setReadOnly(false);
            }
        }

        @Override
        public Connection connection() {
            return Objects.requireNonNull(connection);
        }

        @Override
        public void keep() {
            healthy = true;
        }

        @Override
        public void close() {
            try {
                if (!healthy || !becomeIdle()) {
                    discard(connection);
                }
            } finally {
                permits.release();
            }
        }

        private boolean becomeIdle() {
            synchronized (PrivateConnections.this) {
                boolean wanted = idle == null && disconnects == disconnectsBefore;
                if (wanted) {
                    idle = connection;
                }
                return wanted;
            }
        }
    }
}
