package dev.idgen.faults;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The suite's waits. None is without end. */
final class Patience {
    static final Duration LIMIT = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(40);

    private Patience() {}

    static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s in vain for " + what + ".");
            }
            pause(POLL);
        }
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The run was stopped.", e);
        }
    }
}
