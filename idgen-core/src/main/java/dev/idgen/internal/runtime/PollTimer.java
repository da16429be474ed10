package dev.idgen.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.idgen.IdAllocator;
import dev.idgen.internal.runtime.AllocatorRuntime.State;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a poll once in each check interval, and tells callers when the process has missed one. That happens when it
 * was paused, for instance by a debugger or a suspended VM. Another node may have raised a floor meanwhile, so callers
 * then let the poll go first.
 *
 * <p>The timer has a thread of its own, because a scheduled executor loses its task when the heap is full at the wrong
 * moment.
 */
public final class PollTimer {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    /** How late the timer may be before that counts as a pause, and how long callers then wait for the store. */
    private static final long TOLERANCE_MILLIS = 500;

    private static final long PAUSE_AFTER_FAILURE_NANOS = MILLISECONDS.toNanos(100);

    private final AllocatorRuntime runtime;
    private final Duration interval;
    private final TimeSource clock;
    private final Supplier<CompletableFuture<?>> poll;
    private final Thread thread;
    private final AtomicBoolean started = new AtomicBoolean();

    /** In epoch milliseconds. {@code nanoTime} would not do, since it stands still while a machine sleeps. */
    private volatile long lateAfter = Long.MAX_VALUE;

    /**
     * Does not start the thread yet.
     *
     * @param poll starts a poll, or returns the one that is under way
     */
    public PollTimer(AllocatorRuntime runtime, Duration interval, Supplier<CompletableFuture<?>> poll) {
        this.runtime = runtime;
        this.interval = interval;
        this.clock = runtime.clock();
        this.poll = poll;
        this.thread = runtime.threadsNamed("idgen-timer").newThread(this::run);
    }

    /** Does nothing after the first call. */
    public void start() {
        if (started.compareAndSet(false, true)) {
            expectNextTick();
            thread.start();
        }
    }

    /** Lets the thread see that the allocator has closed. */
    public void wakeUp() {
        LockSupport.unpark(thread);
    }

    public boolean isLate() {
        return clock.epochMillis() > lateAfter;
    }

    /** Returns at once unless the timer is late. Then it waits for the missed poll, for a second at most. */
    public void awaitMissedPoll() {
        if (!isLate()) {
            return;
        }
        long deadline = clock.nanoTime() + MILLISECONDS.toNanos(2 * TOLERANCE_MILLIS);
        while (isLate() && runtime.isRunning() && !Thread.currentThread().isInterrupted()) {
            if (clock.nanoTime() - deadline > 0) {
                // The timer is not coming, and later callers should not wait for it again.
                expectNextTick();
                return;
            }
            wakeUp();
            LockSupport.parkNanos(MILLISECONDS.toNanos(1));
        }
    }

    private void run() {
        Throwable failure = null;
        long lastTick = clock.nanoTime();
        while (runtime.state() != State.CLOSED) {
            try {
                long left = interval.toNanos() - (clock.nanoTime() - lastTick);
                if (left > 0 && !isLate()) {
                    // An interrupt means nothing here, but would make every park return at once.
                    var unused = Thread.interrupted();
                    LockSupport.parkNanos(left);
                    continue;
                }
                lastTick = clock.nanoTime();
                tick();
                if (failure != null) {
                    log.warn("idgen's timer failed, and now runs again.", failure);
                    failure = null;
                }
            } catch (Throwable e) {
                // Logged after the next tick that works: the heap may be full now, and logging would throw again.
                failure = e;
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE_NANOS);
            }
        }
    }

    private void tick() throws InterruptedException {
        if (!isLate()) {
            expectNextTick();
            var unused = poll.get();
            return;
        }
        try {
            // The first poll may be one that read the store before the pause.
            poll.get().thenCompose(first -> poll.get()).get(TOLERANCE_MILLIS, MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            log.debug("The store did not answer after a pause, so the ids in memory are served unchecked.", e);
        }
        expectNextTick();
    }

    private void expectNextTick() {
        lateAfter = clock.epochMillis() + interval.toMillis() + TOLERANCE_MILLIS;
    }
}
