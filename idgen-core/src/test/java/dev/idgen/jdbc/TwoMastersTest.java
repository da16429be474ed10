package dev.idgen.jdbc;

import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.MovableClock;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two MariaDB masters that replicate to each other. */
@FullTier
class TwoMastersTest extends JdbcFixture {
    private static LocalServer first;
    private static LocalServer second;

    private final MovableClock clock = new MovableClock();
    private final List<long[]> draws = new ArrayList<>();
    private TestDatabase onSecond;

    @BeforeAll
    static void startMasters() {
        first = LocalServer.start(Engine.MARIADB, "--log-bin=binlog", "--sync-binlog=1", "--debug-no-sync");
        second = LocalServer.start(Engine.MARIADB, "--log-bin=binlog", "--sync-binlog=1", "--debug-no-sync");
        follow(first, second);
        follow(second, first);
    }

    private static void follow(LocalServer replica, LocalServer master) {
        try (TestDatabase any = replica.newDatabase()) {
            any.execute(
                    "change master to master_host = '127.0.0.1', master_port = " + master.port() + ", master_user = '"
                            + any.user() + "', master_password = '" + any.password() + "'",
                    "start slave");
        }
    }

    @AfterAll
    static void stopMasters() {
        try (LocalServer one = first;
                LocalServer another = second) {
            first = null;
            second = null;
        }
    }

    private void prepare(String binlogFormat) {
        database = closing(first.newDatabase());
        onSecond = second.copyOf(database);
        database.execute("set global binlog_format = " + binlogFormat);
        try (IdAllocator job = nodeAt(database)) {
            draws.add(key(job).next(1));
        }
        awaitReplication(database, onSecond);
        onSecond.execute("set global binlog_format = " + binlogFormat);
    }

    private static void awaitReplication(TestDatabase from, TestDatabase to) {
        String marker = "marker_" + System.nanoTime();
        from.execute("create table " + marker + " (id int)");
        patiently().ignoreExceptions().until(() -> to.queryLong("select count(*) from " + marker) == 0);
    }

    private IdAllocator nodeAt(TestDatabase address) {
        return node(
                TableUser.administratorsStoreIn(address), b -> clock.drive(b).checkInterval(Duration.ofMillis(100)));
    }

    private static IdSequence key(IdAllocator node) {
        IdSequence sequence = node.sequence("k");
        SequenceInternals.of(sequence).fitTo(Integer.MAX_VALUE);
        return sequence;
    }

    private boolean draws(IdAllocator node, int ids) {
        try {
            draws.add(key(node).next(ids));
            return true;
        } catch (StoreSetupException refusal) {
            assertThat(refusal).hasMessageContaining("two seem to be in use at once");
            return false;
        }
    }

