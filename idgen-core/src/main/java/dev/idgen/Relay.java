package dev.idgen;

import dev.idgen.Ledger.Leap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a repair to the other stripes. A scale-out between a rewind and its repair restarts all of them from the
 * rewound value, where no witness shows it ({@code RewindAndScaleOutTest}).
 */
final class Relay {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    private final Lanes lanes;
    private final Map<String, IdSequence> sequences;
    private final Map<Lane, Queue<Leap>> owed = new ConcurrentHashMap<>();

    Relay(Lanes lanes, Map<String, IdSequence> sequences) {
        this.lanes = lanes;
        this.sequences = sequences;
    }

    /** Blocks, and runs on the lane of {@code repaired}. */
    void passOnFrom(Lane repaired) {
        List<Leap> leaps = repaired.ledger().takeLateLeaps();
        if (leaps.isEmpty()) {
            return;
        }
        log.error(
                "A scale-out may have copied the rewind of {} to the other stripes. This process repairs the {} that it"
                        + " lists. If the set has more, or one is down until this process stops, call skipPast with"
                        + " the full list and these values: {}",
                repaired.store(),
                lanes.all().size() - 1,
                leaps.stream().collect(Collectors.toMap(Leap::key, Leap::floor, Math::max)));
        for (Lane other : lanes.all()) {
            if (!other.equals(repaired)) {
                owedTo(other).addAll(leaps);
                deliverTo(other);
            }
        }
    }

    /** What fails stays owed until the next call. */
    void deliverTo(Lane lane) {
        Queue<Leap> leaps = owedTo(lane);
        if (!leaps.isEmpty()) {
            lane.submit(() -> deliver(leaps, lane.ledger()), call -> {});
        }
    }

    private boolean deliver(Queue<Leap> leaps, Ledger ledger) {
        for (Leap leap : List.copyOf(leaps)) {
            IdSequence sequence = sequences.get(leap.key());
            if (sequence != null) {
                ledger.follow(sequence.supply().request(), leap);
            }
            leaps.remove(leap);
        }
        return true;
    }

    private Queue<Leap> owedTo(Lane lane) {
        return owed.computeIfAbsent(lane, any -> new ConcurrentLinkedQueue<>());
    }
}
