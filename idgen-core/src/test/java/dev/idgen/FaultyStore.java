package dev.idgen;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A real store behind a link that fails on cue. Faults hit changes to users' keys, not to idgen's own records. */
public final class FaultyStore implements SegmentStore {
    /** Stands in for one change; {@code real} performs it. */
    public interface Fault {
        Counter apply(String name, Supplier<Counter> real) throws InterruptedException;
    }

    private static final Fault NONE = (name, real) -> real.get();

    private final SegmentStore store;
    private final Queue<Fault> once = new ConcurrentLinkedQueue<>();
    private final AtomicInteger polls = new AtomicInteger();
    private volatile Fault always = NONE;
    private volatile Map<String, Counter> staleReading;
    private volatile Server server;
    private volatile Duration requestTimeout;
    private volatile Duration overdue = Duration.ZERO;
    private boolean holdingReads;

    public FaultyStore(SegmentStore store) {
        this.store = store;
        this.requestTimeout = store.requestTimeout();
    }

    public static Fault failing(RuntimeException failure) {
        return (name, real) -> {
            throw failure;
        };
    }

    /** Applies the change, and holds back the reply until {@code reply} opens. */
    public static Fault delayedUntil(CountDownLatch applied, CountDownLatch reply) {
        return (name, real) -> {
            Counter before = real.get();
            applied.countDown();
            reply.await();
            return before;
        };
    }

    public void next(Fault fault) {
        once.add(fault);
    }

    public void always(Fault fault) {
        always = fault;
    }

    public void heal() {
        always = NONE;
    }

    /** From its return on, the timer's polls fail, so the node notices nothing. */
    public synchronized void holdReads() {
        holdingReads = true;
    }

    public synchronized void releaseReads() {
        holdingReads = false;
    }

    /** The timer's polls see {@code counters}, whatever the store holds. */
    public void answerPollsWith(Map<String, Counter> counters) {
        staleReading = counters;
    }

    /** From now on the store says that this server has answered. */
    public void answerAs(Server other) {
        server = other;
    }

    public void setRequestTimeout(Duration timeout) {
        requestTimeout = timeout;
    }

    @Override
    public Duration requestTimeout() {
        return requestTimeout;
    }

    public void setOverdue(Duration time) {
        overdue = time;
    }

    @Override
    public Duration overdue() {
        return overdue;
    }

    public int polls() {
        return polls.get();
    }

    public void awaitPolls(int count) {
        int before = polls();
        OnH2.eventually(() -> polls() >= before + count);
    }

    @Override
    public Counter getAndUpdate(String name, Change change) {
        if (name.startsWith("idgen:")) {
            return store.getAndUpdate(name, change);
        }
        Fault fault = once.poll();
        try {
            return (fault != null ? fault : always).apply(name, () -> store.getAndUpdate(name, change));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public synchronized Map<String, Counter> read(Set<String> names) {
        if (names.stream().noneMatch(name -> name.startsWith("idgen:witness:"))) {
            return store.read(names);
        }
        if (holdingReads) {
            throw new IllegalStateException("reads are held");
        }
        polls.incrementAndGet();
        return staleReading != null ? staleReading : store.read(names);
    }

    @Override
    public Page scan(String prefix, String cursor) {
        return store.scan(prefix, cursor);
    }

    @Override
    public Optional<Server> server() {
        return server != null ? Optional.of(server) : store.server();
    }

    @Override
    public Map<String, Counter> readAll() {
        return store.readAll();
    }

    @Override
    public void disconnect() {
        store.disconnect();
    }

    @Override
    public void close() {
        store.close();
    }

    @Override
    public String toString() {
        return store.toString();
    }
}
