package dev.idgen.internal.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.time.Instant;

/** Where an allocator reads the time. A test passes one that it can move, so that it need not wait. */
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
}
