package dev.idgen.internal.buffer;

import dev.idgen.internal.source.SegmentSource;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How long the callers of one key may wait for the store, and how long they have waited for ids. */
public final class KeyWaits {
    private final Duration timeout;
    private final BufferContext context;

    // Guarded by this, which is never held while waiting.
    private @Nullable Long firstCall;
    private boolean hasReserved;
    private long count;
    private long nanos;
    private long timeouts;

    KeyWaits(Duration timeout, BufferContext context) {
        this.timeout = timeout;
        this.context = context;
    }

    /** Makes a call to the source, and waits as long as a caller would wait for an id. */
    public <T> T callSource(String what, BiFunction<SegmentSource, Consumer<Throwable>, CompletableFuture<T>> call) {
        context.runtime().requireOpen();
        context.waits().requireTurn(what);
        AtomicReference<@Nullable Throwable> lastFailure = new AtomicReference<>();
        CompletableFuture<T> result = call.apply(context.source(), lastFailure::set);
        try {
            return context.waits().await(result, timeoutNanos(), what, lastFailure::get);
        } finally {
            result.cancel(false);
        }
    }

    /** {@code refillFailure} gives the latest failure of the refill that is under way. */
    void awaitIds(Future<Void> served, String key, Supplier<Optional<Throwable>> refillFailure) {
        long start = context.runtime().clock().nanoTime();
        countWait();
        try {
            context.waits()
                    .await(
                            served,
                            timeoutNanos(),
                            "No id for \"" + key + "\"",
                            () -> refillFailure.get().orElse(null));
        } finally {
            addTime(context.runtime().clock().nanoTime() - start);
        }
    }

    /** How long a caller may wait from now. The first reservation's longer time is granted once, not to each call. */
    private synchronized long timeoutNanos() {
        long now = context.runtime().clock().nanoTime();
        long since = firstCall == null ? now : firstCall;
        firstCall = since;
        long leftOfFirst = hasReserved ? 0 : context.firstTimeout().toNanos() - (now - since);
        return Math.max(timeout.toNanos(), leftOfFirst);
    }

    synchronized void onReservation() {
        hasReserved = true;
    }

    private synchronized void countWait() {
        count++;
    }

    private synchronized void addTime(long waitedNanos) {
        nanos += waitedNanos;
    }

    synchronized void countTimeout() {
        timeouts++;
    }

    synchronized long count() {
        return count;
    }

    synchronized Duration time() {
        return Duration.ofNanos(nanos);
    }

    synchronized long timeouts() {
        return timeouts;
    }
}
