package dev.idgen.benchmarks;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Repeats a task at a steady rate, in a small burst each millisecond. */
final class Pace {
    private final long perSecond;

    Pace(long perSecond) {
        this.perSecond = perSecond;
    }

    void run(Duration time, Runnable task) {
        long start = System.nanoTime();
        long done = 0;
        for (long elapsed = 0; elapsed < time.toNanos(); elapsed = System.nanoTime() - start) {
            for (long due = elapsed * perSecond / 1_000_000_000; done < due; done++) {
                task.run();
            }
            LockSupport.parkNanos(1_000_000);
        }
    }
}
