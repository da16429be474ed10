package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TcpSwitch;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code takeover status} and {@code check} find when a takeover has been undone. */
@FullTier
class WatchTest extends WithOrders {
    private Cli.Result check() {
        return Cli.idgen("check", "orders", "--strict", "--store", Cli.url(database));
    }

    private String danger() {
        Cli.Result result = check();
        assertThat(result.exit()).as(result.toString()).isEqualTo(3);
        assertThat(result.out()).contains("DANGER");
        return result.out();
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aStartRepairsARestoreOfTheCountersFromBeforeTheFirst(Engine engine) {
        createOrders(engine);
        operator.start();
        try (IdAllocator running = IdAllocator.builder(JdbcSegmentStore.create(database.unpooled()))
                .checkInterval(Duration.ofMillis(50))
                .build()) {
            IdSequence orders = running.sequence("orders");
            insert(orders.next());
            long oldId = insertAsOldWriter();

            database.execute("delete from idgen_segment");

            assertThat(operator.run("status").refused()).contains("restore", "takeover start");
            assertThat(danger()).contains("run: takeover start orders").doesNotContain("skip-past orders");

            Ceiling hole = operator.start();

            assertThat(hole.above()).isGreaterThan(oldId);
            assertThat(operator.nextId()).isBetween(hole.above() + 1, hole.upTo());
            patiently().untilAsserted(() -> assertThat(orders.next()).isBetween(hole.above() + 1, hole.upTo()));
            assertThat(insertAsOldWriter()).isGreaterThan(hole.upTo());
            operator.run("status").succeeded();
            check().succeeded();
        }
    }

    @Test
    void aStartRepairsARestoreOfTheCountersFromAnEarlierHole() {
        createOrders(Engine.MARIADB);
        Ceiling first = operator.start();
        database.execute("create table backup as select * from idgen_segment");
        operator.useUp(first, 60);
        operator.start();
        try (IdAllocator running = IdAllocator.builder(JdbcSegmentStore.create(database.unpooled()))
                .checkInterval(Duration.ofMillis(50))
                .build()) {
            IdSequence orders = running.sequence("orders");
            long given = orders.next();
            insert(given);

            database.execute("delete from idgen_segment", "insert into idgen_segment select * from backup");

            patiently().untilAsserted(() -> operator.run("status").refused());
            Ceiling hole = operator.start();
            assertThat(hole.above()).isGreaterThan(given);
            patiently()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(orders.next()).isBetween(hole.above() + 1, hole.upTo()));
            assertThat(insertAsOldWriter()).isGreaterThan(hole.upTo());
        }
    }

