package dev.idgen.internal.stripe.scaleout;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.stripe.membership.StripeErrors;
import dev.idgen.internal.stripe.membership.StripeRecord;
import dev.idgen.internal.stripe.membership.StripeRecord.Phase;
import dev.idgen.stripe.ScaleOutPlan;
import dev.idgen.stripe.StripedSegmentStore;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the listed stores one set. A set's first start is a scale-out from no stripes.
 *
 * <ol>
 *   <li>Label each store, which changes nothing for nodes and exposes a store that is listed twice.
 *   <li>Have each store agree to the new list of labels. That stops the creation of keys. Of two scale-outs with
 *       different lists, at most one gets the agreement of all its stores.
 *   <li>List the keys, and have the {@link CounterMover} give each the new stride.
 *   <li>Mark each store ready.
 * </ol>
 *
 * <p>Each write is one atomic change that only ever goes forward. So any number of runs may overlap, and any may stop
 * at any point ({@code ScaleOutTest}).
 */
public final class ScaleOut {
    private static final Logger log = LoggerFactory.getLogger(StripedSegmentStore.class);

    private final List<SegmentStore> stores;
    private final int size;
    private final TimeSource clock;

    public ScaleOut(List<SegmentStore> stores, TimeSource clock) {
        this.stores = stores;
        this.size = stores.size();
        this.clock = clock;
    }

    public ScaleOutPlan plan() {
        StripeSnapshot snapshot = StripeSnapshot.of(stores);
        SortedMap<String, Long> tops = new TreeMap<>();
        snapshot.keysToMove().forEach(key -> tops.put(key, snapshot.topOf(key)));
        return describe(snapshot, tops);
    }

    public ScaleOutPlan run(Consumer<String> onKeyMoved) {
        return run(StripeSnapshot.withoutKeys(stores), false, onKeyMoved);
    }

    /** Forms a new set, or finishes forming it. Stores that are in use are left to an operator's scale-out. */
    public void startSet() {
        run(StripeSnapshot.withoutKeys(stores), true, key -> {});
    }

    /** Throws unless {@link #startSet} could do its work. */
    public void checkStart() {
        requireFirstStart(StripeSnapshot.withoutKeys(stores));
    }

    private void requireFirstStart(StripeSnapshot snapshot) {
        if (snapshot.from() == 0 || snapshot.from() == size) {
            return;
        }
        if (snapshot.isUnderWay()) {
            throw new IdGenException("A scale-out to " + size
                    + " stripes is under way. If none is running, run the last one again to finish it.");
        }
        StripeErrors errors = new StripeErrors(stores);
        throw snapshot.from() == 1
                ? errors.needsScaleOut(snapshot.byPlace().get(0))
                : errors.notAStripe(snapshot.byPlace().get(snapshot.from()));
    }

    private ScaleOutPlan run(StripeSnapshot first, boolean onlyFirstStart, Consumer<String> onKeyMoved) {
        StripeSnapshot joined = first;
        while (true) {
            if (onlyFirstStart) {
                requireFirstStart(joined);
            }
            if (size == 1) {
                return describe(joined, new TreeMap<>());
            }
            if (!label(joined) && join(joined)) {
                break;
            }
            joined = StripeSnapshot.withoutKeys(stores);
        }
        advance(joined, Phase.MOVING);
        // This fails if a larger scale-out has begun. So any that begins later lists every key that this run touches.
        StripeSnapshot fenced = StripeSnapshot.of(stores);
        fenced.ceilings()
                .forEach((name, ceiling) ->
                        stores.forEach(store -> store.getAndUpdate(name, stored -> stored == null ? ceiling : stored)));
        SortedMap<String, Long> starts = new TreeMap<>();
        CounterMover mover =
                new CounterMover(fenced.byPlace().stream().map(stores::get).toList(), clock);
        for (String key : fenced.keysToMove()) {
            starts.put(key, mover.move(key));
            onKeyMoved.accept(key);
        }
        advance(fenced, Phase.READY);
        ScaleOutPlan done = describe(joined, starts);
        if (joined.from() < size) {
            log.info("The id counters are now on {} stripes, by residue: {}.", size, done.stripes());
        }
        return done;
    }

    /** Returns whether any store was without a label. */
    private boolean label(StripeSnapshot snapshot) {
        List<SegmentStore> blank = IntStream.range(0, size)
                .filter(index -> snapshot.record(index) == null)
                .mapToObj(stores::get)
                .toList();
        for (SegmentStore store : blank) {
            Counter label = StripeRecord.newLabel().replacing(null);
            store.getAndUpdate(Keys.STRIPE, stored -> stored == null ? label : stored);
        }
        return !blank.isEmpty();
    }

    /**
     * Returns false if another run was quicker. New stores go first, so that a mistake there disturbs no node; within each
     * group every run takes the same order, so that competing runs meet at its first store.
     */
    private boolean join(StripeSnapshot snapshot) {
        List<String> labels = labelsOf(snapshot);
        List<Integer> places = IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(place -> place < snapshot.from())
                        .thenComparing(labels::get))
                .toList();
        for (int place : places) {
            int index = snapshot.byPlace().get(place);
            SegmentStore store = stores.get(index);
            StripeRecord expected = Objects.requireNonNull(snapshot.record(index));
            if (expected.size() < size) {
                StripeRecord joining = new StripeRecord(labels, place, snapshot.from(), Phase.JOINING);
                Counter found = store.getAndUpdate(
                        Keys.STRIPE,
                        stored -> expected.equals(StripeRecord.parse(stored, store))
                                ? joining.replacing(stored)
                                : stored);
                if (!expected.equals(StripeRecord.parse(found, store))) {
                    return false;
                }
            }
        }
        return true;
    }

    private void advance(StripeSnapshot snapshot, Phase phase) {
        List<String> labels = labelsOf(snapshot);
        for (SegmentStore store : stores) {
            store.getAndUpdate(Keys.STRIPE, stored -> {
                StripeRecord record = StripeRecord.parse(stored, store);
                return record != null
                                && record.labels().equals(labels)
                                && record.phase().compareTo(phase) < 0
                        ? new StripeRecord(labels, record.place(), record.from(), phase).replacing(stored)
                        : stored;
            });
        }
    }

    private static List<String> labelsOf(StripeSnapshot snapshot) {
        return snapshot.byPlace().stream()
                .map(index -> Objects.requireNonNull(snapshot.record(index)).label())
                .toList();
    }

    private ScaleOutPlan describe(StripeSnapshot snapshot, SortedMap<String, Long> keys) {
        return new ScaleOutPlan(
                snapshot.from(),
                snapshot.byPlace().stream().map(new StripeErrors(stores)::name).toList(),
                keys);
    }
}
