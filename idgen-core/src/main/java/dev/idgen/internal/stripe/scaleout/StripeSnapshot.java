package dev.idgen.internal.stripe.scaleout;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.stripe.membership.Scans;
import dev.idgen.internal.stripe.membership.StripeErrors;
import dev.idgen.internal.stripe.membership.StripeRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records and counters of all listed stores, read while no record changed. It works out each store's place. */
final class StripeSnapshot {
    private final StripeErrors errors;
    private final List<@Nullable StripeRecord> records;
    private final List<Map<String, Counter>> counters;
    private final List<Integer> byPlace = new ArrayList<>();
    private final int from;

    /** Throws if the stores cannot become one set. */
    static StripeSnapshot of(List<SegmentStore> stores) {
        return of(stores, SegmentStore::readAll);
    }

    /** As {@link #of}, but it reads only enough counters to tell whether a store is in use, so it knows no keys. */
    static StripeSnapshot withoutKeys(List<SegmentStore> stores) {
        return of(
                stores,
                store -> Scans.pages(store)
                        .filter(StripeSnapshot::hasIssued)
                        .findFirst()
                        .orElse(Map.of()));
    }

    private static StripeSnapshot of(List<SegmentStore> stores, Function<SegmentStore, Map<String, Counter>> read) {
        // A record never returns to an earlier value, so two equal rounds show that none changed in between.
        List<@Nullable StripeRecord> before = recordsIn(stores);
        while (true) {
            List<Map<String, Counter>> counters = stores.stream().map(read).toList();
            List<@Nullable StripeRecord> after = recordsIn(stores);
            if (after.equals(before)) {
                return new StripeSnapshot(new StripeErrors(stores), after, counters);
            }
            before = after;
        }
    }

    private static List<@Nullable StripeRecord> recordsIn(List<SegmentStore> stores) {
        return stores.stream().map(StripeRecord::readFrom).toList();
    }

    private StripeSnapshot(
            StripeErrors errors, List<@Nullable StripeRecord> records, List<Map<String, Counter>> counters) {
        this.errors = errors;
        this.records = records;
        this.counters = counters;
        errors.requireAgreement(records);
        StripeRecord widest = members()
                .max(Comparator.comparingInt(StripeRecord::size).thenComparing(StripeRecord::phase))
                .orElse(null);
        if (widest == null) {
            indexes().filter(index -> hasIssued(index)).findFirst().ifPresent(byPlace::add);
        } else {
            IntStream.range(0, widest.size()).forEach(place -> byPlace.add(holderOf(place, widest)));
        }
        from = widest != null && isUnderWay() ? widest.from() : byPlace.size();
        if (isUnderWay() && byPlace.size() < records.size()) {
            throw errors.unfinished(byPlace.size());
        }
        for (int index : indexes().filter(i -> !byPlace.contains(i)).toList()) {
            if (hasIssued(index)) {
                throw errors.ownCounters(index);
            }
            byPlace.add(index);
        }
    }

    private int holderOf(int place, StripeRecord widest) {
        for (int index = 0; index < records.size(); index++) {
            StripeRecord record = records.get(index);
            if (record != null && record.label().equals(widest.labels().get(place))) {
                if (record.size() < widest.agreed().size()) {
                    throw errors.restored(index, record.size(), widest.size());
                }
                return index;
            }
        }
        throw errors.missing(place, widest.size());
    }

    private boolean hasIssued(int index) {
        return hasIssued(counters.get(index));
    }

    /** A row that an operator has only prepared has no stride. */
    private static boolean hasIssued(Map<String, Counter> rows) {
        return rows.entrySet().stream()
                .anyMatch(row -> !Keys.isOwn(row.getKey()) && row.getValue().stride() != 0);
    }

    private Stream<Integer> indexes() {
        return IntStream.range(0, records.size()).boxed();
    }

    private Stream<StripeRecord> members() {
        return records.stream().filter(Objects::nonNull).filter(StripeRecord::isInASet);
    }

    /** The index in the list of each place's store. Stripes keep their places; new stores follow as listed. */
    List<Integer> byPlace() {
        return byPlace;
    }

    /** How many of the stores were in use before this change. */
    int from() {
        return from;
    }

    @Nullable
    StripeRecord record(int index) {
        return records.get(index);
    }

    private long ready() {
        return members()
                .filter(record -> record.isReady() && record.size() == records.size())
                .count();
    }

    boolean isUnderWay() {
        return members().anyMatch(record -> !record.isReady());
    }

    /** The keys that have yet to reach the new stride on some store. */
    SortedSet<String> keysToMove() {
        int size = records.size();
        // In a finished set the only work left can be a fenced row, from a run that a faster one overtook.
        boolean finished = from == size || (from == 0 && ready() > 0);
        SortedSet<String> keys = new TreeSet<>();
        counters.forEach(rows -> keys.addAll(rows.keySet()));
        keys.removeIf(key -> Keys.isOwn(key)
                || (finished
                        ? rowsOf(key).noneMatch(row -> row.stride() < 0)
                        : rowsOf(key).filter(row -> row.stride() == size).count() == size));
        return keys;
    }

    /** The records of takeovers, by name, which every stripe must have. */
    Map<String, Counter> ceilings() {
        return counters.stream()
                .flatMap(rows -> rows.entrySet().stream())
                .filter(row -> row.getKey().startsWith(Keys.CEILING_PREFIX))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, other) -> first));
    }

    long topOf(String key) {
        return rowsOf(key).mapToLong(Counter::top).max().orElse(0);
    }

    private Stream<Counter> rowsOf(String key) {
        return counters.stream().map(rows -> rows.get(key)).filter(Objects::nonNull);
    }
}
