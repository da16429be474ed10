package dev.idgen;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One piece of work for a store, run by its {@link Lane}. */
final class Call<T> {
    /** Longer than the JDBC store's own timeouts, so that they end a call first. */
    private static final Duration LOST_AFTER = Duration.ofMillis(3500);

    private final FutureTask<T> task;
    private volatile @Nullable Long startedAt;

    Call(Callable<T> work, Consumer<Call<T>> whenDone) {
        this.task = new FutureTask<>(work) {
            @Override
            protected void done() {
                whenDone.accept(Call.this);
            }
        };
    }

    void run() {
        startedAt = System.nanoTime();
        task.run();
    }

    /** Fails the call and interrupts its thread. */
    void giveUp() {
        task.cancel(true);
    }

    /** The time since it started; 0 while it is queued. */
    long nanos() {
        Long start = startedAt;
        return start == null ? 0 : System.nanoTime() - start;
    }

    boolean seemsLost() {
        return nanos() > LOST_AFTER.toNanos();
    }

    /** Passes on the outcome of a call that is done. */
    void handle(Consumer<T> onResult, Consumer<Throwable> onFailure) {
        handleBy(System.nanoTime(), onResult, onFailure);
    }

    void handleBy(long deadline, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        try {
            onResult.accept(task.get(deadline - System.nanoTime(), NANOSECONDS));
        } catch (ExecutionException e) {
            onFailure.accept(e.getCause() != null ? e.getCause() : e);
        } catch (CancellationException | TimeoutException e) {
            onFailure.accept(new IdGenException("The store did not answer."));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            onFailure.accept(e);
        }
    }
}
