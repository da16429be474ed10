package dev.idgen.examples.stripes;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Makes every key of one store continue in another. No node may use the old store from the start of this on. */
final class Move {
    private Move() {}

    /**
     * Returns the value above which each key continues.
     *
     * @param margin how far a stripe that can no longer be read may have been ahead of the others
     */
    static SortedMap<String, Long> run(SegmentStore from, IdAllocator to, long margin) {
        Map<String, Counter> counters = from.readAll();
        int listed = from.stripes().size();
        if (margin == 0 && counters.values().stream().anyMatch(counter -> Math.abs(counter.stride()) > listed)) {
            throw new IllegalArgumentException("The old set has more stripes than the " + listed
                    + " listed, and they may be ahead. List them all or, if one is lost, give a margin.");
        }
        SortedMap<String, Long> tops = new TreeMap<>();
        counters.forEach((key, counter) -> {
            if (!key.startsWith("idgen:")) {
                tops.put(key, counter.top() + Math.min(margin, Long.MAX_VALUE - counter.top()));
            }
        });
        if (tops.isEmpty()) {
            throw new IllegalArgumentException("There are no counters in " + from + ". Is it the right store?");
        }
        tops.forEach((key, top) -> to.sequence(key).skipPast(top));
        return tops;
    }
}