    private static boolean isRefused(IdAllocator node) {
        var stats = node.storeStats().get(0);
        return !stats.healthy()
                && stats.lastFailure()
                        .filter(failure -> failure.cause() instanceof StoreSetupException)
                        .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"row, 0", "row, 700", "mixed, 0", "mixed, 700"})
    void aNodeOnEachIsRefusedUntilOneRemains(String binlogFormat, int idsPerDraw) throws SQLException {
        prepare(binlogFormat);
        IdAllocator one = nodeAt(database);
        draws(one, 1);
        awaitReplication(database, onSecond);
        IdAllocator another = nodeAt(onSecond);
        draws(another, 1);

        patiently().until(() -> {
            draws(one, idsPerDraw);
            draws(another, idsPerDraw);
            return isRefused(one) && isRefused(another);
        });
        int leaps = generation();
        for (int round = 0; round < 10; round++) {
            clock.advance(Duration.ofSeconds(2));
            assertThat(List.of(draws(one, 1), draws(another, 1))).containsOnly(false);
            awaitReplication(database, onSecond);
            awaitReplication(onSecond, database);
        }
        assertThat(generation()).isEqualTo(leaps);
        assertThatThrownBy(key(nodeAt(database))::next).hasMessageContaining("idgen.datasource.url");

        another.close();
        patiently().until(() -> {
            clock.advance(Duration.ofSeconds(2));
            return draws(one, 5000);
        });
        assertSafeAndCheap();
    }

    /** Until replication goes on, each master's nodes are replaced, and use the key for minutes on their own. */
    @ParameterizedTest
    @ValueSource(strings = {"row", "mixed"})
    void mastersThatAreMinutesBehindRepeatNoId(String binlogFormat) throws SQLException {
        prepare(binlogFormat);
        List<TestDatabase> masters = List.of(database, onSecond);
        masters.forEach(master -> master.execute("stop slave sql_thread"));
        for (int minute = 0; minute < 3; minute++) {
            for (TestDatabase master : masters) {
                try (IdAllocator job = nodeAt(master)) {
                    assertThat(draws(job, 5000)).isTrue();
                }
            }
            clock.advance(Duration.ofSeconds(61));
        }
        IdAllocator one = nodeAt(database);
        assertThat(draws(one, 1)).isTrue();

        onSecond.execute("start slave sql_thread");
        awaitReplication(database, onSecond);
        IdAllocator another = nodeAt(onSecond);
        assertThat(draws(another, 5000)).isTrue();
        database.execute("start slave sql_thread");
        patiently().until(() -> isRefused(one) && isRefused(another));

        another.close();
        patiently().until(() -> {
            clock.advance(Duration.ofSeconds(2));
            return draws(one, 5000);
        });
        assertSafeAndCheap();
    }

    @Test
    void aRoundRobinBalancerIsRefusedUntilItLeadsToOneServer() throws SQLException {
        prepare("row");
        TcpSwitch balancer = closing(new TcpSwitch(database));
        balancer.moveTo(database, onSecond);
        var store = TableUser.administratorsStoreIn(balancer.database());
        IdAllocator node = node(store, b -> clock.drive(b).checkInterval(Duration.ofMillis(100)));

        patiently().pollInterval(Duration.ofMillis(300)).until(() -> {
            // By itself, the store replaces an idle connection only every half minute.
            store.disconnect();
            return !draws(node, 700);
        });

        balancer.moveTo(database);
        patiently().until(() -> {
            clock.advance(Duration.ofSeconds(2));
            return draws(node, 5000);
        });
        assertSafeAndCheap();
    }

    @Test
    void twoFailoversWithTheirFailBacksGoThroughAtOnce() throws SQLException {
        prepare("row");
        TcpSwitch address = closing(new TcpSwitch(database));
        var store = TableUser.administratorsStoreIn(address.database());
        IdAllocator node = node(store, b -> b.checkInterval(Duration.ofDays(1)));
        draws(node, 1);

        for (int move = 1; move <= 4; move++) {
            TestDatabase target = move % 2 == 1 ? onSecond : database;
            awaitReplication(move % 2 == 1 ? database : onSecond, target);
            address.moveTo(target);
            try (IdAllocator job = nodeAt(address.database())) {
                assertThat(draws(job, 1)).isTrue();
            }
            // The running node's connection still leads to the server that was left.
            awaitReplication(target, move % 2 == 1 ? database : onSecond);
            node.sequence("other" + move).next();
        }

        assertThat(generation()).isEqualTo(4);
        assertSafeAndCheap();
    }

    /** Otherwise a later failover to the other master would start from a counter that has stood still. */
    @Test
    void aMasterWhoseCounterHasFallenBehindCatchesUpThroughReplicatedStatements() {
        prepare("mixed");
        onSecond.execute(
                "set sql_log_bin = 0", "update idgen_segment set max_id = 1 where name = 'k'", "set sql_log_bin = 1");

        assertThat(draws(nodeAt(database), 1)).isTrue();

        patiently().until(() -> maxId(onSecond, "k") == maxId(database, "k"));
    }

    private void assertSafeAndCheap() throws SQLException {
        assertThat(flatten(draws)).doesNotHaveDuplicates();
        assertThat(generation()).isBetween(1, 6);
        assertThat(maxId(database, "k")).isLessThan(Integer.MAX_VALUE / 100);
        for (TestDatabase master : List.of(database, onSecond)) {
            try (Connection connection = master.connect();
                    ResultSet status = connection.createStatement().executeQuery("show slave status")) {
                assertThat(status.next()).isTrue();
                assertThat(status.getString("Last_SQL_Error")).isEmpty();
            }
        }
    }
}
