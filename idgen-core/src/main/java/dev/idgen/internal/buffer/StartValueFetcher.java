package dev.idgen.internal.buffer;

import dev.idgen.IdGenException;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.Retry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Calls the application's function for a key's start value. It may read a table and block, so it has threads of its
 * own, where it holds up no reservation.
 */
public final class StartValueFetcher {
    private static final int MOST_THREADS = 4;

    /** Enough for a login and a few queries. */
    private static final Duration USUAL_TIME = Duration.ofSeconds(5);

    private final ToLongFunction<String> function;
    private final AllocatorRuntime runtime;
    private final Executor threads;
    private final Map<Thread, Long> callStarts = new ConcurrentHashMap<>();

    public StartValueFetcher(ToLongFunction<String> function, AllocatorRuntime runtime) {
        this.function = function;
        this.runtime = runtime;
        this.threads = runtime.newPool("idgen-start-value", MOST_THREADS, new LinkedBlockingQueue<>());
    }

    /** Tries until the function answers or throws a {@link StoreSetupException}, or the future is cancelled. */
    CompletableFuture<Long> fetch(String key, Consumer<Throwable> onFailure) {
        return Retry.untilAnswered(runtime, () -> CompletableFuture.supplyAsync(() -> call(key), threads), onFailure);
    }

    /** By how much the oldest call of the function is late. Like a store, it may be waiting for a connection. */
    Duration overdue() {
        long now = runtime.clock().nanoTime();
        long longest = callStarts.values().stream()
                .mapToLong(start -> now - start)
                .max()
                .orElse(0);
        return Duration.ofNanos(Math.max(0, longest - USUAL_TIME.toNanos()));
    }

    private long call(String key) {
        callStarts.put(Thread.currentThread(), runtime.clock().nanoTime());
        try {
            return function.applyAsLong(key);
        } catch (StoreSetupException e) {
            throw new StoreSetupException(Kind.UNUSABLE_KEY, e.problem(), e.remedy(), e.getCause());
        } catch (RuntimeException e) {
            throw new IdGenException("Cannot tell where \"" + key + "\" starts: " + e, e);
        } finally {
            callStarts.remove(Thread.currentThread());
        }
    }
}
