package dev.idgen.internal.jdbc.connection;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.IdGenException;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store's own connection, and a second one only while the first is in use or being replaced. A connection is
 * replaced when anything fails on it and when it is old, so the store goes wherever the database's address leads now,
 * with the password of that moment, even if the old server still answers.
 *
 * <p>A general pool would not do: it backs off for seconds after a failed connect, hides a wrong password behind its
 * own timeout, and sets the JVM-wide login timeout.
 */
final class OwnConnections extends ConnectionSource {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);
    private static final Duration RETRY_REPLACEMENT_AFTER = Duration.ofSeconds(10);

    /** While a password is being changed, a whole fleet's replacements must not lock the account before its pools would. */
    private static final Duration RETRY_REFUSED_REPLACEMENT_AFTER = Duration.ofMinutes(30);

    /**
     * @param since the {@code nanoTime} from which its age counts
     * @param number only the connection with the latest number is kept, since an earlier one may lead to an old server
     */
    private record Open(Connection connection, long since, long number) {}

    private final Opener opener;
    private final TimeSource clock;
    private final Logins logins;
    private final @Nullable ConnectionSource pool;
    private final Semaphore permits = new Semaphore(2, true);

    // Guarded by this, which is never held during I/O.
    private @Nullable Open idle;
    private long latestNumber;

    /** @param pool lends a connection when the server allows no further one */
    OwnConnections(Opener opener, @Nullable ConnectionSource pool, TimeSource clock) {
        this.opener = opener;
        this.clock = clock;
        this.logins = new Logins(opener, clock);
        this.pool = pool;
    }

    @Override
    public ConnectionSource withClock(TimeSource other) {
        return new OwnConnections(opener, pool == null ? null : pool.withClock(other), other);
    }

    @Override
    public <T> T withConnection(Limits limits, Work<T> work) throws SQLException {
        acquirePermit(limits.login());
        try {
            Open open;
            try {
                open = take(limits);
            } catch (SQLException e) {
                if (pool == null || !SqlErrors.isTooManyConnections(e)) {
                    throw e;
                }
                return pool.withConnection(limits, work);
            }
            return use(open, work);
        } finally {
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

    private Open take(Limits limits) throws SQLException {
        Open old = swapIdle(null);
        if (old == null) {
            return open(limits);
        }
        if (Duration.ofNanos(clock.nanoTime() - old.since()).compareTo(limits.age()) < 0) {
            return old;
        }
        try {
            Open replacement = open(limits);
            close(old);
            return replacement;
        } catch (SQLException | IdGenException e) {
            log.debug("Could not replace the connection to the id counters, so the old one stays in use.", e);
            boolean refused = e instanceof SQLException failure && SqlErrors.isBadLogin(failure);
            Duration pause = refused ? RETRY_REFUSED_REPLACEMENT_AFTER : RETRY_REPLACEMENT_AFTER;
            return new Open(old.connection(), clock.nanoTime() + pause.toNanos(), nextNumber());
        }
    }

    private Open open(Limits limits) throws SQLException {
        long number = nextNumber();
        Connection connection = Logins.setUp(logins.open(limits.login()), fresh -> prepare(fresh, limits.network()));
        return new Open(connection, clock.nanoTime(), number);
    }

    private <T> T use(Open open, Work<T> work) throws SQLException {
        Open surplus = open;
        try {
            T result = work.run(open.connection(), false);
            synchronized (this) {
                if (open.number() == latestNumber) {
                    surplus = swapIdle(open);
                }
            }
            return result;
        } finally {
            close(surplus);
        }
    }

    private synchronized long nextNumber() {
        return ++latestNumber;
    }

    private synchronized @Nullable Open swapIdle(@Nullable Open next) {
        Open before = idle;
        idle = next;
        return before;
    }

    @Override
    public void disconnect() {
        logins.forgetRefusal();
        // No connection that is in use now has the new number, so each is closed when its call ends.
        nextNumber();
        close(swapIdle(null));
    }

    private static void close(@Nullable Open open) {
        if (open != null) {
            Logins.close(open.connection());
        }
    }
}
