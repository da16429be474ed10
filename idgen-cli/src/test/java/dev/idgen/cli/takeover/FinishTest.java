package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.H2;
import static dev.idgen.testing.Engine.MARIADB;
import static dev.idgen.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@FullTier
class FinishTest extends WithOrders {
    @Test
    void itNeedsAStartAndANewNode() {
        createOrders(POSTGRESQL);
        assertThat(operator.finish().refused()).contains("is in no takeover");
        Ceiling hole = operator.start();
        assertThat(operator.finish().refused()).contains("Deploy the new nodes first");
        operator.nextId();
        assertThat(operator.run("finish").refused()).contains("--yes");
        assertThat(operator.run("finish", "--yes", "--watch", "0").refused()).contains("--watch");
        assertThat(operator.ceiling()).isEqualTo(hole);
        long deleted = insertAsOldWriter();
        database.execute("delete from orders");

        String finished = operator.finish().succeeded();

        assertThat(operator.nextId()).isGreaterThan(deleted);
        assertThat(finished).endsWith(operator.run("finish").succeeded());
        assertThat(operator.run("status").succeeded()).contains("finished");
    }

    @Test
    void aWriterThatInsertsIdsFromItsMemoryIsSeen() {
        createOrders(POSTGRESQL, "serial");
        Ceiling hole = operator.start();
        operator.nextId();
        long held = database.queryLong("select setval('orders_id_seq', " + (hole.upTo() + 100_000) + ")");
        insert(held);

        var finish = CompletableFuture.supplyAsync(() -> operator.run("finish", "--yes", "--watch", "3"));
        for (long id = hole.upTo() + 1; !finish.isDone(); id++) {
            insert(id);
        }

        assertThat(finish.join().refused()).contains("new rows above the hole");
        assertThat(operator.ceiling()).isEqualTo(hole);
    }

    @Test
    void everyStripeIsNeededAndAFinishThatReachedOnlyOneIsCompleted() {
        createOrders(MARIADB);
        try (TestDatabase other = H2.newDatabase()) {
            Operator withBoth = new Operator(database, "--store", Cli.url(other), "--database", Cli.url(database));
            Ceiling hole = withBoth.start();
            assertThat(Operator.ceilingIn(other)).isEqualTo(hole);
            assertThat(operator.finish().refused()).contains("List them all");

            Ceiling lifted = new Ceiling(hole.upTo() + 1000, Long.MAX_VALUE);
            try (JdbcSegmentStore reached = JdbcSegmentStore.create(other.unpooled())) {
                reached.getAndUpdate(Ceiling.nameFor("orders"), stored -> lifted.replacing(stored, "orders"));
            }
            assertThat(withBoth.run("status").refused()).contains("finish is not complete");

            withBoth.finish().succeeded();

            assertThat(operator.ceiling()).isEqualTo(lifted);
            try (IdAllocator node = IdAllocator.create(StripedSegmentStore.of(List.of(
                    JdbcSegmentStore.create(database.unpooled()), JdbcSegmentStore.create(other.unpooled()))))) {
                assertThat(node.sequence("orders").next()).isGreaterThan(lifted.above());
            }
        }
    }

    @Test
    void aStepThatAnotherOperatorHasOvertakenWritesNothing() {
        createOrders(MARIADB);
        Ceiling hole = operator.start();
        try (JdbcSegmentStore store = JdbcSegmentStore.create(database.unpooled())) {
            Ceiling outdated = new Ceiling(hole.above() + 1, hole.upTo() + 1);
            TakeoverRecords records = new TakeoverRecords(store, "orders");

            assertThatThrownBy(() -> records.publish(outdated, Ceiling.NONE)).hasMessageContaining("Somebody else");
        }

        assertThat(operator.ceiling()).isEqualTo(hole);
    }

    @Test
    void anotherTableOnTheKeyCannotStandInForTheOneThatWasStarted() {
        createOrders(POSTGRESQL);
        database.execute(
                "create table quiet (id serial primary key)",
                "create schema other",
                "create table other.orders (id serial primary key)",
                "select setval('quiet_id_seq', 600000000), setval('other.orders_id_seq', 600000000)");
        Ceiling hole = operator.start();
        operator.nextId();
        String url = Cli.url(database);

        for (String table : List.of("quiet", "other.orders")) {
            assertThat(Cli.idgen("takeover", "finish", table, "--key=orders", "--watch=1", "-y", "--store", url)
                            .refused())
                    .contains("cannot serve two tables");
            assertThat(Cli.idgen("takeover", "status", table, "--key=orders", "--store", url)
                            .refused())
                    .contains("cannot serve two tables");
        }

        assertThat(operator.ceiling()).isEqualTo(hole);
    }

    @Test
    void anotherSequenceCannotStandInForTheOneThatWasMoved() {
        createOrders(POSTGRESQL, "int default 0");
        database.execute("create sequence used", "create sequence quiet start 600000000");
        Ceiling hole = operator.start("--sequence", "used");
        operator.nextId();

        assertThat(operator.run("finish", "--sequence=quiet", "--watch=1", "-y").refused())
                .contains("was not started with");

        assertThat(operator.ceiling()).isEqualTo(hole);
    }
}
