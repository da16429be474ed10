package dev.idgen.internal.source;

import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.AllocatorRuntime.State;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/**
 * Runs the calls to one store, and reports each outcome to the store's health. Calls run one at a time, so a healthy
 * store needs one connection. Each slow call adds a thread, up to a limit, so that one locked row does not hold up the
 * other keys.
 */
final class StoreExecutor {
    private static final int MOST_THREADS = 4;

    /** A first reservation also logs in and creates the table, and each of its requests may take the full timeout. */
    private static final int MOST_REQUESTS_IN_A_CALL = 30;

    private final SegmentStore store;
    private final StoreHealth health;
    private final AllocatorRuntime runtime;
    private final ThreadPoolExecutor threads;

    // Guarded by this, which is never held while blocking.
    private final Set<FutureTask<?>> slowCalls = new HashSet<>();

    StoreExecutor(SegmentStore store, StoreHealth health, AllocatorRuntime runtime) {
        this.store = store;
        this.health = health;
        this.runtime = runtime;
        this.threads = runtime.newStoreExecutor();
    }

    /** A call that takes longer is interrupted and fails. Stores end their calls themselves, so this is a last resort. */
    Duration callTimeout() {
        return store.requestTimeout().multipliedBy(MOST_REQUESTS_IN_A_CALL);
    }

    boolean isIdle() {
        return threads.getActiveCount() == 0;
    }

    /** Runs {@code call} once, even if the allocator is suspended or closing. */
    <T> CompletableFuture<T> runOnce(Callable<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        threads.execute(() -> runWatched(call, result::complete, result::completeExceptionally));
        return result;
    }

    /** Runs {@code call} as often as {@link SegmentSource} describes. It pauses while the allocator is suspended. */
    <T> CompletableFuture<T> runUntilAnswered(Callable<T> call, Consumer<Throwable> onFailure) {
        CompletableFuture<T> result = new CompletableFuture<>();
        attempt(call, onFailure, result, 1);
        return result;
    }

    private <T> void attempt(Callable<T> call, Consumer<Throwable> onFailure, CompletableFuture<T> result, int number) {
        Runnable retry = () -> {
            var unused = runtime.schedule(() -> attempt(call, onFailure, result, number + 1), Backoff.after(number));
        };
        if (runtime.state() == State.CLOSED) {
            result.cancel(false);
        }
        threads.execute(() -> {
            if (result.isDone()) {
                return;
            }
            if (runtime.state() == State.CLOSED) {
                result.cancel(false);
                return;
            }
            if (runtime.state() == State.SUSPENDED) {
                retry.run();
                return;
            }
            runWatched(call, result::complete, failure -> {
                onFailure.accept(failure);
                if (failure instanceof StoreSetupException) {
                    result.completeExceptionally(failure);
                } else {
                    retry.run();
                }
            });
        });
    }

    private <T> void runWatched(Callable<T> call, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        FutureTask<T> task = new FutureTask<>(call) {
            // This also runs when the task is cancelled, so a failure is reported although the thread may still hang.
            @Override
            protected void done() {
                report(this, onResult, onFailure);
            }
        };
        try {
            Future<?> slow = runtime.schedule(() -> onSlowCall(task), runtime.slowCallThreshold());
            Future<?> timeout = runtime.schedule(() -> task.cancel(true), callTimeout());
            task.run();
            slow.cancel(false);
            timeout.cancel(false);
        } finally {
            onCallEnded(task);
            // If the heap was too full to start the task, it fails here, and does not count as slow for ever.
            task.cancel(false);
        }
        if (!runtime.isRunning()) {
            // The call may have opened a connection after the allocator closed the others.
            store.disconnect();
        }
    }

    private <T> void report(Future<T> done, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        Throwable failure;
        try {
            T result = done.get();
            health.onSuccess();
            onResult.accept(result);
            return;
        } catch (ExecutionException e) {
            failure = Objects.requireNonNullElse(e.getCause(), e);
        } catch (CancellationException | InterruptedException e) {
            failure = new IdGenException("The store did not answer.");
        }
        health.onFailure(failure);
        onFailure.accept(failure);
    }

    private synchronized void onSlowCall(FutureTask<?> task) {
        if (!task.isDone()) {
            slowCalls.add(task);
            health.setSlowCalls(slowCalls.size());
            threads.setMaximumPoolSize(threadsNeeded());
            threads.setCorePoolSize(threadsNeeded());
        }
    }

    private synchronized void onCallEnded(FutureTask<?> task) {
        if (slowCalls.remove(task)) {
            health.setSlowCalls(slowCalls.size());
            threads.setCorePoolSize(threadsNeeded());
            threads.setMaximumPoolSize(threadsNeeded());
        }
    }

    private int threadsNeeded() {
        return Math.min(MOST_THREADS, 1 + slowCalls.size());
    }
}
