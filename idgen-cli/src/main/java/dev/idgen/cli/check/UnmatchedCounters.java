package dev.idgen.cli.check;

import dev.idgen.cli.check.Finding.Level;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.internal.config.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;

/**
 * The counters that belong to no table, as far as the command can tell. Those of business numbers and of other databases
 * are in order. But one such as {@code orders}, beside tables such as {@code orders_0}, was probably meant to be checked.
 */
final class UnmatchedCounters {
    private static final int MOST_NAMED = 20;

    private final List<Finding> findings = new ArrayList<>();
    private final List<String> named = new ArrayList<>();
    private long count;

    private UnmatchedCounters() {}

    /** @param tablesWithoutCounter their names in lower case */
    static List<Finding> find(StoreSet stores, Set<String> keysOfTables, NavigableSet<String> tablesWithoutCounter) {
        UnmatchedCounters unmatched = new UnmatchedCounters();
        stores.forEachKey(key -> {
            if (!keysOfTables.contains(key.key())) {
                unmatched.add(key.key(), tablesWithoutCounter);
            }
        });
        return unmatched.findings();
    }

    private void add(String key, NavigableSet<String> tablesWithoutCounter) {
        String stem = key.toLowerCase(Locale.ROOT);
        for (String table : tablesWithoutCounter.subSet(stem, stem + Character.MAX_VALUE)) {
            String suffix = table.substring(stem.length());
            if (suffix.matches("_?\\d.*")) {
                String pattern = stem + (suffix.startsWith("_") ? "_*" : "*");
                findings.add(new Finding(
                        Level.WARNING,
                        "The counter " + Keys.quote(key) + " matches no table, and was not checked. If " + table
                                + " is one of its shards, add --key '" + pattern + "=" + key + "'."));
                return;
            }
        }
        if (++count <= MOST_NAMED) {
            named.add(Keys.quote(key));
        }
    }

    private List<Finding> findings() {
        if (count > 0) {
            findings.add(new Finding(
                    Level.NOTE,
                    "These counters match no table, and were not checked: " + String.join(", ", named)
                            + (count > MOST_NAMED ? " and " + (count - MOST_NAMED) + " more" : "")
                            + ". If a table uses one, add --key TABLE=KEY."));
        }
        return findings;
    }
}
