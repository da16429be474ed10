package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads one row for all the callers who ask for it at once, as they do at a cold start. They share only a reading that
 * has not begun, so each still sees every change made before its call.
 */
final class SharedReads {
    private final SegmentStore store;
    private final StoreExecutor executor;
    private final Map<String, CompletableFuture<Optional<Counter>>> notBegun = new ConcurrentHashMap<>();

    SharedReads(SegmentStore store, StoreExecutor executor) {
        this.store = store;
        this.executor = executor;
    }

    /** Empty if the row is missing or unused. Each caller gets a future of its own, which it may cancel. */
    CompletableFuture<Optional<Counter>> read(String name) {
        return notBegun.compute(name, (same, queued) -> queued == null || queued.isDone() ? enqueue(name) : queued)
                .copy();
    }

    private CompletableFuture<Optional<Counter>> enqueue(String name) {
        return executor.runUnlessStopped(() -> {
            notBegun.remove(name);
            return Optional.ofNullable(store.read(Set.of(name)).get(name)).filter(row -> row.top() > 0);
        });
    }
}
