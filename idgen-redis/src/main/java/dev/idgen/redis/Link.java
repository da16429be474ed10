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
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The store's one connection. It ends with its socket or its first failure, and is never reconnected: Lettuce would
 * send unanswered commands again, perhaps to another server. The next call opens a new one, which asks Sentinel anew
 * and inspects the server before anything else is sent.
 */
final class Link {
    private static final Duration INSPECT_AGAIN_AFTER = Duration.ofMinutes(1);

    /** A connection takes several round trips, and Sentinel's come first. */
    private static final int TIMEOUTS_TO_CONNECT = 3;

    private final Server server;
    private final Duration timeout;
    private final Consumer<RedisCommands<String, String>> inspection;

    // Guarded by this, which is never held while blocking.
    private @Nullable CompletableFuture<Session> current;
    private boolean closed;

    private static final class Session implements RedisConnectionStateListener {
        final StatefulRedisConnection<String, String> connection;
        final AtomicBoolean ended = new AtomicBoolean();
        volatile long nextInspection = System.nanoTime();

        Session(StatefulRedisConnection<String, String> connection) {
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

    Link(Server server, Duration timeout, Consumer<RedisCommands<String, String>> inspection) {
        this.server = server;
        this.timeout = timeout;
        this.inspection = inspection;
    }

    <T> T run(Function<RedisCommands<String, String>, T> commands) {
        Session session = session();
        try {
            RedisCommands<String, String> redis = session.connection.sync();
            if (System.nanoTime() - session.nextInspection >= 0) {
                inspection.accept(redis);
                session.nextInspection = System.nanoTime() + INSPECT_AGAIN_AFTER.toNanos();
            }
            return commands.apply(redis);
        } catch (RedisException | IdGenException e) {
            session.end();
            throw e;
        } catch (CancellationException e) {
            session.end();
            throw new RedisConnectionException("The connection ended before the answer came", e);
        }
    }

    private Session session() {
        try {
            return opening().get(timeout.toNanos() * TIMEOUTS_TO_CONNECT, NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RedisException failure
                    ? failure
                    : new RedisConnectionException("Unable to connect", e.getCause());
        } catch (TimeoutException e) {
            throw new RedisConnectionException("No answer to a new connection", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RedisConnectionException("Interrupted while connecting", e);
        }
    }

    /** On a thread of its own, because the application's client may wait a minute for a silent server. */
    private synchronized CompletableFuture<Session> opening() {
        if (closed) {
            throw new RedisException("The store is closed");
        }
        if (current == null
                || current.isCompletedExceptionally()
                || (current.isDone() && current.join().ended.get())) {
            current = CompletableFuture.supplyAsync(this::open, task -> {
                Thread thread = new Thread(null, task, "idgen-redis-connect", 0, false);
                thread.setDaemon(true);
                thread.start();
            });
        }
        return current;
    }

    private Session open() {
        Session session = new Session(server.connect());
        session.connection.setTimeout(timeout);
        session.connection.addListener(session);
        return session;
    }

    synchronized void disconnect() {
        if (current != null) {
            var unused = current.thenAccept(Session::end);
            current = null;
        }
    }

    void close() {
        synchronized (this) {
            closed = true;
            disconnect();
        }
        server.close();
    }
}
