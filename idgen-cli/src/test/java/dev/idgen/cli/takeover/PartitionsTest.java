package dev.idgen.cli.takeover;

import static dev.idgen.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table that is partitioned by ranges of its id takes no row above the last of them. */
@FullTier
class PartitionsTest extends WithOrders {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    void theOldGeneratorStaysWithinThePartitions(Engine engine) {
        database = engine.newDatabase();
        operator = new Operator(database);
        if (engine == POSTGRESQL) {
            database.execute("create table orders (id bigserial primary key, writer int) partition by range (id)");
            addPartition("a", "minvalue", "1000");
        } else {
            database.execute("create table orders (id bigint auto_increment primary key, writer int)"
                    + " partition by range (id) (partition a values less than (1000))");
        }
        assertThat(operator.run("start", "--yes").refused()).contains("end at 999", "Add a partition");
        assertThat(insertAsOldWriter()).isEqualTo(1);

        addPartition("b", "1000", "2000000");
        Ceiling hole = operator.start();
        assertThat(insertAsOldWriter()).isGreaterThan(hole.upTo());

        addPartition("c", "2000000", "maxvalue");
        operator.useUp(hole, 60);
        assertThat(Holes.size(operator.start())).isEqualTo(10_000_000);
    }

    private void addPartition(String name, String from, String to) {
        database.execute(
                database.engine() == POSTGRESQL
                        ? "create table " + name + " partition of orders for values from (" + from + ") to (" + to + ")"
                        : "alter table orders add partition (partition " + name + " values less than (" + to + "))");
    }
}
