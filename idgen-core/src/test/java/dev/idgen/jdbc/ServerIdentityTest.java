package dev.idgen.jdbc;

import static dev.idgen.jdbc.TableUser.administratorsStoreIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.PgBouncer;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@FullTier
class ServerIdentityTest extends JdbcFixture {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void theIdOutlastsARestartAndDiffersInACopy(Engine engine) {
        LocalServer server = closing(LocalServer.start(engine));
        long started = System.nanoTime();
        database = server.newDatabase();
        TableUser user = TableUser.createIn(database);
        Server first = serverOf(connect());
        assertThat(serverOf(user.storeIn(database))).isEqualTo(first);
        assertThat(first.flushDelay()).isZero();

        Server copy = serverOf(user.storeIn(closing(server.copy()).copyOf(database)));
        // MySQL and MariaDB give their start in whole seconds.
        patiently()
                .until(() -> System.nanoTime() - started > Duration.ofSeconds(1).toNanos());
        server.restart();
        Server restarted = serverOf(user.storeIn(database));

        assertThat(copy.id()).isNotEqualTo(first.id());
        assertThat(restarted.id()).isEqualTo(first.id());
        assertThat(restarted.run()).isNotEqualTo(first.run());
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void everyWayToTheTableShowsTheSameServer(Engine engine) {
        database = closing(engine.newDatabase());
        TableUser.createIn(database);
        boolean postgres = engine == Engine.POSTGRESQL;
        TestDatabase otherWay = postgres
                ? closing(PgBouncer.inFrontOf(database)).database()
                : database.withUrl(database.url().replace("jdbc:mariadb:", "jdbc:mysql:"));

        List<SegmentStore> stores = List.of(
                administratorsStoreIn(otherWay),
                administratorsStoreIn(closing(new TcpSwitch(database)).database()),
                JdbcSegmentStore.create(database.unpooled()),
                JdbcSegmentStore.builder(database.pool(1))
                        .table((postgres ? "public" : database.name()) + ".idgen_segment")
                        .build());

        assertThat(stores).map(this::serverOf).containsOnly(serverOf(connect()));
    }

    @Test
    void aReplicaThatAnswersAProxysReadsIsNotTakenForTheServer() throws SQLException {
        database = closing(Engine.MARIADB.newDatabase());
        TableUser.createIn(database);
        JdbcSpy proxy = new JdbcSpy(database.pool(1));
        proxy.splitReadsTo(closing(closing(LocalServer.mariadb()).newDatabase().connect()));
        SegmentStore store = closing(JdbcSegmentStore.create(proxy.dataSource()));

        store.getAndUpdate("k", INCREMENT);

        assertThat(store.server()).contains(serverOf(connect()));
    }

    @Test
    void theCallThatCreatesTheTableReportsTheServer() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        SegmentStore store = store();

        store.getAndUpdate("k", INCREMENT);

        assertThat(store.server()).contains(serverOf(connect()));
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void lazyCommitsAreSeenAtTheNextCall(Engine engine) {
        database = closing(engine.newDatabase());
        SegmentStore store = TableUser.createIn(database).storeIn(database);
        Server durable = serverOf(store);

        database.execute("set global innodb_flush_log_at_trx_commit = 2");
        try {
            assertThat(serverOf(store)).isEqualTo(new Server(durable.id(), durable.run(), Duration.ofSeconds(2)));
        } finally {
            database.execute("set global innodb_flush_log_at_trx_commit = 1");
        }

        assertThat(serverOf(store)).isEqualTo(durable);
    }

    @Test
    void aServerThatWithholdsItsIdentityStillGivesIds() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        SegmentStore store = TableUser.createIn(database).storeIn(database);
        database.execute("revoke execute on function pg_control_system from public");

        assertThat(nodeOn(store).sequence("k").next()).isEqualTo(1);
        assertThat(store.server()).isEmpty();
    }
}
