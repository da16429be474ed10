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

/**
 * The store's one connection, which calls use in turn. It ends with its socket or its first failure, and is never
 * reconnected: Lettuce would send unanswered commands again, perhaps to another server. The next call opens a new one,
 * which asks Sentinel anew and inspects the server before anything else is sent.
 *
 * <p>A healthy connection is replaced too, once it is old, because the address may have moved to another server while
 * the old one still answers. It stays in use until its replacement is open.
 */
final class ManagedConnection {
    /** A connection takes several round trips, and Sentinel's come first. */
    private static final int TIMEOUTS_TO_CONNECT = 3;

    /** The application's client may wait for a silent server long after we gave up, and each wait holds a thread. */
    private static final int MOST_HUNG_LOGINS = 16;

    private final ConnectionSource source;
    private final Duration timeout;
    private final Duration lifetime;
    private final Consumer<RedisCommands<String, String>> inspection;
    private final Semaphore logins = new Semaphore(MOST_HUNG_LOGINS);

    /** Held for a whole call, so that the store learns of a change of server in the order in which it happened. */
    private final ReentrantLock turn = new ReentrantLock(true);

    // Guarded by this, which is never held while blocking.
    private @Nullable Channel current;
    private @Nullable CompletableFuture<Channel> next;
    private boolean closed;

    private static final class Channel implements RedisConnectionStateListener {
        final StatefulRedisConnection<String, String> connection;
        final AtomicBoolean ended = new AtomicBoolean();

        // Guarded by turn.
        boolean inspected;
        long expiry;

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

    ManagedConnection(
            ConnectionSource source,
            Duration timeout,
            Duration lifetime,
            Consumer<RedisCommands<String, String>> inspection) {
        this.source = source;
        this.timeout = timeout;
        this.lifetime = lifetime;
        this.inspection = inspection;
    }

    <T> T run(Function<RedisCommands<String, String>, T> commands) {
        try {
            if (!turn.tryLock(connectNanos(), NANOSECONDS)) {
                throw new RedisConnectionException("No answer to an earlier call");
            }
            try {
                return runOn(channel(), commands);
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
            boolean old = channel.inspected && System.nanoTime() - channel.expiry >= 0;
            if (old) {
                var unused = replacement();
            }
            // An old channel is inspected again, since its replacement may never open.
            if (old || !channel.inspected) {
                inspection.accept(redis);
                channel.inspected = true;
                channel.expiry = System.nanoTime() + lifetime.toNanos();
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

    private Channel channel() throws InterruptedException {
        Channel open = newestOpen();
        if (open != null) {
            return open;
        }
        try {
            return replacement().get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            throw cause instanceof RedisException failure
                    ? failure
                    : new RedisConnectionException(
                            cause instanceof TimeoutException ? "No answer to a new connection" : "Unable to connect",
                            cause);
        }
    }

    private synchronized @Nullable Channel newestOpen() {
        if (next != null && next.isDone()) {
            if (!next.isCompletedExceptionally()) {
                if (current != null) {
                    current.end();
                }
                current = next.join();
            }
            next = null;
        }
        return current == null || current.ended.get() ? null : current;
    }

    /** Opens on a thread of its own, because the application's client may wait a minute for a silent server. */
    private synchronized CompletableFuture<Channel> replacement() {
        if (closed) {
            throw new RedisException("The store is closed");
        }
        if (next == null) {
            CompletableFuture<Channel> opening = new CompletableFuture<>();
            next = opening.orTimeout(connectNanos(), NANOSECONDS);
            if (logins.tryAcquire()) {
                Thread thread = new Thread(null, () -> open(opening), "idgen-redis-connect", 0, false);
                thread.setDaemon(true);
                thread.start();
            }
        }
        return next;
    }

    private void open(CompletableFuture<Channel> opening) {
        try {
            Channel channel = new Channel(source.connect());
            channel.connection.setTimeout(timeout);
            channel.connection.addListener(channel);
            if (!opening.complete(channel)) {
                channel.end();
            }
        } catch (RuntimeException e) {
            opening.completeExceptionally(e);
        } finally {
            logins.release();
        }
    }

    private long connectNanos() {
        return timeout.toNanos() * TIMEOUTS_TO_CONNECT;
    }

    synchronized void disconnect() {
        if (current != null) {
            current.end();
            current = null;
        }
        if (next != null) {
            var unused = next.thenAccept(Channel::end);
            next = null;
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
