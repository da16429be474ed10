package dev.idgen;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;

/** Makes nodes on one store, and closes them after each test. */
public abstract class StoreFixture {
    /** Generous, so that a busy machine fails no test. */
    protected static final Duration PATIENT = Duration.ofSeconds(60);

    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();

    /** A new client of the counters. All clients of one test see the same ones, and each test starts with none. */
    protected abstract SegmentStore connect();

    /** Closed after the test, last in, first out. */
    protected <T extends AutoCloseable> T closing(T resource) {
        opened.add(0, resource);
        return resource;
    }

    protected SegmentStore store() {
        return closing(connect());
    }

    protected IdAllocator node() {
        return node(builder -> builder);
    }

    protected IdAllocator node(UnaryOperator<IdAllocator.Builder> settings) {
        return node(connect(), settings);
    }

    protected IdAllocator node(SegmentStore store, UnaryOperator<IdAllocator.Builder> settings) {
        return closing(
                settings.apply(IdAllocator.builder(store).timeout(PATIENT)).build());
    }

    protected Counter counter(String key) {
        try (SegmentStore store = connect()) {
            return store.read(Set.of(key)).get(key);
        }
    }

    protected Map<String, Counter> backup() {
        try (SegmentStore store = connect()) {
            return store.readAll();
        }
    }

    protected void restore(Map<String, Counter> backup) {
        try (SegmentStore store = connect()) {
            Set<String> names = new HashSet<>(store.readAll().keySet());
            names.addAll(backup.keySet());
            names.forEach(name -> store.getAndUpdate(name, current -> backup.get(name)));
        }
    }

    @AfterEach
    protected void closeWhatWasOpened() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }
}
