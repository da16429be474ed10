package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.MovableClock;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.GaleraCluster;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.PostgresDump;
import dev.idgen.testing.ReleasedNode;
import dev.idgen.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Unusual settings, and products that are built on MySQL or PostgreSQL. Those products are imitated: a real server is
 * made to answer as they do.
 */
@FullTier
class ServerVariantsTest extends JdbcFixture {
    /** Skips the wait for a lazy server's flush. A test that crashes such a server flushes it first. */
    private final MovableClock clock = new MovableClock();

    private long idOfAJob(DataSource counters) {
        try (IdAllocator job = node(JdbcSegmentStore.create(counters), clock::drive)) {
            return job.sequence("k").next();
        }
    }

    private long idOfAJob() {
        try (IdAllocator job = node(clock::drive)) {
            return job.sequence("k").next();
        }
    }

    private static void runAJobOfTheLastRelease(DataSource counters) {
        try (ReleasedNode old = ReleasedNode.on(counters, Duration.ofSeconds(5))) {
            old.next("k", 1);
        }
    }

    private void takeTurnsWithTheLastRelease(DataSource counters) {
        for (int turn = 0; turn < 2; turn++) {
            runAJobOfTheLastRelease(counters);
            idOfAJob(counters);
        }
    }

    /** Percona has wsrep_on only in the session. */
    private static DataSource asPercona(TestDatabase member) {
        JdbcSpy spy = new JdbcSpy(member.pool(2));
        spy.hook(call -> call.method().equals("prepareStatement") && call.sql().startsWith("show global variables")
                ? ((Connection) call.target()).prepareStatement(call.sql() + " and variable_name <> 'wsrep_on'")
                : call.real().call());
        return spy.dataSource();
    }

    @Test
    void aPerconaClusterIsOneServerAlsoBesideTheLastReleaseWhichKnowsOnlyItsMembers() {
        GaleraCluster cluster = closing(new GaleraCluster());
        List<TestDatabase> members = cluster.newDatabase();
        database = closing(members.get(0));
        List<DataSource> both = List.of(asPercona(database), asPercona(closing(members.get(1))));

        for (int turn = 0; turn < 4; turn++) {
            assertThat(idOfAJob(both.get(turn % 2))).isEqualTo(turn * 1000 + 1);
        }

        takeTurnsWithTheLastRelease(both.get(0));
        assertThat(generation())
                .as("the last release on the member that recorded the cluster")
                .isZero();

        runAJobOfTheLastRelease(both.get(1));
        assertThat(generation()).as("its own mistake on another member").isEqualTo(1);
        idOfAJob(both.get(0));
        takeTurnsWithTheLastRelease(both.get(0));
        assertThat(generation())
                .as("one leap for the return, as among its own nodes")
                .isEqualTo(2);

        database = closing(cluster.newDatabase().get(0));
        takeTurnsWithTheLastRelease(asPercona(database));
        assertThat(generation()).isZero();
    }

    @Test
    void manyCallsOfUuidShortAreNoRestart() {
        LocalServer server = closing(LocalServer.withLazyCommits(Engine.MARIADB));
        database = server.newDatabase();
        idOfAJob();
        long before = database.queryLong("select uuid_short() >> 24");

        database.execute("select benchmark(1 << 24, uuid_short())");

        assertThat(database.queryLong("select uuid_short() >> 24")).isEqualTo(before + 1);
        assertThat(idOfAJob()).isEqualTo(1001);
        takeTurnsWithTheLastRelease(database.pool(2));
        assertThat(generation()).as("the last release's own mistake").isEqualTo(1);

        database.execute("select benchmark(1 << 24, uuid_short())");
        idOfAJob();
        assertThat(generation()).isEqualTo(1);
        takeTurnsWithTheLastRelease(database.pool(2));
        assertThat(generation()).as("the same mistake again, and no more").isEqualTo(2);

        // Gives the generation time to reach the disk.
        database.execute("flush engine logs");
        server.restart();
        idOfAJob();
        assertThat(generation()).isEqualTo(3);
    }

    @Test
    void aServerThatFlushesOnlyAfterMinutesIsRefusedUntilItCommitsDurably() {
        database = closing(LocalServer.start(
                        Engine.MARIADB,
                        "--innodb-flush-log-at-trx-commit=0",
                        "--innodb-flush-log-at-timeout=600",
                        "--log-bin=binlog"))
                .newDatabase();

        assertThatThrownBy(this::idOfAJob)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("innodb_flush_log_at_timeout");

        // The binary log is still lazy, but the timeout does not apply to it.
        database.execute("set global innodb_flush_log_at_trx_commit = 1");
        assertThat(idOfAJob()).isEqualTo(1);
    }

