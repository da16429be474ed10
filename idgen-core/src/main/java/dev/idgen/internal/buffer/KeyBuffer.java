package dev.idgen.internal.buffer;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.IdTimeoutException;
import dev.idgen.SequenceStats;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.buffer.Refills.RefillState;
import dev.idgen.internal.buffer.Waiters.Waiter;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.source.KeyRange;
import dev.idgen.internal.source.Request;
import dev.idgen.internal.source.Segment;
import dev.idgen.internal.source.SegmentConsumer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Everything behind one key's hot path: its ids in memory, the callers who wait for more, and when to refill.
 *
 * <p>One lock guards all fields, and is never held during I/O. Only the {@link Window} is shared with callers who do
 * not hold it. So every change to the ids goes through {@link #edit}, which closes the window, books what was taken
 * from it and opens a new one afterwards. In between, the code is single-threaded.
 */
public final class KeyBuffer implements SegmentConsumer {
    private static final long SHORT_WINDOW = 64;

    /** Checking for a pause means reading the clock. Above this many ids a second, that would be measurable. */
    private static final double RATE_WITHOUT_CLOCK_CHECK = 1_000_000;

    private final KeyLock lock = new KeyLock();
    private final String key;
    private final BufferContext context;
    private final TimeSource clock;
    private final Consumer<Window> publish;
    private final KeyLimits limits;
    private final SegmentQueue queue;
    private final DemandEstimator demand;
    private final Refills refills;
    private final Waiters waiters = new Waiters();
    private final KeyWaits waits;

    private Window window = Window.NONE;
    private boolean startValueFetched;
    private long issued;
    private long rewinds;
    private long collisions;

    /** {@code publish} hands each new window to the callers. */
    public KeyBuffer(String key, KeySettings settings, BufferContext context, Consumer<Window> publish) {
        this.key = key;
        this.context = context;
        this.clock = context.runtime().clock();
        this.refills = new Refills(clock);
        this.waits = new KeyWaits(settings.timeout(), context);
        this.publish = publish;
        this.limits = new KeyLimits(key, settings);
        this.queue = new SegmentQueue(settings.startAbove());
        this.demand = new DemandEstimator(settings.runway(), clock.nanoTime());
    }

    public String key() {
        return key;
    }

    /** Fills and returns {@code ids}, after waiting for a refill if need be. */
    public long[] take(long[] ids) {
        Waiter waiter = new Waiter(ids);
        // Whoever held the lock before may have opened a new window.
        if (!lock.compute(() -> window.tryFill(ids) || serveOrEnqueue(waiter))) {
            await(waiter);
        }
        return ids;
    }

    private boolean serveOrEnqueue(Waiter waiter) {
        edit(() -> waiters.add(waiter));
        return waiter.isServed();
    }

    private void await(Waiter waiter) {
        try {
            waits.awaitIds(waiter.result, key, () -> lock.compute(refills::currentFailure));
        } catch (IdGenException e) {
            lock.run(() -> giveUpUnlessServed(waiter, e));
        } finally {
            lock.run(() -> waiters.remove(waiter));
        }
    }

    /** The ids may have come at the last moment, and would be lost if the call failed now. */
    private void giveUpUnlessServed(Waiter waiter, IdGenException failure) {
        if (waiter.isServed()) {
            return;
        }
        waiters.remove(waiter);
        if (failure instanceof IdTimeoutException) {
            waits.countTimeout();
            refills.onCallerGaveUp();
        }
        throw failure;
    }

    public void startAbove(long value) {
        lock.run(() -> {
            limits.requireInRange(value);
            dropUpTo(value);
        });
    }

    /** Whether the ids already start above some value, whatever the store says. */
    public boolean startsAboveZero() {
        return lock.compute(() -> queue.top() > 0);
    }

    public KeyRange range() {
        return lock.compute(limits::range);
    }

    public boolean holds(long id) {
        return lock.compute(() -> queue.indexOf(id) >= window.used());
    }

    /**
     * Keeps the id from being handed out here. Returns false, and does nothing, if the key could give the id and the
     * counter, as this process last saw it, has not reached it.
     */
    public boolean tryExclude(long id) {
        return lock.compute(() -> {
            if (id > limits.highestReserved()) {
                return limits.isOutOfRange(id);
            }
            if (holds(id)) {
                dropUpTo(id);
            } else {
                // A segment on its way, or a later one from a stripe that lags, could still contain the id.
                queue.raiseTop(id);
            }
            return true;
        });
    }

    public void changeRange(UnaryOperator<KeyRange> change) {
        lock.run(() -> {
            KeyRange next = change.apply(limits.range());
            if (!next.equals(limits.range())) {
                edit(() -> {
                    if (isExhausted() && next.maxValue() > limits.maxValue()) {
                        refills.end(RefillState.IDLE);
                    }
                    limits.setRange(next);
                    queue.removeAbove(limits.maxValue());
                });
            }
        });
    }

    public KeyWaits waits() {
        return waits;
    }

    public void countCollision() {
        lock.run(() -> collisions++);
    }

    /** Drops the ids and the refill under way. The callers who wait fail if the allocator has closed. */
    public void suspend() {
        edit(() -> {
            queue.clear();
            if (refills.isUnderWay()) {
                // Not IDLE: the key is in use, so it refills as soon as the allocator resumes.
                refills.end(RefillState.STOCKED);
            }
            if (context.runtime().state() == AllocatorRuntime.State.CLOSED) {
                waiters.failAll(new IdGenException("The IdAllocator is closed."));
            }
        });
    }

    /** The timer's call. It keeps the key's decisions current while no caller leaves the hot path. */
    public void onTick() {
        lock.run(() -> {
            updateDemand();
            if (refills.isUnderWay()
                    && refills.nanosSinceLastNews()
                            > 2 * context.runtime().callTimeout().toNanos()) {
                // The refill's result has been lost, as happens when the heap is full. Ask again, as after a refusal.
                refills.end(RefillState.REFUSED);
            }
            if (refills.state() == RefillState.REFUSED) {
                startRefill();
            }
            if (window.hasWithoutClockCheck(0) && demand.idsPerSecond() < RATE_WITHOUT_CLOCK_CHECK) {
                // Reopens the window, so that callers check for pauses again.
                edit(() -> {});
            }
            refillIfDue();
        });
    }

    @Override
    public Request request() {
        return lock.compute(() -> {
            long held = updateDemand();
            long wanted =
                    demand.refillTarget(limits.remaining(queue.top()), limits.step(queue.top())) + waiters.ids() - held;
            return new Request(
                    key,
                    // A refill that was cancelled just now would replace the ids that were dropped, only to waste them.
                    refills.isUnderWay() ? wanted : 0,
                    waiters.idsWithin(held + limits.maxValue() - queue.top()) - held,
                    limits.configuredStep(queue.top()),
                    queue.top(),
                    limits.range());
        });
    }

    @Override
    public void onCounterRead(Counter counter, boolean afterRewind) {
        lock.run(() -> {
            limits.onCounterRead(counter);
            rewinds += afterRewind ? 1 : 0;
            dropUpTo(counter.floor());
        });
    }

    @Override
    public void onCeilingRead(Ceiling read) {
        lock.run(() -> limits.onCeilingRead(read));
    }

    private void dropUpTo(long value) {
        if (queue.hasIdsUpTo(value)) {
            edit(() -> queue.removeUpTo(value));
        } else {
            // No id goes, so the window stays open. The value still bars a segment that is on its way.
            queue.raiseTop(value);
        }
    }

    @Override
    public void discardIds() {
        edit(() -> {
            queue.clear();
            if (waiters.ids() == 0) {
                refills.end(RefillState.IDLE);
            }
        });
    }

    /** Adds a segment that the store has confirmed. */
    public void onReservation(Segment segment) {
        edit(() -> {
            refills.onSucceeded();
            waits.onReservation();
            queue.add(segment, limits.maxValue());
        });
    }

    private void refillIfDue() {
        boolean mayStart = switch (refills.state()) {
            case STOCKED -> true;
            case IDLE, REFUSED -> waiters.ids() > 0;
            case REFILLING, FAILING, EXHAUSTED -> false;
        };
        if (mayStart && !isExhausted() && updateDemand() < refillThreshold()) {
            startRefill();
        }
    }

    private void startRefill() {
        if (!context.runtime().isRunning()) {
            return;
        }
        Consumer<Throwable> onFailure = cause -> lock.run(() -> refills.onAttemptFailed(cause));
        StartValueFetcher startValues = context.startValues();
        if (startValues != null && !startValueFetched) {
            follow(startValues.fetch(key, onFailure), start -> {
                startValueFetched = true;
                dropUpTo(start);
                startRefill();
            });
            return;
        }
        long maxValue = limits.maxValue();
        follow(
                context.source().reserve(this, onFailure),
                segment -> segment.ifPresentOrElse(
                        this::onReservation,
                        // A wider column may have come meanwhile.
                        () -> edit(() -> refills.end(
                                limits.maxValue() > maxValue ? RefillState.STOCKED : RefillState.EXHAUSTED))));
    }

    /** Makes {@code step} the refill under way, and passes on its result unless it has been cancelled by then. */
    private <T> void follow(CompletableFuture<T> step, Consumer<T> onResult) {
        refills.onStarted(step);
        var unused = step.whenComplete((result, failure) -> lock.run(() -> {
            if (refills.isCurrent(step) && failure == null) {
                onResult.accept(result);
            } else if (refills.isCurrent(step) && failure instanceof StoreSetupException refusal) {
                edit(() -> {
                    refills.onRefused(refusal);
                    waiters.failAll(refusal);
                });
            }
        }));
    }

    public SequenceStats stats() {
        return lock.compute(() -> {
            long held = updateDemand();
            return new KeyStats(
                    key,
                    issued + queue.size() - held,
                    held,
                    held == 0 ? 0 : held / demand.idsPerSecond(),
                    limits.highestReserved(),
                    limits.range().endAbove(limits.highestReserved() - 1),
                    limits.holeUsed(),
                    refills.successes(),
                    refills.timeSpent(),
                    refills.failures(),
                    waits.count(),
                    waits.time(),
                    waits.timeouts(),
                    rewinds,
                    collisions,
                    refills.state() == RefillState.FAILING || refills.state() == RefillState.REFUSED,
                    isExhausted(),
                    refills.lastFailure());
        });
    }

    private void edit(Runnable change) {
        lock.run(() -> {
            long used = window.close();
            queue.removeFirst(used);
            // Only now, because the removal can fail when the heap is full. The next edit then books this window again.
            window = Window.NONE;
            issued += used;

            change.run();

            issued += waiters.serveFrom(queue);
            waiters.failAbove(
                    room(), need -> limits.exhausted("give " + (need == 1 ? "another id" : need + " more ids")));
            updateDemand();
            window = queue.front(windowSize(), demand.idsPerSecond() >= RATE_WITHOUT_CLOCK_CHECK);
            publish.accept(window);
            // This comes last, because a refill that ends at once makes an edit of its own.
            refillIfDue();
        });
    }

    /** The most ids that callers can still get. */
    private long room() {
        return queue.size() + (isExhausted() ? 0 : limits.maxValue() - queue.top());
    }

    /** The window ends where a refill is due. In a young process it ends earlier, since the demand is not known yet. */
    private long windowSize() {
        long spare = queue.size() - refillThreshold();
        return spare < 0 ? Long.MAX_VALUE : Math.min(spare, Math.max(SHORT_WINDOW, issued / 4));
    }

    /** Tells the estimator how many ids have been issued, and returns how many are held. */
    private long updateDemand() {
        long used = window.used();
        demand.update(issued + used, clock.nanoTime());
        return queue.size() - used;
    }

    private long refillThreshold() {
        return demand.refillThreshold(limits.remaining(queue.top()), limits.step(queue.top())) + waiters.ids();
    }

    private boolean isExhausted() {
        return refills.state() == RefillState.EXHAUSTED || queue.top() >= limits.maxValue();
    }
}
