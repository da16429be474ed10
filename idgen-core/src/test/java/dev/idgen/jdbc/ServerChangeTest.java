package dev.idgen.jdbc;

import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.MovableClock;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Failovers, switch-overs and crashes of real servers, with the allocator's default settings. */
@FullTier
class ServerChangeTest extends JdbcFixture {
    private static final long LEAP = 1 << 24;

    private final List<long[]> draws = new ArrayList<>();

    /** A process that leaves no memory of its ids behind. */
    private void runJob(SegmentStore store, int ids) {
        try (IdAllocator job = nodeOn(store)) {
            draws.add(job.sequence("k").next(ids));
        }
    }

    private void assertNoIdRepeats() {
        assertThat(flatten(draws)).doesNotHaveDuplicates();
    }

    @Test
    void aReplicaThatLacksABurstIsPromotedAndANewNodeReservesFirst() throws IOException {
        LocalServer primary = closing(LocalServer.postgresql());
        database = primary.newDatabase();
        TableUser user = TableUser.createIn(database);
        runJob(user.storeIn(database), 10);
        TestDatabase replica;
        try (TcpSwitch replication = new TcpSwitch(database)) {
            replica = closing(primary.newReplica(replication.port())).copyOf(database);
        }
        runJob(user.storeIn(database), 20_000);
        replica.execute("select pg_promote()");
        assertThat(maxId(replica, "k")).isLessThan(20_000);

        runJob(user.storeIn(replica), 20_000);

        assertNoIdRepeats();
        // A replica usually has the primary's port, so the timeline alone must tell them apart.
        assertThat(serverOf(user.storeIn(database)).id()).contains(":00000001:");
        assertThat(serverOf(user.storeIn(replica)).id()).contains(":00000002:");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void theAddressMovesToACopyAndTheOldServerStaysWritable(Engine engine) {
        LocalServer old = closing(LocalServer.start(engine));
        database = old.newDatabase();
        TcpSwitch address = closing(new TcpSwitch(database));
        MovableClock clock = new MovableClock();
        IdSequence running = nodeOn(JdbcSegmentStore.builder(address.database().pool(1))
                        .clock(clock)
                        .build())
                .sequence("k");
        draws.add(running.next(10));
        TestDatabase copy = closing(old.copy()).copyOf(database);
        draws.add(running.next(5000));

        address.moveTo(copy);
        runJob(TableUser.administratorsStoreIn(address.database()), 10_000);
        // A reservation replaces a connection that is older than this.
        clock.advance(Duration.ofSeconds(1));

        // Slowly enough to stay far below a leap on the old server.
        patiently().until(() -> {
            draws.add(running.next(1000));
            return draws.get(draws.size() - 1)[999] > LEAP;
        });
        long leftBehind = maxId(database, "k");
        draws.add(running.next(100_000));
        assertThat(maxId(database, "k")).isEqualTo(leftBehind).isLessThan(LEAP);
        assertNoIdRepeats();
    }

    @Test
    void aPoolWithConnectionsToBothServersMakesTheCountersLeapOnce() throws SQLException {
        LocalServer old = closing(LocalServer.mariadb());
        database = old.newDatabase();
        TcpSwitch address = closing(new TcpSwitch(database));
        BasicDataSource pool = dbcp(address.database(), 4);
        pool.setLifo(false);
        SegmentStore store = JdbcSegmentStore.create(pool);
        IdAllocator node = node(store, b -> b.checkInterval(Duration.ofMillis(50)));
        draws.add(node.sequence("k").next(10));
        TestDatabase copy = closing(old.copy()).copyOf(database);
        Server newServer = serverOf(TableUser.administratorsStoreIn(copy));

        try (Connection toOld = pool.getConnection();
                Connection alsoToOld = pool.getConnection()) {
            address.moveTo(copy);
            // A poll may have made the pool open a third connection to the old server, which must not stay in use.
            pool.setMaxIdle(0);
            patiently().until(() -> store.server().orElseThrow().equals(newServer));
            pool.setMaxIdle(4);
        }
        for (int round = 0; round < 20; round++) {
            node.sequence("other" + round).next();
            draws.add(node.sequence("k").next(2000));
        }

        assertNoIdRepeats();
        assertThat(maxId(copy, "k")).isBetween(LEAP, 2 * LEAP);
        assertThat(database.queryLong("select count(*) from idgen_segment where name like 'other%'"))
                .isZero();
    }

    @Test
    void postgresqlCommitsAReservationDurablyThoughItsDefaultIsLazy() {
        LocalServer server =
                closing(LocalServer.start(Engine.POSTGRESQL, "--synchronous_commit=off", "--wal_writer_delay=10s"));
        database = server.newDatabase();
        runJob(connect(), 100);

        server.restart();

        assertThat(node().sequence("k").next()).isEqualTo(1001);
    }

    @Test
    void countersLeapAfterACrashOfMariadbWithLazyCommits() {
        LocalServer server = closing(LocalServer.withLazyCommits(Engine.MARIADB));
        database = server.newDatabase();
        runJob(connect(), 500);

        server.restart();
        runJob(connect(), 500);

        assertNoIdRepeats();
        assertThat(draws.get(1)[0]).isGreaterThanOrEqualTo(LEAP);
    }
}
