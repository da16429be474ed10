package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code takeover status} and {@code check} find when a takeover has been undone. */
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
            await().untilAsserted(() -> assertThat(orders.next()).isBetween(hole.above() + 1, hole.upTo()));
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

            await().untilAsserted(() -> operator.run("status").refused());
            Ceiling hole = operator.start();
            assertThat(hole.above()).isGreaterThan(given);
            await().ignoreExceptions()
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
}
