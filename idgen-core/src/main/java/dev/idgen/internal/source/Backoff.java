package dev.idgen.internal.source;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The pause before a retry: it doubles from 10 ms to a second, with jitter so that nodes do not retry in step. */
public final class Backoff {
    private Backoff() {}

    public static Duration after(int failuresInARow) {
        long millis = Math.min(1000, 5L << Math.min(failuresInARow, 8));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
}
