package dev.idgen.internal.source;

import static java.util.Objects.requireNonNullElse;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.CounterCopies;
import dev.idgen.internal.rewind.CounterRepair;
import dev.idgen.internal.rewind.CounterToken;
import dev.idgen.internal.rewind.DemandRecord;
import dev.idgen.internal.rewind.GrowthRecord;
import dev.idgen.internal.rewind.IfMissing;
import dev.idgen.internal.rewind.LastSeenCounter;
import dev.idgen.internal.rewind.RecordNames;
import dev.idgen.internal.rewind.RewindDetector;
import dev.idgen.internal.rewind.RewindDetector.Check;
import dev.idgen.internal.rewind.StoreReading;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.source.Placement.Place;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes the counters of one store. Its methods block, so they run on the store's executor.
 *
 * <p>Segments never overlap, because each is cut from the very counter that the store then replaces atomically. If that
 * counter may have been rewound, the same atomic change first moves it ahead. A segment is returned only after the
 * {@link RewindDetector} has confirmed that the store lost nothing in the meantime.
 */
final class Reserver {
    private final SegmentStore store;
    private final Placement placement;
    private final RewindDetector detector;
    private final StoreHealth health;
    private final TimeSource clock;
    private final Ceilings ceilings;
    private final Map<String, LastSeenCounter> lastSeen = new ConcurrentHashMap<>();
    private final Queue<Leap> leaps = new ConcurrentLinkedQueue<>();

    /** A repair, and the number of stripes when the counter was last seen before it. */
    record Leap(String key, long floor, int setSizeBefore) {}

    Reserver(SegmentStore store, Placement placement, RewindDetector detector, StoreHealth health, TimeSource clock) {
        this.store = store;
        this.placement = placement;
        this.detector = detector;
        this.health = health;
        this.clock = clock;
        this.ceilings = new Ceilings(store);
    }

    Optional<Segment> reserve(SegmentConsumer consumer) {
        Request asked = consumer.request();
        Update update = new Update(asked, asked.needed() > 0 ? IfMissing.CREATE : IfMissing.LEAVE);
        Request request = update.request;
        if (update.ceiling.isClosed()) {
            update.raiseFloor(0, consumer);
            throw update.ceiling.refusal(request.key(), request.above());
        }
        int setSize = placement.setSize();
        Counter cutFrom = update.apply(request::reserveFrom);
        if (cutFrom.stride() == 0) {
            // A new counter copies its store's place. We read the place only now that the counter exists, so a
            // scale-out either finds the counter, or has already marked the place as changing.
            Place place = placement.read();
            placement.require(request.key(), place, setSize);
            UnaryOperator<Counter> placed =
                    counter -> counter.stride() == 0 ? counter.placed(place.stride(), place.residue()) : counter;
            cutFrom = placed.apply(update.apply(counter -> request.reserveFrom(placed.apply(counter))));
        }
        placement.require(request.key(), new Place(cutFrom.stride(), cutFrom.residue()), setSize);
        update.confirm(consumer);
        if (update.isOvertaken) {
            return reserve(consumer);
        }
        Optional<Segment> segment = Optional.ofNullable(request.segmentAfter(cutFrom));
        if (segment.isEmpty() && update.ceiling.upTo() < asked.range().maxValue()) {
            // The ceiling may have been lifted since we read it, and the counter moved above it.
            String name = Ceiling.nameFor(request.key());
            if (!Ceiling.parse(store.read(Set.of(name)).get(name)).equals(update.ceiling)) {
                return reserve(consumer);
            }
            throw update.ceiling.refusal(request.key(), Math.max(cutFrom.top(), request.above()));
        }
        segment.ifPresent(reserved -> health.onReservation());
        return segment;
    }

    /** Repairs the counter if need be, and raises its floor to at least {@code floor}. */
    void raiseFloor(SegmentConsumer consumer, long floor, IfMissing ifMissing) {
        Update update = new Update(consumer.request(), ifMissing);
        if (floor > update.ceiling.upTo()) {
            throw update.ceiling.refusal(update.request.key(), floor);
        }
        update.raiseFloor(floor, consumer);
    }

    /** Takes the repairs since the last call, and returns those that a scale-out may have come before. */
    List<Leap> takeLeapsAfterScaleOut() {
        List<Leap> made = List.copyOf(leaps);
        // Read after the repairs: a scale-out that has not begun by now will find their floors itself.
        int setSize = made.isEmpty() ? 0 : Math.abs(placement.read().stride());
        return made.stream()
                .filter(leaps::remove)
                .filter(leap -> leap.setSizeBefore() < setSize)
                .toList();
    }

    /** A live view, by key. */
    Map<String, LastSeenCounter> lastSeen() {
        return lastSeen;
    }

    private LastSeenCounter lastSeen(String key) {
        return lastSeen.getOrDefault(key, LastSeenCounter.NEVER);
    }

