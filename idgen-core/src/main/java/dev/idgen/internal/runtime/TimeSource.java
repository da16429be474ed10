package dev.idgen.internal.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;

/**
 * The only reader of the time in this module. Tests give an allocator or a store one that they can move, so that they
 * need not wait. Waits for a socket or for another thread still take real time.
 */
public interface TimeSource {
    TimeSource SYSTEM = new TimeSource() {
        @Override
        public long epochMillis() {
            return System.currentTimeMillis();
        }

        @Override
        public long nanoTime() {
            return System.nanoTime();
        }
    };

    /** The time that is stored and compared between nodes. It can be set back. */
    long epochMillis();

    /** For durations within this process. It never goes back, but it stands still while a machine sleeps. */
    long nanoTime();

    default Instant instant() {
        return Instant.ofEpochMilli(epochMillis());
    }

    default void sleep(Duration time) throws InterruptedException {
        NANOSECONDS.sleep(time.toNanos());
    }

    /** Has {@code scheduler} run the task once the delay has passed on this clock. */
    default ScheduledFuture<?> schedule(ScheduledExecutorService scheduler, Runnable task, Duration delay) {
        return scheduler.schedule(task, delay.toNanos(), NANOSECONDS);
    }
}
