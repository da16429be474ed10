package dev.idgen.stripe;

import dev.idgen.internal.config.Keys;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a scale-out would do, or has done. {@code toString()} shows it to an operator.
 *
 * @param from how many stripes were in use before; 0 for a new set
 * @param stripes each store's index in the list and its name, by residue
 * @param keys each key that moves, and the value above which it continues. In a dry run that is its highest value so
 *     far, which running nodes still raise.
 */
public record ScaleOutPlan(int from, List<String> stripes, SortedMap<String, Long> keys) {
    public ScaleOutPlan {
        stripes = List.copyOf(stripes);
        keys = Collections.unmodifiableSortedMap(new TreeMap<>(keys));
    }

    /** How many stripes there are afterwards, which is the new stride. */
    public int to() {
        return stripes.size();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("Stripes: " + (from == to() ? "already " : from + " -> ") + to());
        for (int residue = 0; residue < to(); residue++) {
            text.append("\n  residue " + residue + (residue < from ? ": " : " (new): ") + stripes.get(residue));
        }
        text.append("\nKeys to move: " + keys.size());
        keys.forEach((key, top) -> text.append("\n  " + Keys.quote(key) + " continues above " + top));
        return text.toString();
    }
}
