package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreSetupException.Kind;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.IfMissing;
import dev.idgen.internal.rewind.LastSeenCounter;
import dev.idgen.internal.rewind.RewindDetector;
import dev.idgen.internal.rewind.ServerRecord;
import dev.idgen.internal.rewind.StoreReading;
import dev.idgen.internal.source.Reserver.Leap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares one store with what this process remembers of it: tells the keys their floors, and finds and repairs
 * rewound counters. Its methods block, so they run on the store's executor.
 */
final class StorePoller {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    private final SegmentStore store;
    private final Placement placement;
    private final RewindDetector detector;
    private final Reserver reserver;
    private final SourceContext context;

    /** The sum of the counters at the last poll. The witness has been raised since they reached it. */
    private volatile long witnessedSum;

    StorePoller(
            SegmentStore store,
            Placement placement,
            RewindDetector detector,
            Reserver reserver,
            SourceContext context) {
        this.store = store;
        this.placement = placement;
        this.detector = detector;
        this.reserver = reserver;
        this.context = context;
    }

    /** Returns the keys that may need repair. The reading may be stale, so only the repair's atomic change decides. */
    List<String> poll() {
        reserver.lastSeen().keySet().removeIf(key -> context.keys().apply(key).isEmpty());
        // Copied before the reading, or a reservation in between would make the reading look like a rewind.
        Map<String, LastSeenCounter> known = new HashMap<>(reserver.lastSeen());
        Set<String> names = new HashSet<>(known.keySet());
        names.addAll(List.of(detector.witnessName(), Keys.STRIPE));
        names.addAll(detector.recordNames());

        StoreReading found = StoreReading.of(store, names);
        placement.onRecordRead(found.get(Keys.STRIPE));
        if (!detector.hasChecked() && !detector.isRefusing()) {
            return List.of();
        }
        ServerRecord record = check(found, known.keySet());

        List<String> suspects = new ArrayList<>();
        known.forEach((key, seen) -> {
            Counter counter = found.rows().getOrDefault(key, Counter.unused(1));
            if (!seen.needsRepair(counter, record)) {
                reserver.recordCounter(key, counter);
                withKey(key, consumer -> consumer.onCounterRead(counter, false));
                return;
            }
            suspects.add(key);
            if (reserver.lastSeen().getOrDefault(key, seen).generation() < record.generation()) {
                // Repairing many keys takes a while. A key in demand meanwhile is repaired by its next reservation.
                withKey(key, SegmentConsumer::discardIds);
            }
        });
        passOnLeaps();
        // A failure ends the repairs until the next poll, so a locked row must not come first every time.
        Collections.shuffle(suspects);
        return suspects;
    }

    /** Counters only rise, so their sum shows whether any has moved. One that fell is found by its own comparison. */
    private ServerRecord check(StoreReading found, Set<String> keys) {
        long sum = keys.stream()
                .mapToLong(
                        key -> found.rows().getOrDefault(key, Counter.unused(1)).top())
                .sum();
        ServerRecord record = sum == witnessedSum
                ? detector.checkWhileIdle(found)
                : detector.check(found, IfMissing.LEAVE).record();
        witnessedSum = sum;
        return record;
    }

    void repair(String key) {
        try {
            withKey(key, consumer -> reserver.raiseFloor(consumer, 0, IfMissing.LEAVE));
        } catch (StoreSetupException e) {
            // A counter that was there and may not be made again is the store's fault, unlike a misspelt key.
            throw e.kind() == Kind.UNUSABLE_KEY ? new StoreSetupException(e.problem(), e.remedy(), e.getCause()) : e;
        }
        passOnLeaps();
    }

    /** A scale-out between a rewind and its repair starts the other stripes from the rewound value too. */
    private void passOnLeaps() {
        List<Leap> leaps = reserver.takeLeapsAfterScaleOut();
        if (!leaps.isEmpty()) {
            Map<String, Long> floors = leaps.stream().collect(Collectors.toMap(Leap::key, Leap::floor, Math::max));
            log.error(
                    "A scale-out may have copied the rewind of {} to the other stripes. This process repairs the {}"
                            + " that it lists. If the set has more, or one is down until this process stops, call"
                            + " skipPast with the full list and these values: {}",
                    store,
                    context.listedStores() - 1,
                    floors);
            floors.forEach((key, floor) ->
                    withKey(key, consumer -> context.onRepairAfterScaleOut().accept(consumer, floor)));
        }
    }

    void discardAllIds() {
        reserver.lastSeen().keySet().forEach(key -> withKey(key, SegmentConsumer::discardIds));
    }

    /** Tells an operator what this process knew, when it stops without having got that into the store. */
    void logUnrepaired() {
        List<String> examples = reserver.lastSeen().entrySet().stream()
                .limit(20)
                .map(entry -> Keys.quote(entry.getKey()) + " had reached "
                        + entry.getValue().top())
                .toList();
        log.error(
                "The id counters in {} went back, and this process stops without having repaired them all. Raise them"
                        + " with skipPast. It used {} keys: {}",
                store,
                reserver.lastSeen().size(),
                examples);
    }

    private void withKey(String key, Consumer<SegmentConsumer> action) {
        context.keys().apply(key).ifPresent(action);
    }
}
