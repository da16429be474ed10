package dev.idgen.internal.source;

import java.util.Map;
import java.util.TreeMap;

/** One key's demand and budget, and every id that it has issued. */
final class SimulatedKey {
    private final String name;
    private final KeyRange range;
    private final long idsPerDay;
    private final long budgetPerYear;

    /** From the first id of each range to its last. */
    private final TreeMap<Long, Long> issued = new TreeMap<>();

    /**
     * @param range what the nodes are told about the key
     * @param budgetPerYear how far the counter may rise, with its leaps
     */
    SimulatedKey(String name, KeyRange range, long idsPerDay, long budgetPerYear) {
        this.name = name;
        this.range = range;
        this.idsPerDay = idsPerDay;
        this.budgetPerYear = budgetPerYear;
    }

    String name() {
        return name;
    }

    KeyRange range() {
        return range;
    }

    long idsPerDay() {
        return idsPerDay;
    }

    void onIssued(Segment ids) {
        Map.Entry<Long, Long> below = issued.floorEntry(ids.last());
        if (below != null && below.getValue() >= ids.first()) {
            throw new AssertionError(name + " repeats the id " + Math.max(below.getKey(), ids.first()));
        }
        issued.put(ids.first(), ids.last());
    }

    /** For a key that is allowed to issue the ids of lost rows again. */
    void forgetAbove(long value) {
        issued.tailMap(value, false).clear();
    }

    void requireWithinBudget(int years) {
        long highest = issued.lastEntry().getValue();
        if (highest > years * budgetPerYear) {
            throw new AssertionError(name + " is being used up: it has reached " + highest + " in year " + years);
        }
    }
}
