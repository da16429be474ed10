package dev.idgen.internal.jdbc.connection;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.sql.Cleanup;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.JdbcSegmentStore.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Borrows from the application's DataSource for each call, and gives the connection back as it came.
 *
 * <p>A reservation takes several calls. In a crowded pool each would queue behind all of the application's threads, so
 * there the store keeps its connection from one call to the next.
 */
public final class BorrowedConnections extends ConnectionSource {
    /** A pool that takes this long to lend a connection counts as crowded, for {@link #CROWDED_FOR}. */
    private static final Duration LONG_QUEUE = Duration.ofSeconds(2);

    private static final Duration CROWDED_FOR = Duration.ofSeconds(5);
    private static final Duration KEEP_FOR_NEXT_CALL = Duration.ofMillis(200);

    /** Fewer than the logins that {@link Logins} lets hang at once. */
    private static final int SAMPLES_AT_ONCE = 5;

    /** Each call makes a new one, so that the timer of an earlier call cannot take the connection away. */
    private record Kept(Connection connection) {}

    private final DataSource dataSource;
    private final TimeSource clock;
    private final Logins logins;
    private final AtomicReference<@Nullable Kept> kept = new AtomicReference<>();
    private volatile long crowdedUntil;
    private volatile boolean lastBorrowSucceeded = true;

    BorrowedConnections(DataSource dataSource, TimeSource clock) {
        this.dataSource = dataSource;
        this.clock = clock;
        this.crowdedUntil = clock.nanoTime();
        // A lazy proxy logs in only at its first use, and that must happen within the time limit too.
        Connector borrow = () -> Logins.setUp(dataSource.getConnection(), Connection::getMetaData);
        this.logins = new Logins(new Opener(borrow, () -> DataSources.urlOf(dataSource)), clock);
    }

    @Override
    public ConnectionSource withClock(TimeSource other) {
        return new BorrowedConnections(dataSource, other);
    }

    @Override
    public <T> T withConnection(Limits limits, Work<T> work) throws SQLException {
        Kept earlier = kept.getAndSet(null);
        Connection connection = earlier == null ? borrow(limits) : earlier.connection();
        boolean isKept = false;
        try {
            T result = use(connection, limits, work);
            isKept = isCrowded() && keepBriefly(new Kept(connection));
            return result;
        } finally {
            if (!isKept) {
                Logins.close(connection);
            }
        }
    }

    /** Runs {@code work} on {@code count} connections, each borrowed anew. In a crowded pool, several queue at once. */
    public <T> void sample(int count, Limits limits, Work<T> work) throws SQLException {
        int left = count;
        for (; left > 0 && !isCrowded(); left--) {
            useNew(limits, work);
        }
        ExecutorService threads = Executors.newFixedThreadPool(SAMPLES_AT_ONCE, BorrowedConnections::daemon);
        try {
            Callable<T> task = () -> useNew(limits, work);
            for (Future<T> result : Collections.nCopies(left, task).stream()
                    .map(threads::submit)
                    .toList()) {
                result.get();
            }
        } catch (ExecutionException e) {
            throw Logins.rethrow(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLTransientConnectionException("Interrupted while waiting for a connection", e);
        } finally {
            threads.shutdownNow();
        }
    }

    private <T> T useNew(Limits limits, Work<T> work) throws SQLException {
        try (Connection connection = borrow(limits)) {
            return use(connection, limits, work);
        }
    }

    private Connection borrow(Limits limits) throws SQLException {
        long start = clock.nanoTime();
        lastBorrowSucceeded = false;
        try {
            Connection connection = logins.open(limits.login());
            lastBorrowSucceeded = true;
            return connection;
        } finally {
            if (clock.nanoTime() - start > LONG_QUEUE.toNanos()) {
                crowdedUntil = clock.nanoTime() + CROWDED_FOR.toNanos();
            }
        }
    }

    private <T> T use(Connection connection, Limits limits, Work<T> work) throws SQLException {
        try (Cleanup unused = prepare(connection, limits.network())) {
            return work.run(connection, true);
        }
    }

    private boolean isCrowded() {
        return clock.nanoTime() - crowdedUntil < 0;
    }

    /** Returns false if another connection is being kept. */
    private boolean keepBriefly(Kept next) {
        if (!kept.compareAndSet(null, next)) {
            return false;
        }
        Runnable giveBack = () -> {
            LockSupport.parkNanos(KEEP_FOR_NEXT_CALL.toNanos());
            if (kept.compareAndSet(next, null)) {
                Logins.close(next.connection());
            }
        };
        daemon(giveBack).start();
        return true;
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "idgen-borrow");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void disconnect() {
        logins.forgetRefusal();
        Optional.ofNullable(kept.getAndSet(null)).map(Kept::connection).ifPresent(Logins::close);
    }

    @Override
    public Optional<String> timeoutHint() {
        return lastBorrowSucceeded
                ? Optional.empty()
                : Optional.of("idgen shares the application's pool and got no connection from it; callers that wait"
                        + " for ids may be holding them all. Give the counters their own DataSource"
                        + " (idgen.datasource.url), or pass the HikariCP, Druid or Agroal pool itself.");
    }
}
