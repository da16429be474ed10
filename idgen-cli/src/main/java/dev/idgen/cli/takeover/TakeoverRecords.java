package dev.idgen.cli.takeover;

import static java.util.Comparator.comparingLong;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.cli.stored.Floors;
import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.access.Stripes;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.Ceiling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the store holds about one key's takeover, on every stripe. Each change of a ceiling raises its {@code above}, so
 * of two records the one with the higher value is the later.
 */
record TakeoverRecords(SegmentStore store, String key) {
    /**
     * @param ceiling the latest on any stripe
     * @param published whether every stripe has that ceiling, and has told the running nodes to move above it
     * @param counter the highest id that idgen has reserved or skipped
     */
    record Reading(Ceiling ceiling, boolean published, long counter, boolean hasCounter, Optional<TakeoverPlan> plan) {
        boolean isOpen() {
            return !ceiling.isLifted();
        }

        boolean isFinished() {
            return ceiling.isLifted() && ceiling.above() > 0;
        }

        /** The hole of a start that has not reached its end. */
        Optional<Ceiling> pendingHole(TargetTable table) {
            return plan.filter(
                            it -> it.isFor(table.name().toString()) && it.hole().above() > ceiling.above())
                    .map(TakeoverPlan::hole);
        }
    }

    Reading read() {
        if (store.isForeign()) {
            throw new CommandException("A takeover needs idgen's own table layout, which " + store + " lacks.");
        }
        List<Ceiling> ceilings = new ArrayList<>();
        List<Counter> counters = new ArrayList<>();
        List<TakeoverPlan> plans = new ArrayList<>();
        boolean hasCounter = false;
        for (SegmentStore stripe : Stripes.of(store)) {
            Map<String, Counter> found = stripe.read(Set.of(key, Ceiling.nameFor(key), planName()));
            ceilings.add(Ceiling.parse(found.get(Ceiling.nameFor(key))));
            counters.add(found.getOrDefault(key, Counter.unused(1)));
            hasCounter |= found.containsKey(key);
            TakeoverPlan.parse(found.get(planName())).ifPresent(plans::add);
        }
        Ceiling latest = ceilings.stream().max(comparingLong(Ceiling::above)).orElseThrow();
        return new Reading(
                latest,
                ceilings.stream().allMatch(latest::equals)
                        && counters.stream().allMatch(counter -> counter.floor() >= latest.above()),
                counters.stream().mapToLong(Counter::top).max().orElseThrow(),
                hasCounter,
                plans.stream().findFirst());
    }

    /** Throws unless the store still has this ceiling and this plan, on which a decision rests. */
    void requireUnchanged(Ceiling ceiling, Optional<TakeoverPlan> plan) {
        Reading now = read();
        if (!now.ceiling.equals(ceiling) || !now.plan.equals(plan)) {
            throw overtaken();
        }
    }

    /** Replaces the plan that was read. Stripes may differ after an interruption, so the first one decides. */
    void save(TakeoverPlan plan, Optional<TakeoverPlan> previous) {
        Predicate<@Nullable Counter> isExpected =
                stored -> stored == null || TakeoverPlan.parse(stored).equals(previous);
        Counter found = Stripes.of(store)
                .get(0)
                .getAndUpdate(planName(), stored -> isExpected.test(stored) ? plan.replacing(stored) : stored);
        if (!isExpected.test(found) && !TakeoverPlan.parse(found).equals(Optional.of(plan))) {
            throw overtaken();
        }
        Stripes.of(store).stream().skip(1).forEach(stripe -> stripe.getAndUpdate(planName(), plan::replacing));
    }

    /**
     * Writes the ceiling, and moves running nodes above its start at their next poll.
     *
     * @param previous the ceiling on which the caller's decision rests
     */
    void publish(Ceiling next, Ceiling previous) {
        for (SegmentStore stripe : Stripes.of(store)) {
            Ceiling found = Ceiling.parse(stripe.getAndUpdate(
                    Ceiling.nameFor(key),
                    stored -> mayReplace(Ceiling.parse(stored), previous) ? next.replacing(stored, key) : stored));
            if (!mayReplace(found, previous) && !found.equals(next)) {
                throw overtaken();
            }
        }
        Floors.raise(store, key, next.above());
    }

    private CommandException overtaken() {
        return new CommandException("Somebody else has changed the takeover of " + Keys.quote(key)
                + " since this plan was made. Run the command again, for a new plan.");
    }

    private static boolean mayReplace(Ceiling stored, Ceiling previous) {
        return stored.equals(previous) || stored.above() < previous.above();
    }

    private String planName() {
        return TakeoverPlan.nameFor(key);
    }
}
