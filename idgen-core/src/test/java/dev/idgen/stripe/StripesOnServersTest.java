package dev.idgen.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.StoreStats;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stripes on MariaDB, PostgreSQL and a second MariaDB, with nodes whose ids last only moments. */
@FullTier
class StripesOnServersTest extends StoreFixture {
    private static final List<LocalServer> servers = new ArrayList<>();

    private final List<TestDatabase> databases =
            servers.stream().map(LocalServer::newDatabase).toList();

    @BeforeAll
    static void startServers() {
        servers.add(LocalServer.mariadb());
        servers.add(LocalServer.postgresql());
        servers.add(LocalServer.mariadb());
    }

    @AfterAll
    static void stopServers() {
        servers.forEach(LocalServer::close);
    }

    /** The fourth store is a second table on the first server. */
    private List<SegmentStore> stores(int count) {
        return IntStream.range(0, count)
                .<SegmentStore>mapToObj(i -> closing(JdbcSegmentStore.connectingWith(databases.get(i % 3)::connect)
                        .table("ids_" + i)
                        .build()))
                .toList();
    }

    @Override
    protected SegmentStore connect() {
        return StripedSegmentStore.of(stores(3));
    }

    private IdAllocator hungryNode(SegmentStore store) {
        return node(store, b -> b.step(50).runway(Duration.ofMillis(10)).checkInterval(Duration.ofMillis(200)));
    }

    @Test
    void killingOneStripeAndThenTwoFailsNoCall() {
        survive(LocalServer::kill, LocalServer::restart);
    }

    @Test
    void freezingOneStripeAndThenTwoFailsNoCall() {
        survive(LocalServer::freeze, LocalServer::thaw);
    }

    private void survive(Consumer<LocalServer> fault, Consumer<LocalServer> cure) {
        Load load = closing(new Load());
        List<IdAllocator> nodes = new ArrayList<>();
        // Go on until a node prefers the first stripe, so that the fault hits one that is in use.
        while (nodes.size() < 3
                || nodes.stream().noneMatch(node -> node.storeStats().get(0).reservations() > 0)) {
            IdAllocator node = hungryNode(connect());
            nodes.add(node);
            load.on(node.sequence("k")).awaitFreshIds();
        }
        List<LocalServer> down = new ArrayList<>();
        try {
            for (LocalServer server : servers.subList(0, 2)) {
                down.add(server);
                fault.accept(server);
                load.awaitFreshIds();
            }
            IdAllocator late = hungryNode(connect());
            assertThat(late.sequence("new").next()).isPositive();
            load.on(late.sequence("k")).awaitFreshIds();
        } finally {
            down.forEach(cure);
        }
        await().atMost(PATIENT)
                .until(() -> nodes.stream()
                        .flatMap(node -> node.storeStats().stream())
                        .allMatch(StoreStats::healthy));
        load.awaitFreshIds();
        load.verify();
    }

    @ParameterizedTest
    @CsvSource({"1, 3, 24", "3, 4, 29"})
    void aScaleOutUnderLoadMayDieAtEveryStep(int from, int to, int steps) {
        List<SegmentStore> operator = stores(to);
        List<List<SegmentStore>> clients = List.of(stores(to), stores(to), stores(to));
        for (int step = 0; step <= steps; step++) {
            operator.forEach(StripeFixture::empty);
            SegmentStore[] old = operator.subList(0, from).toArray(SegmentStore[]::new);
            StripeFixture.striped(old).scaleOut();
            operator.get(0).getAndUpdate("idle", row -> new Counter(3000, 0, 1, from, 0, 0, ""));
            try (IdAllocator plain = hungryNode(new Wire(clients.get(0).get(from - 1)));
                    IdAllocator oldList = hungryNode(listOf(clients.get(1).subList(0, from)));
                    IdAllocator newStripe = hungryNode(listOf(clients.get(2).subList(to - 1, to)));
                    Load load = new Load()) {
                // Far ahead of the others, so that restarting a stripe from its own last value would repeat ids.
                long[] burst;
                try (IdAllocator greedy = hungryNode(new Wire(operator.get(from - 1)))) {
                    burst = greedy.sequence("k").next(20_000);
                }
                load.on(plain.sequence("k")).on(oldList.sequence("k")).awaitFreshIds();

                int fatal = step;
                Throwable death = catchThrowable(() -> ScaleOutTest.scaleOutWith(fatal, ScaleOutTest.DEATH, operator));
                assertThat(death == null ? "finished" : death.getMessage())
                        .isEqualTo(step < steps ? "died" : "finished");
                listOf(operator).scaleOut();

                load.on(newStripe.sequence("k")).awaitFreshIds();
                load.verify(burst);
                assertThat(newStripe.sequence("idle").next()).isEqualTo(3000 + to - 1);
                assertThat(operator)
                        .allMatch(store -> StripeFixture.row(store, "k").stride() == to);
            }
        }
    }

    private static StripedSegmentStore listOf(List<SegmentStore> stores) {
        return StripeFixture.striped(stores.toArray(SegmentStore[]::new));
    }
}
