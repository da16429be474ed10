package dev.idgen;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads that talk to one store, and its health. Calls run one at a time, so a healthy store sees one
 * connection; each overdue call adds a thread, up to a limit. A stripe has its own lane, so it can only hang its own.
 */
final class Lane {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);
    private static final int MOST_THREADS = 4;
    private static final Duration INTERRUPT_AFTER = Duration.ofSeconds(30);

    private final SegmentStore store;
    private final Ledger ledger;
    private final Lanes lanes;
    private final ThreadPoolExecutor workers;

    // Guarded by this, which is never held while blocking.
    private final Set<Call<?>> running = new HashSet<>();
    private final Set<Call<?>> overdue = new HashSet<>();
    private final Set<Supply> supplied = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean failing;
    private long failures;
    private @Nullable Failure lastFailure;

    Lane(SegmentStore store, Ledger ledger, Lanes lanes, ThreadFactory threads) {
        this.store = store;
        this.ledger = ledger;
        this.lanes = lanes;
        this.workers = new ThreadPoolExecutor(
                1, 1, 1, MINUTES, new LinkedBlockingQueue<>(), threads, new ThreadPoolExecutor.DiscardPolicy());
    }

    SegmentStore store() {
        return store;
    }

    Ledger ledger() {
        return ledger;
    }

    ExecutorService workers() {
        return workers;
    }

    /** {@code whenDone} never runs on the calling thread. */
    <T> Call<T> submit(Callable<T> work, Consumer<Call<T>> whenDone) {
        Call<T> call = new Call<>(work, done -> {
            done.handle(result -> succeeded(), this::failed);
            whenDone.accept(done);
        });
        workers.execute(() -> runWatched(call));
        return call;
    }

    private void runWatched(Call<?> call) {
        started(call);
        Future<?> late = lanes.schedule(() -> becameOverdue(call), lanes.patience());
        Future<?> lost = lanes.schedule(call::giveUp, INTERRUPT_AFTER);
        try {
            call.run();
        } finally {
            late.cancel(false);
            lost.cancel(false);
            ended(call);
        }
        if (!lanes.isRunning()) {
            // The call may have opened a connection after the allocator closed the others.
            store.disconnect();
        }
    }

    private synchronized void started(Call<?> call) {
        running.add(call);
    }

    private synchronized void becameOverdue(Call<?> call) {
        if (running.contains(call) && overdue.add(call)) {
            workers.setMaximumPoolSize(threadsNeeded());
            workers.setCorePoolSize(threadsNeeded());
        }
    }

    private synchronized void ended(Call<?> call) {
        running.remove(call);
        if (overdue.remove(call)) {
            workers.setCorePoolSize(threadsNeeded());
            workers.setMaximumPoolSize(threadsNeeded());
        }
    }

    private int threadsNeeded() {
        return Math.min(MOST_THREADS, 1 + overdue.size());
    }

    private void succeeded() {
        if (setFailure(null)) {
            log.info("The id counters in {} answer again.", store);
        }
    }

    private void failed(Throwable cause) {
        boolean news = setFailure(cause);
        List<Supply> misled =
                cause instanceof StoreSetupException refusal && refusal.kind() == StoreSetupException.Kind.WRONG_STORE
                        ? takeSupplied()
                        : List.of();
        if (!misled.isEmpty()) {
            misled.forEach(Supply::dropHeld);
            log.error(
                    "{} is refused, and the ids held from it are dropped. Any that it gave in this state may have been"
                            + " issued twice.",
                    store,
                    cause);
        } else if (news) {
            log.warn("The id counters in {} failed. Ids in memory are still served, and idgen retries.", store, cause);
        }
    }

    /** Notes that the key holds ids from this store, in case it turns out to be the wrong one. */
    synchronized void hasSupplied(Supply supply) {
        supplied.add(supply);
    }

    private synchronized List<Supply> takeSupplied() {
        List<Supply> taken = List.copyOf(supplied);
        supplied.clear();
        return taken;
    }

    /** Returns whether the health changed, so that an outage is logged once and not at each retry. */
    private synchronized boolean setFailure(@Nullable Throwable cause) {
        boolean wasFailing = failing;
        failing = cause != null;
        if (cause != null) {
            failures++;
            lastFailure = new Failure(Instant.now(), cause);
        }
        return failing != wasFailing;
    }

    synchronized boolean isHealthy() {
        return !failing && overdue.isEmpty();
    }

    /** The failure of the latest call, if it failed. */
    synchronized Optional<Failure> currentFailure() {
        return Optional.ofNullable(failing ? lastFailure : null);
    }

    synchronized Instant lastTrouble() {
        return !overdue.isEmpty() || lastFailure == null ? Instant.MAX : lastFailure.at();
    }

    synchronized StoreStats stats() {
        return new StoreStats(
                store.toString(),
                isHealthy(),
                ledger.reservations(),
                failures,
                ledger.rewinds(),
                Optional.ofNullable(lastFailure));
    }
}
