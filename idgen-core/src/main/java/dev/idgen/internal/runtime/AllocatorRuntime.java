package dev.idgen.internal.runtime;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idgen.IdGenException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;

/** Knows whether an allocator is running, and owns its threads, so that none is left when it has closed. */
public final class AllocatorRuntime {
    private static final Duration USUAL_SLOW_CALL_THRESHOLD = Duration.ofMillis(500);

    /** A first reservation also logs in and creates the table, and each of its requests may take the full timeout. */
    private static final int MOST_REQUESTS_IN_A_CALL = 30;

    public enum State {
        RUNNING,
        SUSPENDED,
        CLOSED
    }

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final ScheduledThreadPoolExecutor scheduler =
            new ScheduledThreadPoolExecutor(1, threadsNamed("idgen-scheduler"), new DiscardPolicy());
    private final List<ExecutorService> executors = new CopyOnWriteArrayList<>();
    private final TimeSource clock;
    private final Duration callTimeout;
    private final Duration slowCallThreshold;
    private volatile State state = State.RUNNING;

    /** Takes the time for which callers wait for an id, and the time that the store allows a request. */
    public AllocatorRuntime(Duration timeout, Duration requestTimeout, TimeSource clock) {
        this.clock = clock;
        Duration slow = Collections.max(List.of(USUAL_SLOW_CALL_THRESHOLD, requestTimeout.dividedBy(4)));
        this.slowCallThreshold = Collections.min(List.of(slow, timeout.dividedBy(4)));
        this.callTimeout = requestTimeout.multipliedBy(MOST_REQUESTS_IN_A_CALL);
        scheduler.setRemoveOnCancelPolicy(true);
    }

    public TimeSource clock() {
        return clock;
    }

    public State state() {
        return state;
    }

    public void enter(State next) {
        state = next;
    }

    public boolean isRunning() {
        return state == State.RUNNING;
    }

    public void requireOpen() {
        if (state == State.CLOSED) {
            throw new IdGenException("The IdAllocator is closed.");
        }
    }

    /** A store that takes longer counts as unhealthy. It is short enough for a caller to try other stripes in time. */
    public Duration slowCallThreshold() {
        return slowCallThreshold;
    }

    /** A call that takes longer is interrupted and fails. Stores end their calls themselves, so this is a last resort. */
    public Duration callTimeout() {
        return callTimeout;
    }

    /** Runs {@code task}, which must not block, after the delay. */
    public Future<?> schedule(Runnable task, Duration delay) {
        return clock.schedule(scheduler, task, delay);
    }

    /** An executor whose threads end when it is idle. */
    public ThreadPoolExecutor newPool(String name, int size, BlockingQueue<Runnable> queue) {
        ThreadFactory factory = threadsNamed(name + "-" + executors.size());
        var pool = new ThreadPoolExecutor(size, size, 1, MINUTES, queue, factory, new DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        executors.add(pool);
        return pool;
    }

    ThreadFactory threadsNamed(String name) {
        return task -> {
            // Inheritable thread-locals could carry the first caller's tenant or transaction into every reservation.
            Thread thread = new Thread(null, task, name, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            threads.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
            threads.add(thread);
            return thread;
        };
    }

    /** Interrupts only what outlasts {@code grace}, because an interrupt can close an embedded database's file. */
    public void stopThreads(Duration grace) {
        scheduler.shutdownNow();
        executors.forEach(ExecutorService::shutdown);
        joinThreads(grace);
        executors.forEach(ExecutorService::shutdownNow);
        joinThreads(USUAL_SLOW_CALL_THRESHOLD);
    }

    private void joinThreads(Duration limit) {
        // Threads end in real time, whatever the allocator's clock says.
        long deadline = TimeSource.SYSTEM.nanoTime() + limit.toNanos();
        try {
            for (Thread thread : threads) {
                NANOSECONDS.timedJoin(thread, deadline - TimeSource.SYSTEM.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