    /** Neon's branch is a setting of the server. Here it is the database's, so that a test can change it. */
    private void moveToNeonBranch(String branch) {
        database.execute("alter database " + database.name() + " set neon.timeline_id = '" + branch + "'");
    }

    @Test
    void neonLeapsAfterARestoreButNotAfterAWakeUp() {
        LocalServer server = closing(LocalServer.start(Engine.POSTGRESQL, "--fsync=off"));
        database = server.newDatabase();
        moveToNeonBranch("first");
        idOfAJob();
        takeTurnsWithTheLastRelease(database.unpooled());
        assertThat(generation()).isZero();

        server.restart();
        idOfAJob();
        assertThat(generation()).isZero();
        takeTurnsWithTheLastRelease(database.unpooled());
        assertThat(generation())
                .as("the last release takes each wake-up for a crash")
                .isEqualTo(1);
        long last = idOfAJob();

        server.restart();
        assertThat(idOfAJob()).isEqualTo(last + 1000);

        moveToNeonBranch("restored");
        server.restart();
        idOfAJob();
        takeTurnsWithTheLastRelease(database.unpooled());
        assertThat(generation()).isEqualTo(2);
    }

    @Test
    void neonWithLazyCommitsLeapsAfterEachRestart() {
        LocalServer server = closing(LocalServer.start(Engine.POSTGRESQL, "--fsync=off", "--synchronous_commit=off"));
        database = server.newDatabase();
        moveToNeonBranch("first");
        idOfAJob();

        server.restart();
        idOfAJob();

        assertThat(generation()).isEqualTo(1);
    }

    private void makeFail(String function, String result, String state) {
        database.execute(
                "alter function pg_catalog." + function + " rename to replaced",
                "create function pg_catalog." + function + " returns " + result + " language plpgsql as $$ begin"
                        + " raise exception 'not on this product' using errcode = '" + state + "'; end $$");
    }

    @Test
    void auroraIsIdentifiedWithoutItsTimelineSoARestoredDumpIsNoticed(@TempDir Path folder) {
        database = closing(Engine.POSTGRESQL.newDatabase());
        makeFail("pg_current_wal_lsn()", "pg_lsn", "55000");
        takeTurnsWithTheLastRelease(database.unpooled());
        assertThat(generation()).isZero();
        PostgresDump dump = PostgresDump.of(database, folder.resolve("dump"));
        long lost = idOfAJob();

        dump.restoreInto(database, "--clean");

        assertThat(idOfAJob()).isGreaterThan(lost);
    }

    /** An undefined function, as on openGauss, and a code that no list of errors would name. */
    @ParameterizedTest
    @ValueSource(strings = {"42883", "XX000"})
    void aForkThatRefusesTheQueryGivesIdsAndIsReportedOnce(String state) {
        database = closing(Engine.POSTGRESQL.newDatabase());
        makeFail("to_regclass(text)", "regclass", state);
        SegmentStore store = connect();

        String log =
                logOf(() -> assertThat(nodeOn(store).sequence("k").next(5000)).startsWith(1));

        assertThat(store.server()).isEmpty();
        assertThat(log).containsOnlyOnce("not on this product").contains("a failover or a restore");
    }

    @Test
    void aQueryThatFailsOnceOrIsCancelledDoesNotCostTheServerItsIdentity() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        SegmentStore.Server known = serverOf(TableUser.createIn(database).storeIn(database));
        JdbcSpy spy = new JdbcSpy(database.pool(1));
        AtomicBoolean failed = new AtomicBoolean();
        spy.hook(call -> {
            if (call.sql().contains("pg_control_system") && !failed.getAndSet(true)) {
                throw new SQLException("cache lookup failed", "XX000");
            }
            return call.real().call();
        });
        assertThat(serverOf(JdbcSegmentStore.create(spy.dataSource()))).isEqualTo(known);

        makeFail("to_regclass(text)", "regclass", "57014");
        assertThatThrownBy(store()::check).hasMessageContaining("not on this product");
    }

    @Test
    void aUserWhoMayNotReadTheTimelineDoesNotGiveTheServerASecondId() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        TableUser user = TableUser.createIn(database);
        database.execute("revoke execute on function pg_walfile_name from public");
        idOfAJob();

        assertThat(nodeOn(user.storeIn(database)).sequence("k").next()).isEqualTo(1001);
    }

    private static String logOf(Runnable work) {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(original);
        }
        return log.toString(StandardCharsets.UTF_8);
    }
}
