package dev.idgen;

import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything behind one key's hot path: its ids in memory, the callers who wait for more, and when to refill.
 *
 * <p>One lock guards the fields here and in the key's {@link Refill}, and is never held during I/O. Only the window is
 * shared with callers who do not hold it. So every change goes through {@link #edit}, which closes the window, books
 * what was taken from it and opens a new one afterwards; in between, the code is single-threaded.
 */
final class Supply {
    private static final long SHORT_WINDOW = 64;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final String key;
    private final KeyOptions options;
    private final Lanes lanes;
    private final Consumer<Window> publish;
    private final Stock stock;
    private final Demand demand;
    private final Refill refill;
    private final Waiters waiters = new Waiters();

    private Window window = Window.NONE;
    private boolean inUse;
    private boolean released;
    private long issued;
    private long highestReserved;
    private long waits;
    private long waitNanos;
    private long timeouts;
    private long rewinds;
    private @Nullable Long firstWait;

    Supply(String key, KeyOptions options, Lanes lanes, Consumer<Window> publish) {
        this.key = key;
        this.options = options;
        this.lanes = lanes;
        this.publish = publish;
        this.stock = new Stock(options.startAbove, options.maxValue);
        this.demand = new Demand(options.step, options.runway, System.nanoTime());
        this.refill = new Refill(this, lanes);
    }

    String key() {
        return key;
    }

    /** Fills and returns {@code ids}, after waiting for a refill if need be. */
    long[] take(long[] ids) {
        lock.lock();
        try {
            // Whoever held the lock before may have opened a new window.
            if (!window.tryFill(ids)) {
                inUse = true;
                Waiters.Waiter waiter = waiters.add(ids);
                edit(() -> {});
                if (!waiter.isServed()) {
                    await(waiter);
                }
            }
            return ids;
        } finally {
            lock.unlock();
        }
    }

    private void await(Waiters.Waiter waiter) {
        long start = System.nanoTime();
        waits++;
        try {
            for (long left = patienceNanos(); !waiter.isServed(); left = changed.awaitNanos(left)) {
                lanes.requireOpen();
                waiter.throwIfRefused();
                if (isExhausted() || waiter.need() - stock.size() > remaining()) {
                    throw new IdExhaustedException(key, stock.maxValue(), "give " + waiter.describeNeed());
                }
                if (left <= 0) {
                    timeouts++;
                    throw refill.timedOut(System.nanoTime() - start);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            if (!waiter.isServed()) {
                throw new IdGenException("Interrupted while waiting for an id of \"" + key + "\".", e);
            }
        } finally {
            waiters.remove(waiter);
            waitNanos += System.nanoTime() - start;
        }
    }

    /** How long a caller may wait from now. The first reservation's longer time is granted once, not to each call. */
    long patienceNanos() {
        return computeLocked(() -> {
            long now = System.nanoTime();
            long since = firstWait == null ? now : firstWait;
            firstWait = since;
            long leftOfFirst = refill.hasSucceeded() ? 0 : lanes.firstTimeout().toNanos() - (now - since);
            return Math.max(options.timeout.toNanos(), leftOfFirst);
        });
    }

    void requireInRange(long value) {
        long maxValue = computeLocked(stock::maxValue);
        if (value > maxValue) {
            throw new IdExhaustedException(key, maxValue, "continue above " + value);
        }
    }

    void dropUpTo(long value) {
        edit(() -> stock.removeUpTo(value));
    }

    void dropAbove(long value) {
        edit(() -> stock.removeAbove(value));
    }

    /** Also gives up on what is in flight, and wakes the callers so that they see the allocator's new state. */
    void dropAll() {
        edit(() -> {
            refill.abandon();
            stock.clear();
        });
    }

    /** Reserves no more until the next caller comes. */
    void dropHeld() {
        edit(() -> {
            inUse = waiters.ids() > 0;
            stock.clear();
        });
    }

    void release() {
        runLocked(() -> released = true);
        dropHeld();
    }

    /** What to ask of the store now. Its {@code wanted} is 0 if no refill is due. */
    Request request() {
        return computeLocked(() -> {
            long held = observe();
            long wanted = isLow(held) ? Math.max(1, demand.full(remaining()) + waiters.ids() - held) : 0;
            return new Request(key, wanted, options.step, stock.top(), stock.maxValue());
        });
    }

    /** Takes in what a store has said of this key. */
    void accept(Ledger.Reply reply) {
        edit(() -> {
            note(reply.counter());
            rewinds += reply.afterRewind() ? 1 : 0;
            stock.removeUpTo(reply.counter().floor());
            Segment segment = reply.segment();
            // A late reply may find that another has filled the stock.
            if (segment != null && isLow(observe())) {
                stock.add(segment);
            }
        });
    }

    /** Takes in the timer's reading of the counter, which seldom needs a new window. */
    void see(Counter counter) {
        runLocked(() -> {
            note(counter);
            if (stock.hasIdsUpTo(counter.floor())) {
                dropUpTo(counter.floor());
            }
        });
    }

    private void note(Counter counter) {
        highestReserved = Math.max(highestReserved, counter.top());
        demand.useStep(Request.stepOn(counter, options.step));
    }

    void refuseWaiters(StoreSetupException refusal) {
        runLocked(() -> {
            waiters.refuseAll(refusal);
            changed.signalAll();
        });
    }

    /** The timer's call: keeps the measure of demand current while no caller leaves the hot path. */
    void review() {
        runLocked(() -> refillIfLow(observe()));
    }

    SequenceStats stats() {
        return computeLocked(() -> {
            long held = observe();
            return new SequenceStats(
                    key,
                    issued + stock.size() - held,
                    held,
                    demand.secondsCoveredBy(held),
                    highestReserved,
                    stock.maxValue(),
                    refill.successes(),
                    refill.timeSpent(),
                    refill.failures(),
                    waits,
                    Duration.ofNanos(waitNanos),
                    timeouts,
                    rewinds,
                    refill.isFailing(),
                    isExhausted(),
                    refill.lastFailure());
        });
    }

    private void edit(Runnable change) {
        lock.lock();
        try {
            long used = window.close();
            window = Window.NONE;
            stock.removeFirst(used);
            issued += used;
            change.run();
            issued += waiters.serveFrom(stock);
            refillIfLow(observe());
            window = stock.front(windowSize());
            publish.accept(window);
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** The window ends where a refill is due, or earlier in a young process, whose measure of demand moves fast. */
    private long windowSize() {
        long spare = stock.size() - demand.low(remaining()) - waiters.ids();
        return spare < 0 ? Long.MAX_VALUE : Math.min(spare, Math.max(SHORT_WINDOW, issued / 4));
    }

    /** Brings the measure of demand up to date, and returns the ids held. */
    private long observe() {
        long used = window.used();
        demand.observe(issued + used, System.nanoTime());
        return stock.size() - used;
    }

    private void refillIfLow(long held) {
        if (isLow(held)) {
            refill.start();
        }
    }

    private boolean isLow(long held) {
        boolean wanted = released ? waiters.ids() > 0 : inUse;
        return wanted && !isExhausted() && held < demand.low(remaining()) + waiters.ids();
    }

    private boolean isExhausted() {
        return refill.isExhausted() || remaining() <= 0;
    }

    private long remaining() {
        return stock.maxValue() - stock.top();
    }

    void runLocked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private <T> T computeLocked(Supplier<T> query) {
        lock.lock();
        try {
            return query.get();
        } finally {
            lock.unlock();
        }
    }
}
