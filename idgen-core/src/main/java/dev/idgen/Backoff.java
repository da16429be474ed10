package dev.idgen;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The pause before a retry: it doubles from 10 ms to a second, with jitter so that nodes do not retry in step. */
final class Backoff {
    private Backoff() {}

    static Duration after(int failuresInARow) {
        long millis = Math.min(1000, 5L << Math.min(failuresInARow, 8));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
}
