package dev.idgen.internal.source;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.rewind.IfMissing;
import dev.idgen.internal.rewind.RewindDetector;
import dev.idgen.internal.rewind.Sweeper;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One store as a source of segments. It puts the blocking work of the other classes here on the store's executor. */
public final class StoreSource implements SegmentSource {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    private static final Duration LAST_POLL_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration LAST_REPAIRS_TIMEOUT = Duration.ofSeconds(20);

    private final SegmentStore store;
    private final SourceContext context;
    private final AllocatorRuntime runtime;
    private final Placement placement;
    private final RewindDetector detector;
    private final Reserver reserver;
    private final StorePoller poller;
    private final Sweeper witnesses;
    private final Sweeper copies;
    private final StoreHealth health;
    private final StoreExecutor executor;
    private final SharedReads reads;

    /** Repairs and clean-up that a poll has found. Each is a call of its own, so reservations get turns in between. */
    private final Queue<Runnable> followUps = new ConcurrentLinkedQueue<>();

    private volatile CompletableFuture<Void> lastPoll = completedFuture(null);

    public StoreSource(SegmentStore store, SourceContext context) {
        this.store = store;
        this.context = context;
        this.runtime = context.runtime();
        this.placement = new Placement(store, context.setSize());
        this.health = new StoreHealth(store, context.checkInterval(), runtime.clock(), this::discardAllIds);
        this.detector =
                new RewindDetector(store, runtime.clock(), context.checkInterval(), context::node, health::onRewind);
        this.reserver = new Reserver(store, placement, detector, health, runtime.clock());
        this.poller = new StorePoller(store, placement, detector, reserver, context);
        this.witnesses = Sweeper.ofWitnesses(store, runtime.clock());
        this.copies = Sweeper.ofCopies(store, runtime.clock());
        this.executor = new StoreExecutor(store, health, runtime);
        this.reads = new SharedReads(store, executor);
    }

    private void discardAllIds() {
        poller.discardAllIds();
    }

    @Override
    public CompletableFuture<Optional<Segment>> reserve(SegmentConsumer key, Consumer<Throwable> onFailure) {
        return runUntilAnswered(() -> reserver.reserve(key), onFailure);
    }

    @Override
    public CompletableFuture<Boolean> raiseFloor(SegmentConsumer key, long floor, Consumer<Throwable> onFailure) {
        return runUntilAnswered(
                () -> {
                    reserver.raiseFloor(key, floor, IfMissing.CREATE);
                    return placement.read().stride() == context.listedStores();
                },
                onFailure);
    }

    /**
     * Raises the floor with no caller waiting. The first attempt is made even while the allocator closes. Others follow
     * also after a refusal, since a new stripe refuses until its scale-out has reached it.
     */
    public void raiseFloorInBackground(SegmentConsumer key, long floor) {
        Callable<Object> raise = Executors.callable(() -> reserver.raiseFloor(key, floor, IfMissing.LEAVE));
        var unused = executor.run(raise).whenComplete((none, failure) -> {
            if (failure != null) {
                Retry.untilDone(runtime, () -> executor.runUnlessStopped(raise));
            }
        });
    }

    @Override
    public CompletableFuture<Optional<Counter>> read(String name, Consumer<Throwable> onFailure) {
        return Retry.untilAnswered(runtime, () -> reads.read(name), onFailure);
    }

    private <T> CompletableFuture<T> runUntilAnswered(Callable<T> call, Consumer<Throwable> onFailure) {
        return Retry.untilAnswered(runtime, () -> executor.runUnlessStopped(call), onFailure);
    }

    @Override
    public CompletableFuture<Void> poll() {
        // A poll whose end was never reported, as when the heap was full, must not block all later ones.
        if (lastPoll.isDone() || executor.isIdle()) {
            lastPoll = executor.runFirst(this::pollWithRetry)
                    .thenAccept(this::followUp)
                    .exceptionally(reportedToHealth -> null);
        }
        return health.currentFailure().isEmpty() ? lastPoll : completedFuture(null);
    }

    /**
     * After a database's restart, the first call finds its connection dead and the next opens a new one. Waiting for the
     * next interval would delay the news of a restore or a raised floor. A store that keeps failing gets one attempt.
     */
    private List<String> pollWithRetry() {
        try {
            return poller.poll();
        } catch (RuntimeException e) {
            if (e instanceof StoreSetupException
                    || health.currentFailure().isPresent()
                    || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            log.debug("A poll of {} failed, and is tried again at once.", store, e);
            return poller.poll();
        }
    }

    private void followUp(List<String> suspects) {
        health.onPolled();
        if (followUps.isEmpty()) {
            suspects.forEach(key -> followUps.add(() -> poller.repair(key)));
            if (detector.hasChecked()) {
                sweepIfDue(witnesses);
            }
            if (detector.hasEverLeapt()) {
                sweepIfDue(copies);
            }
        }
        runNextFollowUp();
    }

    private void sweepIfDue(Sweeper sweeper) {
        if (sweeper.isDue()) {
            followUps.add(() -> followUps.addAll(sweeper.scanNextPage()));
        }
    }

    /** Goes on until none is left or one fails. The next poll starts again. */
    private void runNextFollowUp() {
        Runnable next = runtime.isRunning() ? followUps.poll() : null;
        if (next != null) {
            var unused = executor.run(Executors.callable(next)).thenRun(this::runNextFollowUp);
        }
    }

    @Override
    public CompletableFuture<Void> suspend() {
        if (!detector.hasChecked()) {
            return completedFuture(null);
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        AtomicBoolean repairing = new AtomicBoolean();
        Future<?> timeout = runtime.schedule(() -> done.complete(null), LAST_POLL_TIMEOUT);
        var unused = executor.run(Executors.callable(() -> {
                    // A rewind that only this process can see must not go unrepaired when the process stops.
                    List<String> suspects = pollWithRetry();
                    if (!suspects.isEmpty() && timeout.cancel(false)) {
                        repairing.set(true);
                        var unusedTimeout = runtime.schedule(() -> done.complete(null), LAST_REPAIRS_TIMEOUT);
                    }
                    suspects.forEach(key -> poller.repair(key));
                    repairing.set(false);
                    detector.removeWitness();
                    // Short jobs may be the only nodes, and end before their first poll.
                    if (detector.hasEverLeapt() && copies.isDue()) {
                        copies.scanNextPage().forEach(Runnable::run);
                    }
                }))
                .whenComplete((result, failure) -> done.complete(null));
        return done.thenRun(() -> {
            if (repairing.get() || detector.hasUnrecordedRewind()) {
                poller.logUnrepaired();
            }
        });
    }

    @Override
    public void resume() {
        detector.useNewWitness();
        // The polls that were left out during the suspension say nothing about the store.
        health.onPolled();
    }

    @Override
    public List<StoreHealth> health() {
        return List.of(health);
    }
}
