package dev.idgen;

import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The system's time, plus the time that a test has skipped. Threads that are parked do not wake up any earlier. */
public class MovableClock implements TimeSource {
    private record Timer(long due, ScheduledExecutorService scheduler, Runnable task, Future<?> future) {}

    private final AtomicLong skippedNanos = new AtomicLong();
    private final Queue<Timer> timers = new ConcurrentLinkedQueue<>();

    /** Leaves the timers alone, so a test can skip days without timing out a call that is under way. */
    public void advance(Duration time) {
        skippedNanos.addAndGet(time.toNanos());
    }

    /** Also runs the retries and timeouts that are due by then. */
    public void advanceWithTimers(Duration time) {
        advance(time);
        for (Timer timer : List.copyOf(timers)) {
            if (nanoTime() - timer.due >= 0 && timer.future.cancel(false)) {
                timer.scheduler.execute(timer.task);
            }
        }
    }

    @Override
    public ScheduledFuture<?> schedule(ScheduledExecutorService scheduler, Runnable task, Duration delay) {
        // A task that has just started can still be cancelled, and must not run twice.
        Runnable once = new FutureTask<>(task, null);
        ScheduledFuture<?> future = TimeSource.super.schedule(scheduler, once, delay);
        timers.removeIf(timer -> timer.future.isDone());
        timers.add(new Timer(nanoTime() + delay.toNanos(), scheduler, once, future));
        return future;
    }

    /** Makes the allocator read this clock. It is here because the builder's method is not public. */
    public IdAllocator.Builder drive(IdAllocator.Builder builder) {
        return builder.clock(this);
    }

    @Override
    public long epochMillis() {
        return System.currentTimeMillis() + skippedNanos.get() / 1_000_000;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() + skippedNanos.get();
    }

    @Override
    public void sleep(Duration time) {
        advance(time);
    }
}