    private Ceiling startWithNamedSequence(Engine engine) {
        createOrders(engine, "bigint default 0");
        database.execute("create sequence shared");
        return operator.start("--sequence", "shared");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aNamedSequenceThatIsSetBackIsFound(Engine engine) {
        Ceiling hole = startWithNamedSequence(engine);
        check().succeeded();

        database.execute("alter sequence shared restart with " + (hole.above() + 5));

        assertThat(danger()).contains("generates keys from " + (hole.above() + 5));
        assertThat(operator.run("status").refused()).contains("Ids can collide");
        assertThat(operator.run("start", "--yes").succeeded()).contains("back above the open hole");
        check().succeeded();
    }

    @Test
    void aForgottenWriterThatReachesIdgensIdsAfterTheFinishIsFound() {
        startWithNamedSequence(POSTGRESQL);
        operator.nextId();
        operator.finish().succeeded();
        operator.run("status").succeeded();
        check().succeeded();

        database.execute("select setval('shared', " + operator.ceiling().above() + ")");

        assertThat(operator.run("status").refused()).contains("has reached idgen's ids");
        assertThat(danger()).contains("has reached idgen's ids");
        operator.start();
        operator.run("status").succeeded();
    }

    @Test
    void aPlanThatWasNotCarriedOutLeavesATakeoverFinished() {
        createOrders(POSTGRESQL);
        operator.start();
        operator.nextId();
        operator.finish().succeeded();

        operator.run("start", "--sql", "--yes").succeeded();

        assertThat(operator.run("status").succeeded()).contains("finished");
    }

    /** The counters and the table go back together, as they do in one database. */
    @ParameterizedTest(name = "{0}, lost finish: {1}")
    @CsvSource({"MARIADB, false", "POSTGRESQL, false", "MARIADB, true", "POSTGRESQL, true"})
    void theCommandThatANodeNamesCuresALostStep(Engine engine, boolean losesFinish) {
        createOrders(engine, engine == POSTGRESQL ? "serial" : "int auto_increment");
        try (IdAllocator running = IdAllocator.builder(JdbcSegmentStore.create(database.unpooled()))
                .checkInterval(Duration.ofMillis(50))
                .build()) {
            running.sequence("other").next();
            IdSequence orders = running.sequence("orders");
            if (losesFinish) {
                operator.start();
                insert(orders.next());
            }
            long generatorAtBackup = insertAsOldWriter();
            database.execute("create table backup as select * from idgen_segment");
            if (losesFinish) {
                operator.finish().succeeded();
            } else {
                operator.start();
            }
            long above = operator.ceiling().above();
            long lost = patiently().until(orders::next, id -> id > above);

            database.execute(
                    engine == POSTGRESQL
                            ? "select setval('orders_id_seq', " + generatorAtBackup + ")"
                            : "alter table orders auto_increment = 1",
                    "begin",
                    "delete from idgen_segment",
                    "insert into idgen_segment select * from backup",
                    "commit");
            patiently()
                    .until(() -> operator.ceiling().isClosed() && orders.stats().highestReserved() > lost + 1000);

            assertThatThrownBy(orders::next).hasMessageContainingAll("restore", "idgen takeover start orders");
            assertThat(operator.run("status").refused()).contains("has undone a step", "takeover start");
            assertThat(operator.finish().refused()).contains("has undone a step", "takeover start");
            assertThat(danger()).contains("has undone a step", "takeover start orders");
            assertThat(Cli.idgen("status", "--store", Cli.url(database)).succeeded())
                    .contains("takeover: undone");

            Ceiling hole = operator.start();
            assertThat(hole.above()).isGreaterThan(lost);
            patiently()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(orders.next()).isBetween(hole.above() + 1, hole.upTo()));
            assertThat(insertAsOldWriter()).isGreaterThan(hole.upTo());

            operator.finish().succeeded();
            assertThat(operator.start().upTo()).as("after the way back too").isLessThan(Integer.MAX_VALUE / 10);
        }
    }

    @Test
    void aFailoverThatLosesTheStartStopsRunningAndNewNodes() throws IOException {
        try (LocalServer primary = LocalServer.mariadb()) {
            TestDatabase shop = primary.newDatabase();
            shop.execute("create table orders (id int auto_increment primary key, writer int)");
            try (LocalServer replica = primary.copy();
                    TcpSwitch address = new TcpSwitch(shop);
                    IdAllocator running = IdAllocator.builder(
                                    JdbcSegmentStore.create(address.database().unpooled()))
                            .checkInterval(Duration.ofMillis(50))
                            .build()) {
                Operator throughAddress = new Operator(address.database());
                Ceiling lost = throughAddress.start();
                IdSequence orders = running.sequence("orders");
                orders.next();
                TestDatabase promoted = replica.copyOf(shop);
                new Operator(promoted).nextIdOf("other");

                address.moveTo(promoted);
                patiently()
                        .until(() -> Operator.ceilingIn(promoted).isClosed()
                                && orders.stats().held() == 0);

                assertThatThrownBy(orders::next).hasMessageContainingAll("a failover", "idgen takeover start orders");
                assertThatThrownBy(throughAddress::nextId).hasMessageContaining("idgen takeover start orders");
                Ceiling hole = throughAddress.start();
                assertThat(throughAddress.nextId()).isBetween(lost.upTo() + 1, hole.upTo());
            }
        }
    }

    /** gh-ost makes its copy first, adds the rows that follow, and swaps the two at the end. */
    @Test
    void aCopyFromBeforeTheStartThatReplacesTheTableStopsTheFinish() {
        createOrders(Engine.MARIADB);
        database.execute("create table copy like orders");
        Ceiling hole = operator.start();
        insert(operator.nextId());
        database.execute("insert into copy select * from orders", "rename table orders to old, copy to orders");

        assertThat(operator.finish().refused()).contains("Ids can collide", "takeover start");
        assertThat(danger()).contains("not above the ceiling");

        assertThat(operator.start().upTo()).isEqualTo(hole.upTo()).isLessThan(insertAsOldWriter());
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(1));
    }
}
