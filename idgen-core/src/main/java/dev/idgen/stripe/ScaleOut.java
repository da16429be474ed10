package dev.idgen.stripe;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.stripe.StripeRecord.Phase;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the listed stores one set. A set's first start is a scale-out from no stripes.
 *
 * <ol>
 *   <li>Label each store, which changes nothing for nodes and exposes a store that is listed twice.
 *   <li>Have each store join the new roster. That fences the creation of keys, and of two rival rosters at most one
 *       gets all of its stores.
 *   <li>List the keys. For each, fence its row on every store, then restart all rows above the highest.
 *   <li>Mark each store ready.
 * </ol>
 *
 * <p>Each write is one atomic change that only ever goes forward. So any number of runs may overlap, and any may stop
 * at any point ({@code ScaleOutTest}).
 */
final class ScaleOut {
    private static final Logger log = LoggerFactory.getLogger(StripedSegmentStore.class);

    private final List<SegmentStore> stores;
    private final int size;

    ScaleOut(List<SegmentStore> stores) {
        this.stores = stores;
        this.size = stores.size();
    }

    ScaleOutPlan plan() {
        Survey survey = Survey.of(stores);
        SortedMap<String, Long> tops = new TreeMap<>();
        survey.keysToMove().forEach(key -> tops.put(key, survey.topOf(key)));
        return describe(survey, tops);
    }

    ScaleOutPlan run() {
        return run(Survey.of(stores), false);
    }

    /** Forms a new set, or finishes forming it. Stores that are in use are left to an operator's scale-out. */
    void startSet() {
        run(Survey.of(stores), true);
    }

    /** Throws unless {@link #startSet} could do its work. */
    void checkStart() {
        requireFirstStart(Survey.of(stores));
    }

    private void requireFirstStart(Survey survey) {
        if (survey.from() == 0 || survey.from() == size) {
            return;
        }
        if (survey.isUnderWay()) {
            throw new IdGenException("A scale-out to " + size
                    + " stripes is under way. If none is running, run the last one again to finish it.");
        }
        Mistakes mistakes = new Mistakes(stores);
        throw survey.from() == 1
                ? mistakes.needsScaleOut(survey.byPlace().get(0))
                : mistakes.notAStripe(survey.byPlace().get(survey.from()));
    }

    private ScaleOutPlan run(Survey first, boolean onlyFirstStart) {
        Survey joined = first;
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
            joined = Survey.of(stores);
        }
        advance(joined, Phase.MOVING);
        // Fails if a wider scale-out has begun. So one that overtakes this run lists every key that this run touches.
        Survey fenced = Survey.of(stores);
        SortedMap<String, Long> cuts = new TreeMap<>();
        fenced.keysToMove().forEach(key -> cuts.put(key, move(key, fenced.byPlace())));
        advance(fenced, Phase.READY);
        ScaleOutPlan done = describe(joined, cuts);
        if (joined.from() < size) {
            log.info("The id counters are now on {} stripes, by residue: {}.", size, done.stripes());
        }
        return done;
    }

    /** Returns whether any store was without a label. */
    private boolean label(Survey survey) {
        List<SegmentStore> blank = IntStream.range(0, size)
                .filter(index -> survey.record(index) == null)
                .mapToObj(stores::get)
                .toList();
        for (SegmentStore store : blank) {
            Counter label = StripeRecord.newLabel().replacing(null);
            store.getAndUpdate(Keys.STRIPE, stored -> stored == null ? label : stored);
        }
        return !blank.isEmpty();
    }

    /**
     * Returns false if a rival was quicker. New stores go first, so that a mistake there disturbs no node; within each
     * group every run takes the same order, so that rivals meet at its first store.
     */
    private boolean join(Survey survey) {
        List<String> roster = rosterOf(survey);
        List<Integer> places = IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(place -> place < survey.from())
                        .thenComparing(roster::get))
                .toList();
        for (int place : places) {
            int index = survey.byPlace().get(place);
            SegmentStore store = stores.get(index);
            StripeRecord surveyed = Objects.requireNonNull(survey.record(index));
            if (surveyed.size() < size) {
                StripeRecord joining = new StripeRecord(roster, place, survey.from(), Phase.JOINING);
                Counter found = store.getAndUpdate(
                        Keys.STRIPE,
                        stored -> surveyed.equals(StripeRecord.parse(stored, store))
                                ? joining.replacing(stored)
                                : stored);
                if (!surveyed.equals(StripeRecord.parse(found, store))) {
                    return false;
                }
            }
        }
        return true;
    }

    private void advance(Survey survey, Phase phase) {
        List<String> roster = rosterOf(survey);
        for (SegmentStore store : stores) {
            store.getAndUpdate(Keys.STRIPE, stored -> {
                StripeRecord record = StripeRecord.parse(stored, store);
                return record != null
                                && record.roster().equals(roster)
                                && record.phase().compareTo(phase) < 0
                        ? new StripeRecord(roster, record.place(), record.from(), phase).replacing(stored)
                        : stored;
            });
        }
    }

    private static List<String> rosterOf(Survey survey) {
        return survey.byPlace().stream()
                .map(index -> Objects.requireNonNull(survey.record(index)).label())
                .toList();
    }

    /** Returns the value above which the key continues. A row that another run has moved already is above it too. */
    private long move(String key, List<Integer> byPlace) {
        Counter highest = Counter.unused(1);
        // New stores first: one that cannot take the row then leaves the key in service.
        for (int place = size - 1; place >= 0; place--) {
            Counter found = stores.get(byPlace.get(place)).getAndUpdate(key, this::fence);
            highest = found == null ? highest : covering(highest, found);
        }
        Counter cut = highest;
        for (int place = 0; place < size; place++) {
            int residue = place;
            stores.get(byPlace.get(place))
                    .getAndUpdate(
                            key,
                            row -> row != null && row.stride() == -size
                                    ? covering(row, cut).placed(size, residue)
                                    : row);
        }
        return cut.top();
    }

    private Counter fence(@Nullable Counter stored) {
        Counter row = stored == null ? Counter.unused(1) : stored;
        return Math.abs(row.stride()) < size ? row.placed(-size, row.residue()) : row;
    }

    /** {@code row}, raised to all that {@code other} has reached. */
    private static Counter covering(Counter row, Counter other) {
        return new Counter(
                Math.max(row.top(), other.top()),
                Math.max(row.floor(), other.floor()),
                Math.max(row.step(), other.step()),
                row.stride(),
                row.residue(),
                row.birth(),
                row.description().isEmpty() ? other.description() : row.description());
    }

    private ScaleOutPlan describe(Survey survey, SortedMap<String, Long> keys) {
        return new ScaleOutPlan(
                survey.from(),
                survey.byPlace().stream().map(new Mistakes(stores)::name).toList(),
                keys);
    }
}
