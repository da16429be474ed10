package dev.idgen.releases;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStoreContract;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** "A store of your own" from the manual of release 0.1: one atomic change and two reads must remain enough. */
class ReleasedStoreTest extends SegmentStoreContract {
    private final Map<String, Counter> counters = new HashMap<>();

    @Override
    protected SegmentStore connect() {
        return new SegmentStore() {
            @Override
            public Counter getAndUpdate(String name, Change change) {
                synchronized (counters) {
                    Counter before = counters.get(name);
                    counters.compute(name, (same, current) -> change.apply(current));
                    return before;
                }
            }

            @Override
            public Map<String, Counter> read(Set<String> names) {
                Map<String, Counter> found = readAll();
                found.keySet().retainAll(names);
                return found;
            }

            @Override
            public Map<String, Counter> readAll() {
                synchronized (counters) {
                    return new HashMap<>(counters);
                }
            }
        };
    }
}
