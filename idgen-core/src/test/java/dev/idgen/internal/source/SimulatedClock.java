package dev.idgen.internal.source;

import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;

/** Moves only when told, and by a millisecond at each reading, so that no two writes happen at the same time. */
final class SimulatedClock implements TimeSource {
    private static final long START = Duration.ofDays(20_000).toMillis();

    private long now = START;

    Duration elapsed() {
        return Duration.ofMillis(now - START);
    }

    @Override
    public long epochMillis() {
        return now++;
    }

    @Override
    public long nanoTime() {
        return elapsed().toNanos();
    }

    @Override
    public void sleep(Duration time) {
        now += time.toMillis();
    }
}
