package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Page;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one store's rows: the keys' counters and idgen's own records. */
public final class Records {
    private Records() {}

    public static @Nullable Counter read(SegmentStore store, String name) {
        return store.read(Set.of(name)).get(name);
    }

    public static void forEach(SegmentStore store, String prefix, BiConsumer<String, Counter> action) {
        forEachPage(store, prefix, page -> page.forEach(action));
    }

    /** A table's page starts with the last row of the page before, which is left out here. */
    static void forEachPage(SegmentStore store, String prefix, Consumer<SortedMap<String, Counter>> action) {
        Page page = new Page(Map.of(), null);
        do {
            Set<String> before = page.counters().keySet();
            page = store.scan(prefix, page.next());
            SortedMap<String, Counter> fresh = new TreeMap<>(page.counters());
            fresh.keySet().removeIf(before::contains);
            action.accept(fresh);
        } while (page.next() != null);
    }
}
