package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A wrapper as the manual of release 0.2 describes it, which knows none of the methods that have been added since. */
class ReleasedWrapperTest {
    @AutoClose
    private final TestDatabase database = Engine.H2.newDatabase();

    private final Set<String> changed = ConcurrentHashMap.newKeySet();

    private class Wrapper implements SegmentStore {
        private final SegmentStore store;

        Wrapper(String table) {
            store = JdbcSegmentStore.builder(database.unpooled()).table(table).build();
        }

        @Override
        public Counter getAndUpdate(String name, Change change) {
            changed.add(name);
            return store.getAndUpdate(name, change);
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
        public Page scan(String prefix, String cursor) {
            return store.scan(prefix, cursor);
        }

        @Override
        public Optional<Server> server() {
            return store.server();
        }

        @Override
        public Duration requestTimeout() {
            return store.requestTimeout();
        }

        @Override
        public void check() {
            store.check();
        }

        @Override
        public boolean isForeign() {
            return store.isForeign();
        }

        @Override
        public Optional<String> timeoutHint() {
            return store.timeoutHint();
        }

        @Override
        public void disconnect() {
            store.disconnect();
        }

        @Override
        public void close() {
            store.close();
        }
    }

    private static long firstId(SegmentStore store) {
        try (IdAllocator ids = IdAllocator.create(store)) {
            ids.checkStore();
            return ids.sequence("orders").next();
        }
    }

    @Test
    void aWrapperSeesTheReservations() {
        assertThat(firstId(new Wrapper("ids"))).isEqualTo(1);
        assertThat(changed).contains("orders");
    }

    @Test
    void eachStripeCanBeWrapped() {
        assertThat(firstId(StripedSegmentStore.of(List.of(new Wrapper("a"), new Wrapper("b")))))
                .isBetween(1L, 2L);
        assertThat(changed).contains("orders");
    }

    @Test
    void aStoreCanSayThatAnotherServerAnswers() {
        assertThat(firstId(on("primary"))).isEqualTo(1);
        assertThat(firstId(on("replica"))).isGreaterThan(1 << 24);
    }

    private SegmentStore on(String server) {
        return new Wrapper("ids") {
            @Override
            public Optional<Server> server() {
                return Optional.of(new Server(server, "run", Duration.ZERO));
            }
        };
    }
}
