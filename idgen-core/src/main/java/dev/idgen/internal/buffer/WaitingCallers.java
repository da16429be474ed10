package dev.idgen.internal.buffer;

import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait for one allocator's store, and which of them must give way.
 *
 * <p>A caller usually holds a connection while it waits for an id. In a shared pool, or behind a proxy such as
 * PgBouncer, the callers can hold every connection, and idgen then waits for them in turn. Timeouts do not end that
 * deadlock: the next caller takes each freed connection and waits too, and idgen needs many turns for one reservation.
 * So once the store is overdue, there are two steps:
 *
 * <ol>
 *   <li>Only the oldest two thirds of the callers go on waiting. The others fail, and so does each newcomer, which keeps
 *       a third of the connections in circulation. If the store still does not answer, it is probably just down, so
 *       after three seconds all may wait again.
 *   <li>If the store stays overdue for two timeouts in a row, nobody waits until it works again. That ends the
 *       deadlock even if each caller is the only one in its process.
 * </ol>
 */
final class WaitingCallers {
    /** Shorter waits are ordinary refills, for which nobody gives way. */
    private static final Duration LONG_WAIT = Duration.ofMillis(500);

    /** How long the first step may go on without an answer from the store. */
    private static final Duration TRIAL = Duration.ofSeconds(3);

    /** How long it may go on after an answer. A store needs many answers before it has ids, most of all at a start. */
    private static final Duration RECOVERY = Duration.ofSeconds(10);

    /**
     * The state of what the callers wait for.
     *
     * @param store by how much an answer from the store is late; zero if it is not
     * @param startValue the same for the application's function for start values
     * @param working whether the store is not late, and its last task, such as a reservation or a poll, has succeeded
     */
    record Supply(Duration store, Duration startValue, boolean working) {}

    private final TimeSource clock;
    private final Supplier<Supply> supply;

    // All guarded by this. The map has the start of each wait, oldest first.
    private final Map<Thread, Long> waiting = new LinkedHashMap<>();
    private @Nullable Long lastOverdue;
    private @Nullable Long firstTimeout;
    private boolean nobodyWaits;

    /** Threads and not a number of places, because a table's first id takes one caller through several waits. */
    private Set<Thread> mayWait = Set.of();

    /** When one of those threads last stopped waiting. They keep their places over a short gap between two waits. */
    private long lastWaitOfChosen;

    WaitingCallers(TimeSource clock, Supplier<Supply> supply) {
        this.clock = clock;
        this.supply = supply;
    }

    synchronized void enter(Thread caller) {
        // This comes first, or a chosen thread that returns much later would bring the old choice back to life.
        if (chosenAreServed()) {
            mayWait = Set.of();
        }
        waiting.put(caller, clock.nanoTime());
    }

    synchronized void leave(Thread caller) {
        waiting.remove(caller);
        if (mayWait.contains(caller)) {
            lastWaitOfChosen = clock.nanoTime();
        }
    }

    synchronized void onTimeout(Thread caller) {
        long now = clock.nanoTime();
        long overdue = supply.get().store().toNanos();
        if (firstTimeout != null && now - firstTimeout < overdue) {
            nobodyWaits |= waiting.getOrDefault(caller, now) - firstTimeout >= 0;
        } else {
            firstTimeout = overdue > 0 ? now : null;
        }
    }

    synchronized boolean mustGiveWay(Thread caller) {
        nobodyWaits = nobodyWaits && !supply.get().working();
        return nobodyWaits || othersAreChosen(caller);
    }

    /** The first step alone. */
    synchronized boolean othersAreChosen(Thread caller) {
        if (!mayWait.isEmpty() && (chosenAreServed() || !suspectsCallers())) {
            mayWait = Set.of();
        }
        if (mayWait.isEmpty() && twoAreWaitingLong() && suspectsCallers()) {
            mayWait = waiting.keySet().stream().limit(waiting.size() * 2L / 3).collect(Collectors.toSet());
        }
        return !mayWait.isEmpty() && !mayWait.contains(caller);
    }

    private boolean chosenAreServed() {
        return mayWait.stream().noneMatch(waiting::containsKey)
                && clock.nanoTime() - lastWaitOfChosen > LONG_WAIT.toNanos();
    }

    private boolean twoAreWaitingLong() {
        long now = clock.nanoTime();
        return waiting.values().stream().skip(1).limit(1).anyMatch(start -> now - start >= LONG_WAIT.toNanos());
    }

    private boolean suspectsCallers() {
        long now = clock.nanoTime();
        Supply state = supply.get();
        // The function may itself be waiting for the store, so the store's delay counts first.
        Duration overdue = state.store().isZero() ? state.startValue() : state.store();
        if (!overdue.isZero()) {
            lastOverdue = overdue.compareTo(TRIAL) < 0 ? now : null;
        }
        return lastOverdue != null && now - lastOverdue < RECOVERY.toNanos();
    }
}
