package dev.idgen.internal.source;

import dev.idgen.Failure;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.StoreStats;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One store's health and statistics. The health follows only from the outcome and the duration of real calls to the store. */
public final class StoreHealth {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    private final SegmentStore store;
    private final TimeSource clock;
    private final long longestTimeBetweenPolls;
    private final Runnable onWrongStore;

    // Guarded by this, which is never held while blocking.
    private @Nullable Failure currentFailure;
    private @Nullable Failure lastFailure;
    private @Nullable Long lastPoll;
    private long reservations;
    private long failures;
    private long rewinds;
    private int slowCalls;

    /** {@code onWrongStore} runs when the store turns out not to be the one that it was taken for. */
    StoreHealth(SegmentStore store, Duration checkInterval, TimeSource clock, Runnable onWrongStore) {
        this.store = store;
        this.clock = clock;
        this.longestTimeBetweenPolls =
                checkInterval.multipliedBy(2).plusSeconds(5).toNanos();
        this.onWrongStore = onWrongStore;
    }

    void onSuccess() {
        if (replaceFailure(null) != null) {
            log.info("The id counters in {} answer again.", store);
        }
    }

    /** Logs an outage once, and not at each retry. */
    void onFailure(Throwable cause) {
        if (is(Kind.UNUSABLE_KEY, cause)) {
            // One key's trouble says nothing about the store.
            startUse();
            return;
        }
        Throwable previous = replaceFailure(new Failure(clock.instant(), cause));
        if (is(Kind.WRONG_STORE, cause) && !is(Kind.WRONG_STORE, previous)) {
            onWrongStore.run();
            log.error(
                    "{} is refused, and any ids held from it are dropped. Those that it gave in this state may have"
                            + " been issued twice.",
                    store,
                    cause);
        } else if (previous == null) {
            log.warn("The id counters in {} failed. Ids in memory are still served, and idgen retries.", store, cause);
        }
    }

    private static boolean is(Kind kind, @Nullable Throwable cause) {
        return cause instanceof StoreSetupException refusal && refusal.kind() == kind;
    }

    private synchronized @Nullable Throwable replaceFailure(@Nullable Failure failure) {
        startUse();
        Failure previous = currentFailure;
        currentFailure = failure;
        if (failure != null) {
            failures++;
            lastFailure = failure;
        }
        return previous == null ? null : previous.cause();
    }

    synchronized void setSlowCalls(int count) {
        slowCalls = count;
    }

    synchronized void onReservation() {
        reservations++;
    }

    void onRewind(String evidence) {
        synchronized (this) {
            rewinds++;
        }
        log.error(
                "The id counters in {} went back: {}. idgen moves them far ahead. If a backup is being restored, start"
                        + " no process until that has ended. One that started between the restore and this line may have"
                        + " repeated ids.",
                store,
                evidence);
    }

    /** From its first call on, a store is unhealthy unless it is polled in time. */
    private synchronized void startUse() {
        lastPoll = lastPoll == null ? clock.nanoTime() : lastPoll;
    }

    /** Starts the time until the next poll anew. */
    synchronized void onPolled() {
        lastPoll = isInUse() ? clock.nanoTime() : null;
    }

    /** False until a call has ended. Until then the store may not be ready: a migration may still be running. */
    public synchronized boolean isInUse() {
        return lastPoll != null;
    }

    public synchronized boolean isHealthy() {
        boolean pollIsOverdue = lastPoll != null && clock.nanoTime() - lastPoll > longestTimeBetweenPolls;
        return currentFailure == null && slowCalls == 0 && !pollIsOverdue;
    }

    public Duration overdue() {
        return store.overdue();
    }

    /** The failure of the latest call, if it failed. */
    public synchronized Optional<Failure> currentFailure() {
        return Optional.ofNullable(currentFailure);
    }

    public Optional<String> timeoutHint() {
        return store.timeoutHint();
    }

    public synchronized StoreStats stats() {
        return new StoreStats(
                store.toString(), isHealthy(), reservations, failures, rewinds, Optional.ofNullable(lastFailure));
    }
}
