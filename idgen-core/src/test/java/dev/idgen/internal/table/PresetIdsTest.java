package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.FaultyStore;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that bring their id: one that idgen gave them earlier, as in an upsert, or one from elsewhere. */
class PresetIdsTest extends TableFixture {
    private static final int ROWS = 2000;

    @BeforeEach
    void createTables() throws SQLException {
        open(Engine.H2, "create table orders (id bigint primary key)", "create table bills (id char(7) primary key)");
    }

    private IdSource bills() {
        IdAllocator node = node();
        return new TableBindings(() -> node)
                .numbers("", idOf("bills"), IdFormat.of("B{000000}", ZoneOffset.UTC), KeyTables.NONE);
    }

    private void keep(IdSource source, Object id) {
        source.keep(id, () -> connection);
    }

    /** Each row is created on one node and saved on the other. Returns the ids, in the order of the rows. */
    private List<Object> createAndSave(IdSource one, IdSource other) {
        List<Object> ids = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            Object id = (row % 2 == 0 ? one : other).next(IdType.LONG, () -> connection);
            keep(row % 2 == 0 ? other : one, id);
            ids.add(id);
        }
        return ids;
    }

    @Test
    void rowsThatAreSavedOnAnotherNodeCostNoIds() {
        List<Object> ids = createAndSave(orders(), orders());

        assertThat(ids).doesNotHaveDuplicates().allMatch(id -> (Long) id < 20 * ROWS);
    }

    @Test
    void norDoBusinessNumbers() {
        List<Object> numbers = createAndSave(bills(), bills());

        assertThat(numbers).doesNotHaveDuplicates().allMatch(number -> ((String) number).compareTo("B040000") < 0);
    }

    @Test
    void theNodeThatSavesARowKeepsItsIdsAndWritesNothing() {
        IdSource saving = orders();
        assertThat(next(saving)).isEqualTo(1);
        long fromElsewhere = next(orders());
        Counter before = counter("orders");

        keep(saving, fromElsewhere);
        keep(saving, 1L);

        assertThat(counter("orders")).isEqualTo(before);
        assertThat(next(saving)).isEqualTo(2);
    }

    @Test
    void itDropsThemOnlyIfAllLowerIdsMayBeTaken() {
        IdSource saving = orders();
        next(saving);
        long fromElsewhere = next(orders());

        saving.keepUpTo(fromElsewhere, () -> connection);

        assertThat(next(saving)).isGreaterThan(fromElsewhere);
    }

    @Test
    void aNodeThatOnlySavesReservesNothing() {
        IdAllocator saving = node();

        keep(orders(saving), next(orders()));

        assertThat(saving.sequence("orders").stats().reservations()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anIdFromAnyStripeCostsNothing(int higher) {
        List<TestDatabase> stripes = List.of(closing(Engine.H2.newDatabase()), closing(Engine.H2.newDatabase()));
        IdAllocator saving = node(
                StripedSegmentStore.of(stripes.stream()
                        .map(stripe -> JdbcSegmentStore.create(stripe.pool(1)))
                        .toList()),
                builder -> builder);
        IdSource orders = orders(saving);
        long first = next(orders);
        saving.sequence("orders").skipPast(first);
        IdAllocator onOneStripe =
                node(JdbcSegmentStore.create(stripes.get(higher).pool(1)), builder -> builder);

        keep(orders, onOneStripe.sequence("orders").next(50_000)[49_999]);

        assertThat(next(orders)).isEqualTo(first + 2);
    }

    @Test
    void anIdFromElsewhereIsNeverGivenByTheNodeThatSavedIt() {
        Random random = new Random(20);
        List<IdSource> nodes = IntStream.range(0, 3)
                .mapToObj(i -> orders(node(builder -> builder.step(20))))
                .toList();
        List<Set<Long>> saved = List.of(new HashSet<>(), new HashSet<>(), new HashSet<>());
        long latest = 0;

        for (int step = 0; step < 3000; step++) {
            int node = random.nextInt(nodes.size());
            if (random.nextInt(4) == 0) {
                // Some are in this node's memory, some in another's, and some above the counter.
                long id = latest + random.nextInt(random.nextBoolean() ? 10 : 500);
                keep(nodes.get(node), id);
                saved.get(node).add(id);
            } else {
                latest = next(nodes.get(node));
                assertThat(saved.get(node).contains(latest)).as("step %d", step).isFalse();
            }
        }
    }

    @Test
    void norIfItIsInASegmentThatIsOnItsWay() throws InterruptedException {
        FaultyStore store = new FaultyStore(connect());
        IdSequence sequence = node(store, builder -> builder).sequence("orders");
        CountDownLatch reserved = new CountDownLatch(1);
        CountDownLatch reply = new CountDownLatch(1);
        try (IdAllocator earlier = node()) {
            earlier.sequence("orders").next();
        }
        store.next(FaultyStore.delayedUntil(reserved, reply));
        CompletableFuture<long[]> drawn = Concurrently.start(() -> sequence.next(1000));
        reserved.await();
        long onItsWay = counter("orders").maxId();

        SequenceInternals.of(sequence).exclude(onItsWay);
        reply.countDown();

        assertThat(drawn.join()).doesNotContain(onItsWay);
        assertThat(sequence.next(5000)).doesNotContain(onItsWay);
    }

    @Test
    void aNumberAboveTheCounterMovesItForEveryNode() {
        IdSource importing = bills();
        importing.next(IdType.STRING, () -> connection);

        keep(importing, "B005000");

        assertThat((String) bills().next(IdType.STRING, () -> connection)).isGreaterThan("B005000");
    }
}