    void recordCounter(String key, Counter counter) {
        lastSeen.compute(
                key,
                (k, seen) -> requireNonNullElse(seen, LastSeenCounter.NEVER).after(counter, placement.setSize()));
    }

    /** The changes to one counter between two checks for a rewind. */
    private final class Update {
        private final Ceiling ceiling;
        private final Request request;
        private final LeapSize leapSize;
        private final IfMissing ifMissing;
        private final GrowthRecord growth;
        private final String demandName;
        private final Check check;
        private final CounterCopies copies;
        private Counter cutFrom;
        private Counter counter;
        private boolean rewound;

        /** Whether the copies show that another node may have the ids that this change has cut. */
        private boolean isOvertaken;

        Update(Request request, IfMissing ifMissing) {
            RecordNames growthNames = RecordNames.of(GrowthRecord.nameFor(request.key()));
            String ceilingName = Ceiling.nameFor(request.key());
            RecordNames demandNames = RecordNames.of(DemandRecord.nameFor(request.key()));
            Set<String> names = new HashSet<>(detector.recordNames());
            names.addAll(List.of(request.key(), ceilingName, Keys.STRIPE));
            names.addAll(growthNames.both());
            names.addAll(demandNames.both());

            StoreReading found = StoreReading.of(store, names);
            placement.onRecordRead(found.get(Keys.STRIPE));
            this.ifMissing = ifMissing;

            Counter read = found.rows().getOrDefault(request.key(), Counter.unused(request.step()));
            this.check = detector.check(found, ifMissing);
            String growthName = growthNames.inUse(found, check.record().generation());
            this.growth = GrowthRecord.parse(growthName, found.get(growthName));
            this.demandName = demandNames.inUse(found, check.record().generation());
            this.copies = new CounterCopies(store, request.key(), check);
            this.ceiling = ceilings.check(request.key(), found.get(ceilingName), ifMissing);
            this.request = request.within(ceiling);
            this.leapSize = new LeapSize(
                    request.range(),
                    ceiling,
                    Math.max(growth.ids(), lastSeen(request.key()).growth()),
                    DemandRecord.parse(found.get(demandName)),
                    clock.epochMillis());
            this.cutFrom = read;
            this.counter = read;
        }

        /** Applies {@code change} atomically, and returns the counter that it was applied to, which is after any leap. */
        Counter apply(UnaryOperator<Counter> change) {
            String key = request.key();
            Counter unused = Counter.unused(request.step());
            LastSeenCounter seen = lastSeen(key);
            long newToken = store.isForeign() ? 0 : CounterToken.random();
            CounterRepair repair =
                    new CounterRepair(check.record(), seen, request.above(), leapSize, newToken, clock.epochMillis());
            Function<@Nullable Counter, Counter> whole =
                    found -> copies.putBack(requireNonNullElse(found, unused), newToken);
            Counter stored = whole.apply(
                    ifMissing.getAndUpdate(store, key, found -> change.apply(repair.apply(whole.apply(found)))));
            detector.requireSameServer(check);
            detector.requireSameGeneration(check, stored);

            cutFrom = repair.apply(stored);
            counter = change.apply(cutFrom);
            isOvertaken = !copies.add(cutFrom, counter, ifMissing, clock.epochMillis());
            if (seen.top() > 0 && seen.needsRepair(stored, check.record())) {
                rewound = true;
                leaps.add(new Leap(key, cutFrom.floor(), seen.setSize()));
                if (seen.generation() == check.record().generation()) {
                    health.onRewind("\"" + key + "\" had reached " + seen.top() + ", and was deleted or lowered");
                }
            }
            recordCounter(key, counter);
            return cutFrom;
        }

        /** Under a closed ceiling the floor rises to it, so that every node drops the ids that it holds. */
        void raiseFloor(long floor, SegmentConsumer consumer) {
            apply(found -> found.flooredAt(ceiling.isClosed() ? ceiling.upTo() : floor));
            confirm(consumer);
        }

        void confirm(SegmentConsumer consumer) {
            if (!store.isForeign()) {
                growth.raiseTo(lastSeen(request.key()).growth(), store);
                recordDemand();
            }
            detector.confirm(check);
            consumer.onCeilingRead(ceiling);
            consumer.onCounterRead(counter, rewound);
        }

        private void recordDemand() {
            long now = leapSize.now();
            if (!leapSize.isWorthRecording(counter, leapSize.demand())) {
                return;
            }
            long segmentAbove = Math.max(Math.max(cutFrom.top(), counter.floor()), request.above());
            ifMissing.getAndUpdate(store, demandName, stored -> {
                Optional<DemandRecord> known = DemandRecord.parse(stored);
                return leapSize.isWorthRecording(counter, known)
                        ? known.orElse(DemandRecord.startingAt(cutFrom.top(), now))
                                .caughtUpWith(cutFrom, now)
                                .plusSegment(segmentAbove, counter.top())
                                .replacing(stored)
                        : stored;
            });
        }
    }
}
