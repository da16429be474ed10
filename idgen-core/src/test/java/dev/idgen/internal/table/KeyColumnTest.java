package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyColumnTest extends StoreFixture {
    private TestDatabase database;

    @Override
    protected SegmentStore connect() {
        return JdbcSegmentStore.create(database.unpooled());
    }

    @ParameterizedTest
    @CsvSource({
        "H2, tinyint, 127",
        "H2, 'numeric(10, 2)', 99999999",
        "H2, 'numeric(38)', 9223372036854775807",
        "HSQLDB, integer, 2147483647",
        "SQLITE, smallint, 9223372036854775807",
        "POSTGRESQL, smallint, 32767",
        "POSTGRESQL, serial, 2147483647",
        "POSTGRESQL, numeric, 9223372036854775807",
        "MARIADB, smallint unsigned, 65535",
        "MARIADB, mediumint, 8388607",
        "MARIADB, int(11) unsigned, 4294967295",
        "MARIADB, bigint unsigned, 9223372036854775807",
        "MYSQL, mediumint unsigned, 16777215",
        "MYSQL, int unsigned, 4294967295"
    })
    void startsAboveTheRowsAndEndsWithTheColumn(Engine engine, String type, long largest) throws SQLException {
        tableOf(engine, type, "(9), (100), (3)");

        IdSequence sequence = adopt(false);

        assertThat(sequence.next()).isEqualTo(101);
        assertThat(sequence.stats().maxValue()).isEqualTo(largest);
    }

    @Test
    void aTextColumnWithRowsNeedsAStartValueUntilItHasACounter() throws SQLException {
        tableOf(Engine.H2, "varchar(4)", "('9'), ('10')");

        assertThatThrownBy(() -> adopt(false)).hasMessageContaining("idgen.keys.orders.start-above");

        IdSequence first = adopt(true);
        first.startAbove(10);
        assertThat(first.next()).isEqualTo(11);
        assertThat(first.stats().maxValue()).isEqualTo(9999);
        assertThat(adopt(false).next()).isEqualTo(1011);
    }

    private void tableOf(Engine engine, String type, String rows) {
        database = closing(engine.newDatabase());
        database.execute("create table orders (id " + type + ")", "insert into orders values " + rows);
    }

    private IdSequence adopt(boolean hasStartValue) throws SQLException {
        IdSequence sequence = node().sequence("orders");
        try (Connection connection = database.connect()) {
            new KeyColumn("orders", "id").adopt(connection, sequence, hasStartValue);
        }
        return sequence;
    }
}
