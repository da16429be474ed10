package dev.idgen;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The timer's look at one store: applies the floors that it finds, and has rewound counters repaired. */
final class Lookout {
    private static final Duration SWEEP_INTERVAL = Duration.ofDays(1);

    private final Lane lane;
    private final Lanes lanes;
    private final Map<String, IdSequence> sequences;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile long nextSweep = System.nanoTime();

    Lookout(Lane lane, Lanes lanes, Map<String, IdSequence> sequences) {
        this.lane = lane;
        this.lanes = lanes;
        this.sequences = sequences;
    }

    /** Does nothing while the last look or its repairs are still under way. */
    void look() {
        if (busy.compareAndSet(false, true)) {
            lane.submit(this::read, call -> call.handle(this::repairInTurn, failure -> busy.set(false)));
        }
    }

    private Iterator<String> read() {
        if (!lanes.isRunning()) {
            return Collections.emptyIterator();
        }
        Ledger.Look look = lane.ledger().look(sequences.keySet());
        look.sound().forEach((key, counter) -> withSupply(key, supply -> supply.see(counter)));
        List<String> suspect = look.suspect();
        if (suspect.isEmpty() && lane.ledger().isInUse() && System.nanoTime() - nextSweep >= 0) {
            nextSweep = System.nanoTime() + SWEEP_INTERVAL.toNanos();
            Witness.sweep(lane.store());
        }
        // A failure ends the repairs until the next look; a locked row must not be first every time.
        Collections.shuffle(suspect);
        return suspect.iterator();
    }

    /** One call for each key, so that reservations get their turn in between. */
    private void repairInTurn(Iterator<String> keys) {
        if (keys.hasNext() && lanes.isRunning()) {
            lane.submit(
                    () -> {
                        repair(keys.next());
                        return keys;
                    },
                    call -> call.handle(this::repairInTurn, failure -> busy.set(false)));
        } else {
            busy.set(false);
        }
    }

    /** The last look: a rewind that only this process can see must not go unrepaired when it stops. */
    Call<Boolean> leave() {
        return lane.submit(
                () -> {
                    lane.ledger().leave().forEach(this::repair);
                    return true;
                },
                call -> {});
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
