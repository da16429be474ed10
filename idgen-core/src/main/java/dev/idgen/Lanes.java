package dev.idgen;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an allocator's keys share: a {@link Lane} for each stripe, one timer, and whether the allocator runs. */
final class Lanes {
    private static final Duration LONGEST_PATIENCE = Duration.ofMillis(500);

    enum Phase {
        RUNNING,
        SUSPENDED,
        CLOSED
    }

    private final Threads threads = new Threads();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, threads.named("idgen-timer"), new ThreadPoolExecutor.DiscardPolicy());
    private final List<Lane> all;
    private final Duration firstTimeout;
    private final Duration patience;
    private final int preferred;
    private volatile Phase phase = Phase.RUNNING;

    Lanes(List<SegmentStore> stripes, Duration timeout, Duration firstTimeout) {
        this.firstTimeout = firstTimeout;
        this.patience = Collections.min(List.of(LONGEST_PATIENCE, timeout.dividedBy(4)));
        timer.setRemoveOnCancelPolicy(true);
        AtomicInteger widestStride = new AtomicInteger(1);
        List<Lane> lanes = new ArrayList<>();
        for (SegmentStore stripe : stripes) {
            Ledger ledger = new Ledger(stripe, new Placement(stripe, widestStride));
            lanes.add(new Lane(stripe, ledger, this, threads.named("idgen-store-" + lanes.size())));
        }
        this.all = List.copyOf(lanes);
        this.preferred = ThreadLocalRandom.current().nextInt(all.size());
    }

    List<Lane> all() {
        return all;
    }

    /** The first healthy one from this process's own favourite on; else the one whose trouble is oldest. */
    Optional<Lane> choose(Predicate<Lane> eligible) {
        List<Lane> candidates = new ArrayList<>(all);
        Collections.rotate(candidates, -preferred);
        candidates.removeIf(eligible.negate());
        return candidates.stream()
                .filter(Lane::isHealthy)
                .findFirst()
                .or(() -> candidates.stream().min(Comparator.comparing(Lane::lastTrouble)));
    }

    /** How long a call may take before it counts as overdue. */
    Duration patience() {
        return patience;
    }

    Duration firstTimeout() {
        return firstTimeout;
    }

    Future<?> schedule(Runnable task, Duration delay) {
        return timer.schedule(task, delay.toNanos(), NANOSECONDS);
    }

    Phase phase() {
        return phase;
    }

    void enter(Phase next) {
        phase = next;
    }

    boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    void requireOpen() {
        if (phase == Phase.CLOSED) {
            throw new IdGenException("The IdAllocator is closed.");
        }
    }

    /** @param ownFailure the failure of the caller's own request, if it has had one */
    IdTimeoutException timedOut(String what, long waitedNanos, @Nullable Throwable ownFailure) {
        Throwable cause = Optional.ofNullable(ownFailure)
                .or(() -> all.stream()
                        .flatMap(lane -> lane.currentFailure().stream())
                        .max(Comparator.comparing(Failure::at))
                        .map(Failure::cause))
                .orElse(null);
        String state = phase == Phase.SUSPENDED
                ? "the allocator is suspended."
                : cause == null
                        ? "the store has not answered. Check that it is up and that no transaction locks the counter."
                        : "the store's last failure was [" + describe(cause) + "].";
        String hints = all.stream()
                .flatMap(lane -> lane.store().timeoutHint().stream())
                .distinct()
                .map(hint -> " " + hint)
                .collect(Collectors.joining());
        return new IdTimeoutException(
                String.format(Locale.ROOT, "%s after %.1f s: %s%s", what, waitedNanos / 1e9, state, hints), cause);
    }

    private static String describe(Throwable cause) {
        return cause instanceof IdGenException ? String.valueOf(cause.getMessage()) : cause.toString();
    }

    /** Interrupts only what outlasts {@code grace}, because an interrupt can close an embedded database's file. */
    void stopThreads(Duration grace) {
        timer.shutdownNow();
        all.stream().map(Lane::workers).forEach(ExecutorService::shutdown);
        threads.awaitEnd(grace);
        all.stream().map(Lane::workers).forEach(ExecutorService::shutdownNow);
        threads.awaitEnd(patience);
    }
}
