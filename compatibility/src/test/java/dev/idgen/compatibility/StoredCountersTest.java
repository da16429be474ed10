package dev.idgen.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Opens what release 0.1 (commit ce5cbce) stored. Never edit those files: they are the output of mariadb-dump, pg_dump
 * and HGETALL, less comments and session settings.
 *
 * <p>Three nodes in turn drew orders, tickets and invoice numbers, and one called {@code skipPast(2^53 + 1)} for
 * tickets. The last never closed, so its witness is there. The stripes began as one table, and were scaled out.
 */
class StoredCountersTest {
    private static final long LAST_TICKET = 9007199254741013L;
    private static final IdFormat INVOICES = IdFormat.of("INV-{yyyy}-{000000}", ZoneOffset.UTC)
            .withClock(Clock.fixed(Instant.parse("2026-12-31T00:00:00Z"), ZoneOffset.UTC));

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, table-mariadb.sql, INV-2026-000323", "POSTGRESQL, table-postgresql.sql, INV-2026-000463"})
    void aTableContinuesWithTheVeryNextIds(Engine engine, String file, String invoice) throws IOException {
        assertContinues(table(engine, file), invoice);
    }

    @Test
    void aHashContinuesWithTheVeryNextIds() throws IOException {
        assertContinues(hash("hash.txt"), "INV-2026-000323");
    }

    private void assertContinues(Supplier<SegmentStore> store, String invoice) {
        long reserved;
        try (IdAllocator ids = node(store.get())) {
            assertThat(ids.sequence("orders").next()).isEqualTo(49_501);
            assertThat(ids.sequence("tickets").next()).isEqualTo(LAST_TICKET + 1);
            assertThat(ids.formatted(INVOICES).next()).isEqualTo(invoice);
            assertThat(ids.sequence("new").next()).isEqualTo(1);
            assertThat(ids.storeStats()).allMatch(stats -> stats.rewinds() == 0);
            reserved = ids.sequence("orders").stats().highestReserved();
        }
        try (IdAllocator restarted = node(store.get())) {
            assertThat(restarted.sequence("orders").next()).isBetween(reserved + 1, reserved + 10_000);
        }
    }

    @Test
    void eachStripeContinuesWithItsResidueAndTheSetCanGrow() throws IOException {
        List<Supplier<SegmentStore>> stripes = new ArrayList<>(List.of(
                table(Engine.MARIADB, "stripe-0-mariadb.sql"),
                table(Engine.POSTGRESQL, "stripe-1-postgresql.sql"),
                hash("stripe-2-hash.txt")));
        long[] lastOrders = {99_000, 98_998, 98_999};
        List<Long> orders = new ArrayList<>();

        for (int residue = 0; residue < 3; residue++) {
            try (IdAllocator ids = node(stripes.get(residue).get())) {
                orders.add(ids.sequence("orders").next());
                assertThat(orders.get(residue)).isEqualTo(lastOrders[residue] + 3);
                assertThat(ids.sequence("tickets").next()).isEqualTo(9007199254741044L + residue);
            }
        }
        drawFrom(stripes, orders);
        TestDatabase fourth = closing(Engine.H2.newDatabase());
        stripes.add(() -> JdbcSegmentStore.create(fourth.unpooled()));
        try (StripedSegmentStore set = setOf(stripes)) {
            assertThat(set.scaleOut().from()).isEqualTo(3);
        }
        drawFrom(stripes, orders);

        assertThat(orders).doesNotHaveDuplicates().allMatch(id -> id > 99_000 && id < 1_000_000);
    }

    private static void drawFrom(List<Supplier<SegmentStore>> stripes, List<Long> orders) {
        try (IdAllocator ids = node(setOf(stripes))) {
            ids.checkStore();
            LongStream.of(ids.sequence("orders").next(3000)).forEach(orders::add);
            assertThat(ids.storeStats()).allMatch(stats -> stats.rewinds() == 0);
        }
    }

    private static StripedSegmentStore setOf(List<Supplier<SegmentStore>> stripes) {
        return StripedSegmentStore.of(stripes.stream().map(Supplier::get).toList());
    }

    private static IdAllocator node(SegmentStore store) {
        return IdAllocator.builder(store).timeout(Duration.ofMinutes(1)).build();
    }

    private Supplier<SegmentStore> table(Engine engine, String file) throws IOException {
        TestDatabase database = closing(engine.newDatabase());
        database.execute(read(file).split(";\\R"));
        return () -> JdbcSegmentStore.builder(database.unpooled())
                .statementTimeout(Duration.ofMinutes(1))
                .build();
    }

    private Supplier<SegmentStore> hash(String file) throws IOException {
        RedisServer server = closing(RedisServer.durable());
        RedisCommands<String, String> redis =
                closing(RedisClient.create(server.uri())).connect().sync();
        List<String> lines = read(file).lines().toList();
        for (int i = 0; i < lines.size(); i += 2) {
            redis.hset("idgen:counters", lines.get(i), lines.get(i + 1));
        }
        return () -> RedisSegmentStore.builder(server.uri())
                .commandTimeout(Duration.ofMinutes(1))
                .build();
    }

    private static String read(String file) throws IOException {
        try (InputStream in = StoredCountersTest.class.getResourceAsStream("/release-0.1/" + file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }
}
