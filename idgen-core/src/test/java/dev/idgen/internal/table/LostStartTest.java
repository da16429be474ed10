package dev.idgen.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An insert collides when the node's hole has gone from the store, and before the node's next poll. */
@FullTier
class LostStartTest extends TableFixture {
    private IdSource orders;

    @BeforeEach
    void insertIntoHole() throws SQLException {
        open(Engine.MARIADB, "create table orders (id bigint auto_increment primary key, email varchar(9))");
        shop.execute("alter table orders auto_increment = 1000000");
        setCeiling(new Ceiling(100, 999_999));
        node().sequence("orders").skipPast(100);
        orders = orders(node(settings -> settings.checkInterval(Duration.ofDays(1))));
        insert(next(orders), "a");
    }

    @Test
    void aLostStartStopsTheKeyAndIsNotTakenForAnImport() {
        store().getAndUpdate(Ceiling.nameFor("orders"), stored -> null);
        shop.execute("alter table orders auto_increment = 1", "insert into orders (email) values ('old')");

        assertThat(logOfCollision()).contains("has undone a step").doesNotContain("import");

        assertThatThrownBy(() -> next(orders)).hasMessageContainingAll("a failover", "idgen takeover start orders");
    }

    @Test
    void aFinishIsNotTakenForALostStart() {
        setCeiling(new Ceiling(1_100_000, Long.MAX_VALUE));
        shop.execute("insert into orders (id) values (102)");

        assertThat(logOfCollision()).contains("import").doesNotContain("takeover");

        assertThat(next(orders)).isGreaterThan(1_100_000);
    }

    private void setCeiling(Ceiling ceiling) {
        store().getAndUpdate(Ceiling.nameFor("orders"), stored -> ceiling.replacing(stored, "orders"));
    }

    private String logOfCollision() {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream usual = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            orders.insertFailed(catchThrowable(() -> insert(next(orders), "b")), true);
            // The next draw looks into the failure, and may be refused.
            var unused = catchThrowable(() -> next(orders));
        } finally {
            System.setErr(usual);
        }
        return log.toString(UTF_8);
    }
}
