package dev.idgen.faults;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Broken on purpose: it saves a read by trusting its own copy of a counter, which other nodes have since raised. */
final class CachingStore implements SegmentStore {
    private final SegmentStore store;
    private final Map<String, Counter> copies = new HashMap<>();

    private CachingStore(SegmentStore store) {
        this.store = store;
    }

    static Endpoint inFrontOf(Endpoint endpoint) {
        return () -> new CachingStore(endpoint.open());
    }

    @Override
    public synchronized Counter getAndUpdate(String name, Change change) {
        Counter copy = copies.get(name);
        Counter stored = store.getAndUpdate(name, current -> change.apply(copy == null ? current : copy));
        Counter before = copy == null ? stored : copy;
        copies.put(name, change.apply(before));
        return before;
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        return store.read(names);
    }

    @Override
    public Map<String, Counter> readAll() {
        return store.readAll();
    }

    @Override
    public void disconnect() {
        store.disconnect();
    }
}
