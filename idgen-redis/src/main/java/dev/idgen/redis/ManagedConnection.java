package dev.idgen.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.IdGenException;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store's one connection, which calls use in turn. It ends with its socket or its first failure, and is never
 * reconnected: Lettuce would send unanswered commands again, perhaps to another server. The next call opens a new one,
 * which asks Sentinel anew and inspects the server before anything else is sent.
 *
 * <p>A healthy connection is replaced too, once it is old, because the address may have moved to another server while
 * the old one still answers. If no replacement opens, as when every Sentinel is down, it stays in use.
 */
final class ManagedConnection {
    private static final Logger log = LoggerFactory.getLogger(ManagedConnection.class);

    /** A connection takes several round trips, and Sentinel's come first. */
    private static final int TIMEOUTS_TO_CONNECT = 3;

    /** The application's client may wait for a silent server long after we gave up, and each wait holds a thread. */
    private static final int MOST_HUNG_LOGINS = 16;

    private final RedisConnector source;
    private final Duration timeout;
    private final Consumer<RedisCommands<String, String>> inspection;
    private final Semaphore logins = new Semaphore(MOST_HUNG_LOGINS);

    /** Held for a whole call, so that the store learns of a change of server in the order in which it happened. */
    private final ReentrantLock turn = new ReentrantLock(true);

    // Guarded by this, which is never held while blocking.
    private @Nullable Channel current;
    private @Nullable CompletableFuture<Channel> login;
    private boolean closed;

    private static final class Channel implements RedisConnectionStateListener {
        final StatefulRedisConnection<String, String> connection;
        final AtomicBoolean ended = new AtomicBoolean();

        // Guarded by turn.
        boolean inspected;
        long since = System.nanoTime();

        Channel(StatefulRedisConnection<String, String> connection) {
            this.connection = connection;
        }

        @Override
        public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
            end();
        }

        void end() {
            if (ended.compareAndSet(false, true)) {
                var unused = connection.closeAsync();
            }
        }
    }

    ManagedConnection(RedisConnector source, Duration timeout, Consumer<RedisCommands<String, String>> inspection) {
        this.source = source;
        this.timeout = timeout;
        this.inspection = inspection;
    }

    /** Runs the commands on a connection that is no older than {@code maxAge}, if such a one can be had. */
    <T> T run(Duration maxAge, Function<RedisCommands<String, String>, T> commands) {
        try {
            if (!turn.tryLock(timeout.toNanos() * TIMEOUTS_TO_CONNECT, NANOSECONDS)) {
                throw new RedisConnectionException("No answer to an earlier call");
            }
            try {
                return runOn(channel(maxAge), commands);
            } finally {
                turn.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RedisConnectionException("Interrupted while waiting for a connection", e);
        }
    }

    private <T> T runOn(Channel channel, Function<RedisCommands<String, String>, T> commands) {
        try {
            RedisCommands<String, String> redis = channel.connection.sync();
            if (!channel.inspected) {
                inspection.accept(redis);
                channel.inspected = true;
            }
            return commands.apply(redis);
        } catch (RedisException | IdGenException e) {
            channel.end();
            throw e;
        } catch (CancellationException e) {
            channel.end();
            throw new RedisConnectionException("The connection ended before the answer came", e);
        }
    }

    private Channel channel(Duration maxAge) throws InterruptedException {
        Channel old = current();
        if (old == null) {
            return connect(timeout.multipliedBy(TIMEOUTS_TO_CONNECT));
        }
        if (System.nanoTime() - old.since < maxAge.toNanos()) {
            return old;
        }
        try {
            return connect(timeout);
        } catch (RedisException e) {
            log.debug("Could not replace the connection to {}, so it stays in use.", source);
            old.since = System.nanoTime();
            old.inspected = false;
            return old;
        }
    }

    private synchronized @Nullable Channel current() {
        return current == null || current.ended.get() ? null : current;
    }

    private Channel connect(Duration limit) throws InterruptedException {
        try {
            return startLogin().orTimeout(limit.toNanos(), NANOSECONDS).get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            throw cause instanceof RedisException failure
                    ? failure
                    : new RedisConnectionException(
                            cause instanceof TimeoutException ? "No answer to a new connection" : "Unable to connect",
                            cause);
        }
    }

    /** On a thread of its own, because the application's client may wait a minute for a silent server. */
    private synchronized CompletableFuture<Channel> startLogin() {
        if (closed) {
            throw new RedisException("The store is closed");
        }
        if (!logins.tryAcquire()) {
            throw new RedisConnectionException("No answer to the last " + MOST_HUNG_LOGINS + " new connections");
        }
        CompletableFuture<Channel> started = new CompletableFuture<>();
        login = started;
        Thread thread = new Thread(null, () -> open(started), "idgen-redis-connect", 0, false);
        thread.setDaemon(true);
        thread.start();
        return started;
    }

    private void open(CompletableFuture<Channel> opening) {
        try {
            Channel channel = new Channel(source.connect());
            channel.connection.setTimeout(timeout);
            channel.connection.addListener(channel);
            adopt(channel, opening);
        } catch (RuntimeException e) {
            opening.completeExceptionally(e);
        } finally {
            logins.release();
        }
    }

    /** Makes the channel the current one, unless its caller has given up or the store was disconnected meanwhile. */
    private synchronized void adopt(Channel channel, CompletableFuture<Channel> opening) {
        if (opening.complete(channel)) {
            disconnect();
            current = channel;
        } else {
            channel.end();
        }
    }

    synchronized void disconnect() {
        if (current != null) {
            current.end();
            current = null;
        }
        if (login != null) {
            login.completeExceptionally(new RedisConnectionException("The store was disconnected"));
            login = null;
        }
    }

    void close() {
        Channel last;
        synchronized (this) {
            closed = true;
            last = current;
            current = null;
            disconnect();
        }
        // Awaited, or the client would close it a second time and warn of that.
        if (last != null && last.ended.compareAndSet(false, true)) {
            last.connection.close();
        }
        source.close();
    }
}
