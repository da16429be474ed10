package dev.idgen.stripe;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The way to a real store, which a test can cut, watch or point elsewhere. Closing it leaves the store open. */
final class Wire implements SegmentStore {
    private volatile SegmentStore store;
    private volatile Consumer<String> beforeChange = name -> {};
    private volatile RuntimeException failure;

    Wire(SegmentStore store) {
        this.store = store;
    }

    void pointAt(SegmentStore other) {
        store = other;
    }

    Wire beforeChange(Consumer<String> action) {
        beforeChange = action;
        return this;
    }

    Wire cut() {
        return failWith(new IllegalStateException("The wire is cut"));
    }

    Wire failWith(RuntimeException exception) {
        failure = exception;
        return this;
    }

    void mend() {
        failure = null;
    }

    private SegmentStore reach() {
        RuntimeException current = failure;
        if (current != null) {
            throw current;
        }
        return store;
    }

    @Override
    public Counter getAndUpdate(String name, Change change) {
        beforeChange.accept(name);
        return reach().getAndUpdate(name, change);
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        return reach().read(names);
    }

    @Override
    public Map<String, Counter> readAll() {
        return reach().readAll();
    }

    @Override
    public String toString() {
        return store.toString();
    }
}
