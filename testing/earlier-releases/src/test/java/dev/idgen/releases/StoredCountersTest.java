package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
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
@FullTier
class StoredCountersTest extends FrozenStores {
    private static final long LAST_TICKET = 9007199254741013L;

    StoredCountersTest() {
        super("release-0.1");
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
}
