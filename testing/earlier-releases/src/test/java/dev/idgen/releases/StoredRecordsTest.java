package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Opens what release 0.2 (commit 41334ba) stored, which added generations and the records of servers, growth and takeovers. The
 * files are the output of mariadb-dump, pg_dump and HGETALL, less comments and session settings.
 *
 * <p>A node drew orders, tickets above 2^53, invoice numbers, and millions of ids of "busy". Then the server changed.
 * The command started takeovers of payments and refunds, and finished the second. A last node drew from every key but
 * "dormant", which therefore still owes its leap. That node never closed, so its witness is there.
 */
@FullTier
class StoredRecordsTest extends FrozenStores {
    private static final long LAST_PAYMENT = 87_625;
    private static final long END_OF_HOLE = 1_070_000;
    private static final long LAST_REFUND = 1_133_501;
    private static final long LAST_DORMANT = 5500;
    private static final long GROWTH_OF_BUSY = 32_000_000;
    private static final long MORE_THAN_A_SEGMENT = 100_000;

    enum Frozen {
        MARIADB(17_231_504, 9007199271533497L, 556_014_288),
        POSTGRESQL(17_226_400, 9007199271528393L, 572_009_184),
        REDIS(17_240_668, 9007199271542661L, 556_023_452);

        final long lastOrder;
        final long lastTicket;
        final long lastBusy;

        Frozen(long lastOrder, long lastTicket, long lastBusy) {
            this.lastOrder = lastOrder;
            this.lastTicket = lastTicket;
            this.lastBusy = lastBusy;
        }
    }

    StoredRecordsTest() {
        super("release-0.2");
    }

    private Supplier<SegmentStore> load(Frozen frozen) throws IOException {
        return switch (frozen) {
            case MARIADB -> table(Engine.MARIADB, "table-mariadb.sql");
            case POSTGRESQL -> table(Engine.POSTGRESQL, "table-postgresql.sql");
            case REDIS -> hash("hash.txt");
        };
    }

    /** The files are dumps of a server that is gone. A store that hides both facts stands for that server. */
    private static SegmentStore asIfNeverMoved(SegmentStore store) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "server", "tableCreation" -> Optional.empty();
            case "stripes" -> InvocationHandler.invokeDefault(proxy, method, arguments);
            default -> method.invoke(store, arguments);
        };
        return (SegmentStore) Proxy.newProxyInstance(
                SegmentStore.class.getClassLoader(), new Class<?>[] {SegmentStore.class}, handler);
    }

    @ParameterizedTest
    @EnumSource
    void onTheSameServerEachKeyContinuesWithTheVeryNextId(Frozen frozen) throws IOException {
        Supplier<SegmentStore> store = load(frozen);
        Map<String, Counter> takeovers = takeoverRecords(store);

        try (IdAllocator ids = node(asIfNeverMoved(store.get()))) {
            assertThat(ids.sequence("orders").next()).isEqualTo(frozen.lastOrder + 1);
            assertThat(ids.sequence("tickets").next()).isEqualTo(frozen.lastTicket + 1);
            assertThat(ids.sequence("busy").next()).isEqualTo(frozen.lastBusy + 1);
            assertThat(ids.formatted(INVOICES).next()).isEqualTo("INV-2026-016171");
            assertThat(ids.sequence("payments").next()).isEqualTo(LAST_PAYMENT + 1);
            assertThat(ids.sequence("refunds").next()).isEqualTo(LAST_REFUND + 1);
            assertThat(ids.sequence("dormant").next()).isGreaterThan(LAST_DORMANT + MORE_THAN_A_SEGMENT);
            assertThatThrownBy(() -> ids.sequence("payments").skipPast(END_OF_HOLE + 1))
                    .hasMessageContaining("takeover");
            assertThat(ids.storeStats()).allMatch(stats -> stats.rewinds() == 0);
        }

        assertThat(takeoverRecords(store)).hasSize(4).isEqualTo(takeovers);
    }

    @ParameterizedTest
    @EnumSource
    void onAnotherServerEachKeyLeapsAsItsRecordsSay(Frozen frozen) throws IOException {
        try (IdAllocator ids = node(load(frozen).get())) {
            assertThat(ids.sequence("orders").next()).isGreaterThan(frozen.lastOrder + MORE_THAN_A_SEGMENT);
            assertThat(ids.sequence("tickets").next()).isGreaterThan(frozen.lastTicket + MORE_THAN_A_SEGMENT);
            assertThat(ids.sequence("busy").next()).isGreaterThan(frozen.lastBusy + 16 * GROWTH_OF_BUSY);
            assertThat(ids.sequence("payments").next()).isBetween(LAST_PAYMENT + 1000, END_OF_HOLE);
            assertThat(ids.sequence("refunds").next()).isGreaterThan(LAST_REFUND + MORE_THAN_A_SEGMENT);
        }
    }

    private static Map<String, Counter> takeoverRecords(Supplier<SegmentStore> counters) {
        try (SegmentStore store = counters.get()) {
            Map<String, Counter> records = new HashMap<>(store.readAll());
            records.keySet().removeIf(name -> !name.matches("idgen:(ceiling|takeover):.+"));
            return records;
        }
    }
}
