package dev.idgen;

import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The system's time, plus the time that a test has skipped. Threads that are parked do not wake up any earlier. */
public class MovableClock implements TimeSource {
    private final AtomicLong skippedNanos = new AtomicLong();

    public void advance(Duration time) {
        skippedNanos.addAndGet(time.toNanos());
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
