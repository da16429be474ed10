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
 * Stands in for the counters of an application that has no database for them. Whoever asks for an id gets the reason.
 *
 * @param passesCheck true if there is no DataSource at all, as in a test that excludes it, which should still start
 */
record MissingStore(Supplier<StoreSetupException> refusal, boolean passesCheck) implements SegmentStore {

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
        if (!passesCheck) {
            throw refusal.get();
        }
        LoggerFactory.getLogger(MissingStore.class)
                .warn("No id can be drawn. {}", refusal.get().getMessage());
    }

    @Override
    public String toString() {
        return "no database";
    }
}
