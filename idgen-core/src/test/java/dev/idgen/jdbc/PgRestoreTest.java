package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.PostgresDump;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real runs of pg_dump and pg_restore, which makes the table, fills it, and only then adds its primary key. */
@FullTier
class PgRestoreTest extends JdbcFixture {
    @TempDir
    Path folder;

    private final AtomicInteger storeCalls = new AtomicInteger();

    @BeforeEach
    void openDatabase() {
        database = closing(Engine.POSTGRESQL.newDatabase());
    }

    private long lastIdOfAJob(String key, int ids) {
        try (IdAllocator job = node()) {
            return job.sequence(key).next(ids)[ids - 1];
        }
    }

    private PostgresDump dump() {
        return PostgresDump.of(database, folder.resolve("dump"));
    }

    private IdAllocator watchedNode() {
        JdbcSpy spy = new JdbcSpy(database.unpooled());
        spy.hook(call -> {
            if (call.method().equals("getConnection")) {
                storeCalls.incrementAndGet();
            }
            return call.real().call();
        });
        return node(JdbcSegmentStore.create(spy.dataSource()), b -> b.checkInterval(Duration.ofMillis(20)));
    }

    private void letTheNodeWork() {
        int before = storeCalls.get();
        patiently().until(() -> storeCalls.get() > before + 6);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 950})
    void aSlowRestoreIsWholeBesideANodeWhoseIdsLast(int drawnMeanwhile) {
        long lastInvoice = lastIdOfAJob("invoices", 5000);
        IdSequence orders = watchedNode().sequence("orders");
        long firstOrder = orders.next();
        PostgresDump dump = dump();

        database.withUrl(database.url().replace(database.name(), "postgres"))
                .execute("drop database " + database.name() + " with (force)", "create database " + database.name());
        // 950 are enough to start a refill in the background.
        orders.next(drawnMeanwhile);
        for (String section : new String[] {"pre-data", "data", "post-data"}) {
            letTheNodeWork();
            dump.restoreInto(database, "--section=" + section);
        }

        assertThat(maxId(database, "invoices")).isGreaterThanOrEqualTo(lastInvoice);
        assertThat(lastIdOfAJob("invoices", 1)).isGreaterThan(lastInvoice);
        assertThat(Arrays.stream(orders.next(2000)))
                .doesNotHaveDuplicates()
                .allMatch(id -> id > firstOrder + drawnMeanwhile);
    }

    @Test
    void backgroundWorkAddsNoRowBeforeThePrimaryKey() {
        lastIdOfAJob("k", 1);
        PostgresDump dump = dump();
        database.execute("drop table idgen_segment");
        dump.restoreInto(database, "--section=pre-data");
        SegmentStore store = store();

        assertThatThrownBy(() -> store.getAndUpdate("k", inBackground(INCREMENT)))
                .hasMessageContaining("no primary key");

        dump.restoreInto(database, "--section=data", "--section=post-data");
        assertThat(store.getAndUpdate("new", inBackground(INCREMENT))).isNull();
    }

    @Test
    void aNewProcessNoticesARestoreThatNoNodeSaw() {
        lastIdOfAJob("k", 10);
        PostgresDump dump = dump();
        long lost = lastIdOfAJob("k", 5000);
        TestDatabase elsewhere = closing(LocalServer.postgresql()).newDatabase();

        dump.restoreInto(database, "--clean");
        dump.restoreInto(elsewhere, "--no-owner");

        assertThat(node().sequence("k").next()).isGreaterThan(lost);
        assertThat(nodeOn(TableUser.administratorsStoreIn(elsewhere))
                        .sequence("k")
                        .next())
                .isGreaterThan(lost);
    }
}
