package dev.idgen.cli.takeover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@FullTier
class TakeoverStatusTest extends WithOrders {
    @Test
    void aMissingCounterIsNotShownAsZero() {
        createOrders(Engine.MARIADB);
        assertThat(operator.run("status").out()).contains("\"orders\", which has no counter");

        operator.nextId();

        assertThat(operator.run("status").out()).contains("\"orders\", at ");
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, alter table orders modify id int not null",
        "POSTGRESQL, alter table orders alter id drop identity"
    })
    void aFinishedTakeoverNeedsNoGenerator(Engine engine, String drop) {
        createOrders(engine);
        operator.start();
        insert(operator.nextId());
        operator.finish().succeeded();

        database.execute(drop);

        assertThat(operator.run("status").succeeded()).contains("finished", "which has been dropped");
        assertThat(operator.finish().succeeded()).contains("is finished");
        assertThat(operator.run("start", "--yes").refused()).contains("is finished", "add it again");
    }

    @Test
    void anOpenTakeoverStillNeedsItsGenerator() {
        createOrders(Engine.MARIADB);
        operator.start();

        database.execute("alter table orders modify id int not null");

        assertThat(operator.run("status").refused()).contains("generates no keys");
    }
}
