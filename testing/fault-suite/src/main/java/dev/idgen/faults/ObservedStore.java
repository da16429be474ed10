package dev.idgen.faults;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports what passes between the allocator and a store, so that the checker need not take the allocator's word. */
final class ObservedStore implements SegmentStore {
    private final SegmentStore store;
    private final int index;
    private final Consumer<Event> events;

    ObservedStore(SegmentStore store, int index, Consumer<Event> events) {
        this.store = store;
        this.index = index;
        this.events = events;
    }

    @Override
    public @Nullable Counter getAndUpdate(String name, Change change) {
        long began = System.nanoTime();
        Counter before;
        try {
            before = store.getAndUpdate(name, change);
        } catch (RuntimeException e) {
            throw reported(e);
        }
        Counter after = Keys.isOwn(name) ? null : change.apply(before);
        if (after != null) {
            events.accept(new Event.Floor(index, name, after.floor(), began, System.nanoTime()));
            long above = Math.max(before == null ? 0 : before.top(), after.floor());
            // A deleted counter that is put back from its copy rises too, but has no stride and gives no ids yet.
            if (after.maxId() > above && after.stride() > 0) {
                events.accept(new Event.Reserved(
                        index, name, above, after.maxId(), after.stride(), after.residue(), began, System.nanoTime()));
            }
        }
        return before;
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        if (names.stream().anyMatch(name -> name.startsWith(Keys.WITNESS_PREFIX))) {
            events.accept(new Event.PollBegan(index, System.nanoTime()));
        }
        return observed(() -> store.read(names));
    }

    @Override
    public Map<String, Counter> readAll() {
        return observed(store::readAll);
    }

    @Override
    public Page scan(String prefix, @Nullable String cursor) {
        return observed(() -> store.scan(prefix, cursor));
    }

    @Override
    public Optional<SegmentStore.Server> server() {
        return store.server();
    }

    @Override
    public Optional<TableCreation> tableCreation() {
        return store.tableCreation();
    }

    @Override
    public Duration requestTimeout() {
        return store.requestTimeout();
    }

    private <T> T observed(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (RuntimeException e) {
            throw reported(e);
        }
    }

    private RuntimeException reported(RuntimeException failure) {
        events.accept(new Event.StoreFailed(index, System.nanoTime()));
        return failure;
    }

    @Override
    public void disconnect() {
        store.disconnect();
    }

    @Override
    public void close() {
        store.close();
    }

    @Override
    public String toString() {
        return store.toString();
    }
}
