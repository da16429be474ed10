package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.StoreStats;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Where an allocator's keys get their segments: one store, or a set of stripes. No method blocks.
 *
 * <p>The methods that take {@code onFailure} try again after each failure, until they succeed or their future is
 * cancelled, which closing the allocator does too. Only a {@link dev.idgen.StoreSetupException} ends them with an exception. Every failure, that one
 * included, is reported to {@code onFailure}.
 */
public interface SegmentSource {
    /** Reserves the key's next segment. The result is empty if the key has no id left. */
    CompletableFuture<Optional<Segment>> reserve(SegmentConsumer key, Consumer<Throwable> onFailure);

    /** Raises the key's floor. The result is false if the set has stripes that this source does not reach. */
    CompletableFuture<Boolean> raiseFloor(SegmentConsumer key, long floor, Consumer<Throwable> onFailure);

    /** Reads one counter or record. The result is empty if there is none, or if it has never been raised. */
    CompletableFuture<Optional<Counter>> read(String name, Consumer<Throwable> onFailure);

    /** A reservation under way succeeds or reports a failure within this time, unless it waits behind many others. */
    Duration longestSilence();

    /** False until this process has used a store. Until then it may not be ready: a migration may still be running. */
    boolean needsPolls();

    /**
     * Reads the counters in use, tells the keys their floors, and repairs rewinds. The future completes once the keys
     * have been told. It does not wait for a store that is known to be unhealthy, and it never fails.
     */
    CompletableFuture<Void> poll();

    /** Polls a last time and deletes this process's witness. The future completes in bounded time, and never fails. */
    CompletableFuture<Void> suspend();

    void resume();

    /** One for each store, in the order listed. */
    List<StoreHealth> health();

    /** One for each store, in the order listed. */
    List<StoreStats> stats();
}
