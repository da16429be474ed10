package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.cli.connect.Stores;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.access.Stripes;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.stripe.membership.StripeRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The listed stores, read as one. */
public record StoreSet(List<StoreState> members) {
    /** Stripes differ only in the middle of a takeover's step. The ceiling then counts until all have lifted it. */
    private static final BinaryOperator<Ceiling> LOWER = BinaryOperator.minBy(Comparator.comparingLong(Ceiling::upTo));

    /** Takes the stores as they are. Throws if one does not answer. */
    public static StoreSet read(Stores stores) {
        return new StoreSet(stores.listed().stream().map(StoreState::read).toList());
    }

    /** Also throws if a node would refuse or pass over one of the stores. */
    public static StoreSet readChecked(Stores stores) {
        Stripes.of(stores.combined()).forEach(SegmentStore::check);
        return read(stores);
    }

    /** How many stripes of the set are not among the members. */
    public int missingStripes() {
        List<String> labels = stripes()
                .max(Comparator.comparingInt(StripeRecord::size))
                .map(StripeRecord::labels)
                .orElse(List.of());
        return (int) labels.stream()
                .filter(label -> stripes().noneMatch(stripe -> stripe.label().equals(label)))
                .count();
    }

    public boolean isScalingOut() {
        return stripes().anyMatch(stripe -> !stripe.isReady());
    }

    /** Whether the first write will make these stores the stripes of a new set. */
    public boolean formsASet() {
        return members.size() > 1 && stripes().findAny().isEmpty();
    }

    /** For a change that must reach every stripe. */
    public void requireWhole() {
        if (missingStripes() > 0) {
            throw new CommandException(describeMissing() + " List them all.");
        }
        if (isScalingOut()) {
            throw new CommandException("A scale-out is under way. Wait for it or, if it has stopped, run it again.");
        }
    }

    public String describeMissing() {
        return "The set has " + stripes().mapToInt(StripeRecord::size).max().orElse(1) + " stripes, and "
                + missingStripes() + " of them " + (missingStripes() == 1 ? "is" : "are") + " missing.";
    }

    private Stream<StripeRecord> stripes() {
        return members.stream().map(StoreState::stripe).filter(Objects::nonNull);
    }

    /** Reads a key, given in any form that the nodes accept. */
    public KeyState key(String given) {
        String key = Keys.nameIn(members.get(0).store(), given);
        String ceilingName = Ceiling.nameFor(key);
        List<Map<String, Counter>> found = members.stream()
                .map(member -> member.store().read(Set.of(key, ceilingName)))
                .toList();
        Ceiling ceiling = found.stream()
                .flatMap(rows -> Stream.ofNullable(rows.get(ceilingName)))
                .map(Ceiling::parse)
                .reduce(LOWER)
                .orElse(Ceiling.NONE);
        return new KeyState(key, rowsOf(key, found), ceiling);
    }

    public Optional<TakeoverPlan> takeoverOf(KeyState key) {
        return members.stream()
                .flatMap(member ->
                        TakeoverPlan.parse(Records.read(member.store(), TakeoverPlan.nameFor(key.key()))).stream())
                .findFirst();
    }

    /** Visits each key with the first store that has it, so that no list of the keys seen is needed. */
    public void forEachKey(Consumer<KeyState> action) {
        Map<String, Ceiling> ceilings = new HashMap<>();
        for (StoreState member : members) {
            Records.forEach(
                    member.store(),
                    Keys.CEILING_PREFIX,
                    (name, record) -> ceilings.merge(name, Ceiling.parse(record), LOWER));
        }
        for (StoreState member : members) {
            Records.forEachPage(member.store(), "", page -> {
                page.keySet().removeIf(Keys::isOwn);
                List<Map<String, Counter>> found = members.stream()
                        .map(other ->
                                other.equals(member) ? page : other.store().read(page.keySet()))
                        .toList();
                for (String key : page.keySet()) {
                    List<KeyState.StoreCounter> rows = rowsOf(key, found);
                    if (rows.get(0).store().equals(member)) {
                        action.accept(
                                new KeyState(key, rows, ceilings.getOrDefault(Ceiling.nameFor(key), Ceiling.NONE)));
                    }
                }
            });
        }
    }

    private List<KeyState.StoreCounter> rowsOf(String key, List<Map<String, Counter>> foundByMember) {
        List<KeyState.StoreCounter> rows = new ArrayList<>();
        for (int index = 0; index < members.size(); index++) {
            Counter counter = foundByMember.get(index).get(key);
            if (counter != null) {
                rows.add(new KeyState.StoreCounter(members.get(index), counter));
            }
        }
        return rows;
    }
}
