package dev.idgen.examples.stripes;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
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
        SortedMap<String, Long> tops = new TreeMap<>();
        from.readAll().forEach((key, counter) -> {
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
