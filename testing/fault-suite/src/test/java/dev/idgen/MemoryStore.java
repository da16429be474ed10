package dev.idgen;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Answers at once, so that replies race the callers that caused them. */
final class MemoryStore implements SegmentStore {
    private final Map<String, Counter> counters = new HashMap<>();

    @Override
    public synchronized Counter getAndUpdate(String name, Change change) {
        Counter before = counters.get(name);
        counters.compute(name, (key, current) -> change.apply(current));
        return before;
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        Map<String, Counter> found = readAll();
        found.keySet().retainAll(names);
        return found;
    }

    @Override
    public synchronized Map<String, Counter> readAll() {
        return new HashMap<>(counters);
    }
}
