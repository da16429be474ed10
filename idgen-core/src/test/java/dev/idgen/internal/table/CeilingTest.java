package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** During a takeover, the rows above the ceiling are the old generator's. */
@FullTier
class CeilingTest extends TableFixture {
    private static final long CEILING = 999_999;

    @BeforeEach
    void beginTakeover() throws SQLException {
        open(
                Engine.MARIADB,
                "create table orders (id bigint auto_increment primary key, email varchar(9))",
                "insert into orders (id) values (40), (1000000)");
        setCeiling(CEILING);
    }

    @Test
    void neitherThoseRowsNorTheGeneratorCountAtTheStart() {
        assertThat(next(orders())).isEqualTo(41);
        assertThat(TableBindings.highestId(connection, "orders", List.of(idOf("orders")), true, CEILING, text -> {}))
                .isEqualTo(40);
    }

    @Test
    void aCollisionMovesTheCounterOnlyPastTheRowsBelow() {
        IdSource orders = orders();
        next(orders);
        shop.execute("insert into orders (id) values (42), (20001)");

        orders.insertFailed(catchThrowable(() -> insert(next(orders), "a")), true);

        assertThat(next(orders)).isBetween(20_002L, 30_000L);
    }

    @Test
    void aCollisionWithAGeneratorThatIsBackInTheHoleStopsEveryNode() throws SQLException {
        IdSource orders = orders();
        insert(next(orders), "a");
        shop.execute(
                "delete from orders where id > " + CEILING,
                "alter table orders auto_increment = 1",
                "insert into orders (email) values ('old')");

        orders.insertFailed(catchThrowable(() -> insert(next(orders), "b")), true);

        assertThatThrownBy(() -> next(orders)).hasMessageContaining("idgen takeover start orders");
        assertThatThrownBy(() -> next(orders())).hasMessageContaining("idgen takeover start orders");
    }

    @Test
    void aPresetIdAboveTheCeilingMovesTheCounterOnlyOnceThatIsLifted() {
        IdSource orders = orders(node(settings -> settings.checkInterval(Duration.ofMillis(20))));

        orders.keep(5_000_000L, () -> connection);
        assertThat(next(orders)).isEqualTo(41);

        setCeiling(Long.MAX_VALUE);
        node().sequence("orders").skipPast(1_000_000);
        eventually(() -> next(orders) > 1_000_000);
        orders.keep(6_000_000L, () -> connection);
        assertThat(next(orders)).isGreaterThan(6_000_000);
    }

    private void setCeiling(long upTo) {
        store().getAndUpdate(Ceiling.nameFor("orders"), stored -> new Ceiling(0, upTo).replacing(stored, "orders"));
    }
}
