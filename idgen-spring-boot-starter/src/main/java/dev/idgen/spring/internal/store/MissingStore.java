package dev.idgen.spring.internal.store;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Stands in for the counters of an application that has no database, such as a test that excludes the DataSource. The
 * application starts, and whoever asks for an id gets the reason.
 */
record MissingStore(Supplier<StoreSetupException> refusal) implements SegmentStore {

    @Override
    public @Nullable Counter getAndUpdate(String name, Change change) {
        throw refusal.get();
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        throw refusal.get();
    }

    @Override
    public Map<String, Counter> readAll() {
        throw refusal.get();
    }

    @Override
    public void check() {
        LoggerFactory.getLogger(MissingStore.class)
                .warn("No id can be drawn. {}", refusal.get().getMessage());
    }

    @Override
    public String toString() {
        return "no database";
    }
}
