package dev.idgen;

import static java.util.Objects.requireNonNullElse;

import dev.idgen.internal.config.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's dealings with one store: reservations, floors, and the detection and repair of rewinds. Its methods
 * block, and run on the store's {@link Lane}.
 *
 * <p>Ranges never overlap because each is cut from the very counter that the store then replaced atomically, and is
 * returned only after the store has confirmed both that change and the raise of the {@link Witness}.
 *
 * <p>A fallen witness is replaced by one of the next epoch. That makes every {@link Mark} of an earlier epoch suspect,
 * and each later change to such a counter repairs it in the same atomic step.
 */
final class Ledger {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    private final SegmentStore store;
    private final Placement placement;
    private final Map<String, Mark> marks = new ConcurrentHashMap<>();
    private final Queue<Leap> leaps = new ConcurrentLinkedQueue<>();
    private final AtomicLong reservations = new AtomicLong();
    private final AtomicLong rewinds = new AtomicLong();
    private volatile Witness witness = new Witness(0);

    /** @param segment null if none was asked for, or no id is left */
    record Reply(Counter counter, @Nullable Segment segment, boolean afterRewind) {}

    /** A reading of this process's counters: those that are sound, and the keys of those that may need repair. */
    record Look(Map<String, Counter> sound, List<String> suspect) {}

    /** @param stripes how many the set had when the counter was last found sound */
    record Leap(String key, long floor, int stripes) {}

    private record Applied(Counter before, Counter after, boolean afterRewind) {}

    Ledger(SegmentStore store, Placement placement) {
        this.store = store;
        this.placement = placement;
    }

    Reply reserve(Request request) {
        Witness current = witness;
        int leastStride = placement.leastStride();
        // Without this raise, a rewind between the change and the raise after it would leave the witness standing.
        requireStanding(current, request.key());
        Applied applied = apply(request, request::reserveFrom);
        Counter source = applied.before();
        boolean afterRewind = applied.afterRewind();
        if (source.stride() == 0) {
            // The counter exists before its place is read, so a scale-out either finds it or has already fenced it.
            Counter place = placement.read();
            placement.require(request.key(), place, leastStride);
            UnaryOperator<Counter> settle =
                    counter -> counter.stride() == 0 ? counter.placed(place.stride(), place.residue()) : counter;
            applied = apply(request, counter -> request.reserveFrom(settle.apply(counter)));
            source = settle.apply(applied.before());
            afterRewind |= applied.afterRewind();
        }
        placement.require(request.key(), source, leastStride);
        requireStanding(current, request.key());
        Segment segment = request.segmentAfter(source);
        reservations.addAndGet(segment == null ? 0 : 1);
        return new Reply(applied.after(), segment, afterRewind);
    }

    Reply raiseFloor(Request request, long floor) {
        Witness current = witness;
        requireStanding(current, request.key());
        Applied applied = apply(request, counter -> counter.flooredAt(floor));
        requireStanding(current, request.key());
        return new Reply(applied.after(), null, applied.afterRewind());
    }

    /**
     * Decides from the counter as the store's atomic change finds it, so a stale reading moves nothing. It needs no
     * witness: no reservation is large enough to hide the loss of a leap.
     */
    Reply repair(Request request) {
        Applied applied = apply(request, UnaryOperator.identity());
        return new Reply(applied.after(), null, applied.afterRewind());
    }

    /** Takes over another stripe's leap. */
    void follow(Request request, Leap leap) {
        apply(request, counter -> counter.flooredAt(leap.floor()));
    }

    /** Takes the repairs since the last call, and returns those that a scale-out may have come before. */
    List<Leap> takeLateLeaps() {
        List<Leap> made = List.copyOf(leaps);
        // Read after the repairs: a scale-out that has not begun by now finds their floors itself.
        int stripes = made.isEmpty() ? 0 : Math.abs(placement.read().stride());
        return made.stream()
                .filter(leaps::remove)
                .filter(leap -> leap.stripes() < stripes)
                .toList();
    }

