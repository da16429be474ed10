package dev.idgen.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Five empty stores, which are tables of one H2 database, and nodes on any list of them. */
abstract class StripeFixture extends StoreFixture {
    static final Duration OFTEN = Duration.ofMillis(20);

    private final TestDatabase database = closing(Engine.H2.newDatabase());
    final SegmentStore a = table(database, "a");
    final SegmentStore b = table(database, "b");
    final SegmentStore c = table(database, "c");
    final SegmentStore d = table(database, "d");
    final SegmentStore e = table(database, "e");

    SegmentStore table(TestDatabase in, String name) {
        return closing(
                JdbcSegmentStore.builder(in.unpooled()).table("ids_" + name).build());
    }

    /** A plain client of the first store. */
    @Override
    protected SegmentStore connect() {
        return new Wire(a);
    }

    static StripedSegmentStore striped(SegmentStore... stores) {
        return StripedSegmentStore.of(Arrays.stream(stores).map(Wire::new).toList());
    }

    IdAllocator nodeOn(SegmentStore... stores) {
        return node(striped(stores), builder -> builder.checkInterval(OFTEN));
    }

    static void awaitRefusal(IdAllocator node, int index, String cause) {
        await().atMost(PATIENT).pollInterval(OFTEN).untilAsserted(() -> {
            var stats = node.storeStats().get(index);
            assertThat(stats.healthy()).isFalse();
            assertThat(stats.lastFailure().orElseThrow().cause()).hasMessageContaining(cause);
        });
    }

    static Counter row(SegmentStore store, String key) {
        return store.read(Set.of(key)).get(key);
    }

    static void empty(SegmentStore store) {
        restore(store, Map.of());
    }

    /** The stripe's record goes first, so that a running node never finds it beside rows of another time. */
    static void restore(SegmentStore store, Map<String, Counter> backup) {
        store.getAndUpdate("idgen:stripe", current -> backup.get("idgen:stripe"));
        for (Set<String> names : List.of(store.readAll().keySet(), backup.keySet())) {
            names.forEach(name -> store.getAndUpdate(name, current -> backup.get(name)));
        }
    }
}
