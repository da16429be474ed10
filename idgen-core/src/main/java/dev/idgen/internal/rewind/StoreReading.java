package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows from one read of a store. It keeps the names that were asked for, since only those are known to be missing. */
public record StoreReading(Set<String> asked, Map<String, Counter> rows) {
    public static StoreReading of(SegmentStore store, Set<String> names) {
        return new StoreReading(names, store.read(names));
    }

    public @Nullable Counter get(String name) {
        return rows.get(name);
    }
}
