package dev.idgen.spring.internal.table;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.internal.access.Stripes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/** Reads counters past the allocator, which would keep any key that it is asked for. */
public final class StoredCounters {

    private StoredCounters() {}

    /** The highest of each name. As for a reservation, one stripe that answers is enough. */
    public static Map<String, Counter> read(SegmentStore store, Set<String> names) {
        Map<String, Counter> highest = new HashMap<>();
        List<IdGenException> failures = new ArrayList<>();
        for (SegmentStore stripe : Stripes.of(store)) {
            try {
                stripe.read(names)
                        .forEach((name, counter) -> highest.merge(
                                name, counter, BinaryOperator.maxBy(Comparator.comparingLong(Counter::top))));
            } catch (IdGenException e) {
                failures.add(e);
            }
        }
        if (failures.size() == Stripes.of(store).size()) {
            throw failures.get(0);
        }
        return highest;
    }
}