    private Applied apply(Request request, UnaryOperator<Counter> change) {
        String key = request.key();
        int epoch = witness.epoch();
        Mark mark = marks.getOrDefault(key, Mark.unseen(epoch));
        long birth = store.isForeign() ? 0 : UUID.randomUUID().getLeastSignificantBits() >>> 1;
        Counter unused = Counter.unused(request.step());
        UnaryOperator<Counter> mend = found -> {
            Counter counter = found.birth() == 0 ? found.bornAs(birth) : found;
            return mark.showsRewind(found, epoch) ? mark.repair(counter, request.maxValue()) : counter;
        };

        Counter stored = requireNonNullElse(
                store.getAndUpdate(key, found -> change.apply(mend.apply(requireNonNullElse(found, unused)))), unused);
        Counter before = mend.apply(stored);
        Counter after = change.apply(before);
        boolean rewound = mark.showsRewind(stored, epoch);
        if (rewound && mark.epoch() == epoch) {
            reportRewind("\"" + key + "\" had reached " + mark.top() + ", and has been deleted or lowered");
        }
        if (rewound && mark.top() > 0) {
            leaps.add(new Leap(key, before.floor(), mark.stripes()));
        }
        marks.compute(key, (k, latest) -> (latest == null ? mark : latest).after(after, epoch, placement.stripes()));
        return new Applied(before, after, rewound);
    }

    private void requireStanding(Witness current, String key) {
        if (!store.isForeign() && !confirm(current)) {
            throw new IdGenException(store + " has lost changes, so the change to \"" + key + "\" is made again.");
        }
    }

    /** One query, however many keys there are. Forgets the keys that are no longer {@code inUse}. */
    Look look(Set<String> inUse) {
        marks.keySet().retainAll(inUse);
        Witness current = witness;
        long expected = current.confirmed();
        Map<String, Mark> known = new HashMap<>(marks);
        Set<String> names = new HashSet<>(known.keySet());
        names.addAll(List.of(current.name(), Keys.STRIPE));

        Map<String, Counter> found = store.read(names);
        placement.see(found.get(Keys.STRIPE));
        if (Witness.valueOf(found.get(current.name())) < expected || current.needsRenewal()) {
            confirm(current);
        }
        int epoch = witness.epoch();
        Look look = new Look(new HashMap<>(), new ArrayList<>());
        known.forEach((key, mark) -> {
            Counter counter = found.get(key);
            if (mark.showsRewind(counter, epoch)) {
                look.suspect().add(key);
            } else if (counter != null) {
                marks.computeIfPresent(key, (k, latest) -> latest.after(counter, epoch, placement.stripes()));
                look.sound().put(key, counter);
            }
        });
        return look;
    }

    void removeWitness() {
        Witness leaving = witness;
        takeNewWitness();
        leaving.remove(store);
    }

    /** The keys that have not been repaired since a witness fell. */
    List<String> keysInDoubt() {
        int epoch = witness.epoch();
        return marks.entrySet().stream()
                .filter(entry -> entry.getValue().epoch() < epoch)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Copies of one process must not share a witness: each would hide the other's loss. */
    synchronized void takeNewWitness() {
        witness = new Witness(witness.epoch());
    }

    private boolean confirm(Witness current) {
        boolean standing = current.raise(store);
        if (!standing) {
            startNextEpoch(current);
        }
        return standing;
    }

    /** A witness that has been replaced tells nothing: its fall is known, or this process removed it. */
    private synchronized void startNextEpoch(Witness fallen) {
        if (fallen.equals(witness)) {
            witness = new Witness(fallen.epoch() + 1);
            reportRewind("this process's witness is lower than it was, or gone");
        }
    }

    private void reportRewind(String evidence) {
        rewinds.incrementAndGet();
        log.error(
                "The id counters in {} went back: {}. idgen moves them far ahead. Ids that were issued since the"
                        + " restore or failover may have been issued twice.",
                store,
                evidence);
    }

    Placement placement() {
        return placement;
    }

    boolean isInUse() {
        return !marks.isEmpty();
    }

    long reservations() {
        return reservations.get();
    }

    long rewinds() {
        return rewinds.get();
    }
}
