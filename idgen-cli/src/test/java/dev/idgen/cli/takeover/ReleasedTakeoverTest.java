package dev.idgen.cli.takeover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.Release;
import dev.idgen.testing.ReleasedNode;
import java.time.Duration;
import java.util.Map;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's command beside the command and the nodes of the last release. */
@FullTier
class ReleasedTakeoverTest extends WithOrders {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PATIENT = Duration.ofMinutes(1);

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void itsTakeoverIsFinishedAndItsNodesHonourANewHole(Engine engine) {
        createOrders(engine);
        Release.Outcome started = Release.command(Map.of(), operator.arguments("start", "--yes"));
        assertThat(started.exitCode()).as(started.output()).isZero();
        Ceiling released = operator.ceiling();
        assertThat(released).isEqualTo(new Ceiling(40_000_000, 570_000_000));

        try (ReleasedNode node = ReleasedNode.on(database.unpooled(), POLL)) {
            LongSupplier ids = node.idsOf(database.unpooled(), "orders", "id");
            insert(ids.getAsLong());
            long oldId = insertAsOldWriter();
            assertThat(operator.run("start").succeeded()).startsWith("Nothing to do.");
            operator.finish().succeeded();
            insert(await().atMost(PATIENT).until(ids::getAsLong, id -> id > oldId));

            Ceiling hole = operator.start("--size=100000");
            long first = await().atMost(PATIENT).until(ids::getAsLong, id -> id > hole.above());
            assertThat(first).isLessThan(hole.upTo());
            assertThat(insertAsOldWriter()).isGreaterThan(hole.upTo());
            assertThatThrownBy(() -> node.next("orders", 200_000)).hasMessageContaining("takeover");
        }
    }

    @Test
    void itsNodesStopAtAHoleThatANewNodeHasClosed() {
        createOrders(Engine.POSTGRESQL);
        operator.start();
        try (ReleasedNode released = ReleasedNode.on(database.unpooled(), POLL);
                IdAllocator node = IdAllocator.create(JdbcSegmentStore.create(database.unpooled()))) {
            node.sequence("orders").next();
            released.next("orders", 1);

            database.execute("delete from idgen_segment where name like 'idgen:ceiling:%'");
            assertThatThrownBy(() -> node.sequence("orders").next(10_000)).hasMessageContaining("undone");

            await().atMost(PATIENT)
                    .untilAsserted(() ->
                            assertThatThrownBy(() -> released.next("orders", 1)).hasMessageContaining("takeover"));
            Ceiling hole = operator.start();
            await().atMost(PATIENT)
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(released.next("orders", 1)[0]).isBetween(hole.above() + 1, hole.upTo()));
        }
    }
}
