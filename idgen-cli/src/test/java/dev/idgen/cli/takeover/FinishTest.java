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
import dev.idgen.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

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

            assertThatThrownBy(() -> new Records(store, "orders").publish(outdated, Ceiling.NONE, Long.MAX_VALUE))
                    .hasMessageContaining("Somebody else");
        }

        assertThat(operator.ceiling()).isEqualTo(hole);
    }
}
