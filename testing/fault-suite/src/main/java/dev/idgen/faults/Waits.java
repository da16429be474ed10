package dev.idgen.faults;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The suite's waits. None is without end. */
final class Waits {
    static final Duration LIMIT = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(40);

    private Waits() {}

    static void await(String what, BooleanSupplier condition) {
        if (!holdsWithin(LIMIT, condition)) {
            throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s in vain for " + what + ".");
        }
    }

    static boolean holdsWithin(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            pause(POLL);
        }
        return true;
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
