package dev.idgen.internal.jdbc.connection;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.IdGenException;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets connections within a time limit, and does not hammer a server that refuses them.
 *
 * <p>JDBC has no login timeout that every driver honours, so each login runs on a thread of its own, which the caller
 * can leave behind. A connection that comes too late goes to whoever is waiting by then, or is closed.
 */
final class Logins {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final int HUNG_WITHOUT_PAUSE = 8;

    /** Until the pause is over, a login with the same credentials fails as the last one did. */
    private record Pause(SQLException failure, Object credentials, long start, Duration length) {
        boolean isOverAt(long now) {
            return now - start >= length.toNanos();
        }
    }

    private final Opener opener;
    private final TimeSource clock;
    private final Queue<CompletableFuture<Connection>> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicInteger running = new AtomicInteger();
    private volatile @Nullable Pause refusal;
    private volatile long lastStart;
    private volatile boolean hasSucceeded;

    Logins(Opener opener, TimeSource clock) {
        this.opener = opener;
        this.clock = clock;
    }

    Connection open(Duration limit) throws SQLException {
        CompletableFuture<Connection> result = new CompletableFuture<>();
        waiting.add(result);
        try {
            startUnlessManyHang(result);
            result.get(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // Thrown below, unless a connection arrives just now.
        } finally {
            if (!result.isDone()) {
                result.completeExceptionally(
                        new SQLTransientConnectionException("Got no connection within " + limit.toMillis() + " ms"));
            }
            waiting.removeIf(CompletableFuture::isDone);
        }
        try {
            return result.join();
        } catch (CompletionException e) {
            throw rethrow(e.getCause());
        }
    }

    /** Passes on another thread's failure: throws one of idgen's own, and returns any other as an SQLException. */
    static SQLException rethrow(@Nullable Throwable failure) {
        if (failure instanceof IdGenException own) {
            throw own;
        }
        return failure instanceof SQLException error ? error : new SQLException(failure);
    }

    /** Lets the next login through at once. */
    void forgetRefusal() {
        refusal = null;
    }

    /** A hung thread cannot be ended, so each one makes the next login wait a second longer. */
    private void startUnlessManyHang(CompletableFuture<Connection> result) {
        long now = clock.nanoTime();
        int excess = running.get() - HUNG_WITHOUT_PAUSE;
        if (excess <= 0
                || now - lastStart >= SHORTEST_PAUSE.multipliedBy(excess).toNanos()) {
            lastStart = now;
            Thread thread = new Thread(() -> logInFor(result), "idgen-login");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void logInFor(CompletableFuture<Connection> result) {
        running.incrementAndGet();
        try {
            Connection connection = logIn();
            if (!result.complete(connection) && waiting.stream().noneMatch(other -> other.complete(connection))) {
                close(connection);
            }
        } catch (Throwable e) {
            result.completeExceptionally(e);
        } finally {
            running.decrementAndGet();
        }
    }

    private Connection logIn() throws SQLException {
        Pause last = refusal;
        if (last != null
                && !last.isOverAt(clock.nanoTime())
                && last.credentials().equals(opener.credentials().get())) {
            SQLException failure = last.failure();
            // A copy, because callers add suppressed exceptions to what they catch.
            throw new SQLException(failure.getMessage(), failure.getSQLState(), failure.getErrorCode(), failure);
        }
        try {
            Connection connection = opener.connector().connect();
            refusal = null;
            hasSucceeded = true;
            return connection;
        } catch (IdGenException e) {
            throw e;
        } catch (SQLException | RuntimeException e) {
            SQLException failure = Passwords.removeFrom(e, opener.url().get());
            boolean badLogin = SqlErrors.isBadLogin(failure);
            if (badLogin || SqlErrors.isMissingDatabase(failure) || SqlErrors.isTooManyConnections(failure)) {
                Duration pause = badLogin && last != null ? longerThan(last.length()) : SHORTEST_PAUSE;
                refusal = new Pause(failure, opener.credentials().get(), clock.nanoTime(), pause);
            } else if (!hasSucceeded) {
                opener.refuseBadUrl(failure);
            }
            throw failure;
        }
    }

    private static Duration longerThan(Duration pause) {
        return Collections.min(List.of(pause.multipliedBy(3), LONGEST_PAUSE));
    }

    /** Runs the first steps on a new connection, and closes it if they fail. */
    static Connection setUp(Connection connection, SqlFunction<Connection, ?> steps) throws SQLException {
        try {
            steps.apply(connection);
            return connection;
        } catch (SQLException | RuntimeException e) {
            close(connection);
            throw e;
        }
    }

    static void close(Connection connection) {
        try {
            connection.close();
        } catch (SQLException | RuntimeException e) {
            log.debug("Could not close a connection to the id counters.", e);
        }
    }
}
