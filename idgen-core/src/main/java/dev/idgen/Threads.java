package dev.idgen;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/** Makes an allocator's threads and remembers them, so that none is left when {@code close()} returns. */
final class Threads {
    private final Set<Thread> made = ConcurrentHashMap.newKeySet();
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

    ThreadFactory named(String name) {
        return task -> {
            // Inheritable thread-locals could carry the first caller's tenant or transaction into every reservation.
            Thread thread = new Thread(null, task, name, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            made.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
            made.add(thread);
            return thread;
        };
    }

    void awaitEnd(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            for (Thread thread : made) {
                NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
