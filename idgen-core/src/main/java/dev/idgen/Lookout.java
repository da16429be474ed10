package dev.idgen;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The timer's look at one store: applies the floors that it finds, and has rewound counters repaired. */
final class Lookout {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);
    private static final Duration SWEEP_INTERVAL = Duration.ofDays(1);
    private static final Duration LAST_REPAIRS = Duration.ofSeconds(20);

    private final Lane lane;
    private final Lanes lanes;
    private final Relay relay;
    private final Map<String, IdSequence> sequences;
    private final AtomicBoolean reading = new AtomicBoolean();
    private volatile Iterator<String> toRepair = Collections.emptyIterator();
    private volatile long nextSweep = System.nanoTime();

    Lookout(Lane lane, Lanes lanes, Relay relay, Map<String, IdSequence> sequences) {
        this.lane = lane;
        this.lanes = lanes;
        this.relay = relay;
        this.sequences = sequences;
    }

    /** Does nothing while the last look is still under way. */
    void look() {
        if (reading.compareAndSet(false, true)) {
            lane.submit(this::read, call -> {
                reading.set(false);
                call.handle(this::repairInTurn, failure -> {});
            });
        }
    }

    private Iterator<String> read() {
        if (!lanes.isRunning()) {
            return Collections.emptyIterator();
        }
        Ledger.Look look = lane.ledger().look(sequences.keySet());
        look.sound().forEach((key, counter) -> withSupply(key, supply -> supply.see(counter)));
        // Repairing many keys takes a while. A key that is in demand meanwhile gets its repair with its reservation.
        lane.ledger().keysInDoubt().forEach(key -> withSupply(key, Supply::dropHeld));
        relay.passOnFrom(lane);
        relay.deliverTo(lane);
        List<String> suspect = look.suspect();
        if (suspect.isEmpty() && lane.ledger().isInUse() && System.nanoTime() - nextSweep >= 0) {
            nextSweep = System.nanoTime() + SWEEP_INTERVAL.toNanos();
            Witness.sweep(lane.store());
        }
        // A failure ends the repairs until the next look; a locked row must not be first every time.
        Collections.shuffle(suspect);
        Iterator<String> keys = suspect.iterator();
        toRepair = keys;
        return keys;
    }

    /** One call for each key, so that reservations get their turn in between. A later look's list takes over. */
    private void repairInTurn(Iterator<String> keys) {
        if (keys.equals(toRepair) && keys.hasNext() && lanes.isRunning()) {
            lane.submit(
                    () -> {
                        repair(keys.next());
                        if (!keys.hasNext()) {
                            relay.passOnFrom(lane);
                        }
                        return keys;
                    },
                    call -> call.handle(this::repairInTurn, failure -> {}));
        }
    }

    /** The last look: a rewind that only this process can see must not go unrepaired when it stops. */
    Call<Boolean> leave() {
        return lane.submit(
                () -> {
                    if (lane.ledger().isInUse()) {
                        lane.ledger().look(sequences.keySet()).suspect().forEach(this::repair);
                        relay.passOnFrom(lane);
                    }
                    lane.ledger().removeWitness();
                    return true;
                },
                call -> {});
    }

    /** Waits beyond the deadline only for repairs. A witness that stays behind is swept away by another process. */
    void awaitLeave(Call<Boolean> leaving, long deadline) {
        leaving.handleBy(deadline, done -> {}, failure -> {});
        if (!lane.ledger().keysInDoubt().isEmpty()) {
            leaving.handleBy(deadline + LAST_REPAIRS.toNanos(), done -> {}, failure -> {});
        }
        List<String> unrepaired = lane.ledger().keysInDoubt();
        if (!unrepaired.isEmpty()) {
            log.error(
                    "The id counters in {} went back, and this process stops with {} of them unrepaired, such as {}."
                            + " Raise them with skipPast.",
                    lane.store(),
                    unrepaired.size(),
                    unrepaired.subList(0, Math.min(20, unrepaired.size())));
        }
    }

    private void repair(String key) {
        withSupply(key, supply -> supply.accept(lane.ledger().repair(supply.request())));
    }

    private void withSupply(String key, Consumer<Supply> action) {
        IdSequence sequence = sequences.get(key);
        if (sequence != null) {
            action.accept(sequence.supply());
        }
    }
}
