package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a table's ids end. */
class LimitsTest extends TableFixture {
    @ParameterizedTest
    @CsvSource({
        "H2, tinyint, 127",
        "H2, 'numeric(10, 2)', 99999999",
        "H2, 'numeric(38)', 9223372036854775807",
        "HSQLDB, integer, 2147483647",
        "SQLITE, smallint, 9223372036854775807"
    })
    void idsStartAboveTheRowsAndEndWithTheColumn(Engine engine, String type, long maxValue) throws SQLException {
        open(engine, "create table orders (id " + type + ")", "insert into orders values (9), (100), (3)");
        IdSource orders = orders();

        assertThat(next(orders)).isEqualTo(101);
        assertThat(orders.maxValue(() -> connection)).isEqualTo(maxValue);
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({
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
    void idsStartAboveTheRowsAndEndWithTheColumnOnAServer(Engine engine, String type, long maxValue)
            throws SQLException {
        idsStartAboveTheRowsAndEndWithTheColumn(engine, type, maxValue);
    }

    @ParameterizedTest
    @CsvSource("H2, alter column id bigint")
    void insertsGoOnOnceAFullColumnIsWidened(Engine engine, String widen) throws SQLException {
        open(engine, "create table orders (id smallint)", "insert into orders values (32765)");
        IdSource single = orders();
        IdSource batches = orders();
        assertThat(single.next(2, IdType.LONG, () -> connection)).containsExactly(32766L, 32767L);
        connection.setAutoCommit(false);
        // Often enough for PostgreSQL's driver to prepare a query on the server.
        for (int i = 0; i < 8; i++) {
            assertThatThrownBy(() -> next(single)).isInstanceOf(IdExhaustedException.class);
            assertThatThrownBy(() -> batches.next(2, IdType.LONG, () -> connection))
                    .isInstanceOf(IdExhaustedException.class);
        }
        connection.rollback();

        shop.execute("alter table orders " + widen);

        assertThat(next(single)).isEqualTo(32768);
        assertThat(batches.next(2, IdType.LONG, () -> connection)).hasSize(2).allMatch(id -> (Long) id > 32768);
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, alter column id type bigint", "MARIADB, modify id bigint"})
    void insertsGoOnOnceAFullColumnIsWidenedOnAServer(Engine engine, String widen) throws SQLException {
        insertsGoOnOnceAFullColumnIsWidened(engine, widen);
    }

    @Test
    void aNarrowObjectFailsAlone() throws SQLException {
        open(Engine.H2, "create table orders (id bigint)", "insert into orders values (2147483646)");
        IdSource orders = orders();

        assertThat(orders.next(IdType.INTEGER, () -> connection)).isEqualTo(Integer.MAX_VALUE);
        assertThatThrownBy(() -> orders.next(IdType.INTEGER, () -> connection))
                .isInstanceOf(IdExhaustedException.class);
        assertThat(next(orders)).isGreaterThan(Integer.MAX_VALUE);
        assertThatThrownBy(() -> orders.next(IdType.INTEGER, () -> connection))
                .isInstanceOf(IdExhaustedException.class)
                .hasMessageContaining("Java type of the id for orders.id ends at 2147483647");
        assertThat(next(orders)).isGreaterThan(Integer.MAX_VALUE);
    }

    @Test
    void aNarrowTableOfTheSameNameFailsAlone() throws SQLException {
        open(
                Engine.H2,
                "create table orders (id bigint)",
                "insert into orders values (3000000000)",
                "create schema old",
                "create table old.orders (id int)");
        IdAllocator node = node();
        IdSource wide = orders(node);
        IdSource narrow = new TableBindings(() -> node).ids("", idOf("old.orders"), "orders", KeyTables.NONE);
        next(wide);

        assertThatThrownBy(() -> narrow.next(2, IdType.LONG, () -> connection))
                .isInstanceOf(IdExhaustedException.class)
                .hasMessageContaining("the column old.orders.id ends at 2147483647");
        assertThat(next(wide)).isGreaterThan(3_000_000_001L);
    }

    @Test
    void aWideTableStartsAboveItsRowsAfterANarrowOneWasWritten() throws SQLException {
        open(
                Engine.H2,
                "create table orders (id bigint)",
                "insert into orders values (3000000000)",
                "create table drafts (id int)");
        IdAllocator node = node();
        next(new TableBindings(() -> node).ids("", idOf("drafts"), "orders", KeyTables.NONE));

        assertThat(next(orders(node))).isEqualTo(3_000_000_001L);
    }

    @Test
    void aTinyColumnOutlastsManyRestarts() throws SQLException {
        open(Engine.H2, "create table orders (id tinyint)");

        for (int start = 0; start < 20; start++) {
            try (IdAllocator node = node()) {
                assertThat(next(orders(node))).isLessThan(100);
            }
        }
    }

    @Test
    void theKeysOfTablesThatAreNoLongerWrittenAreForgotten() throws SQLException {
        open(Engine.H2, "create table orders (id bigint)");
        IdAllocator node = node();
        TableBindings bindings = new TableBindings(() -> node);
        IdSource first = bindings.ids("", idOf("orders"), "orders", KeyTables.NONE);
        next(first);

        for (int day = 0; day < 2 * TableBindings.MOST_TABLES; day++) {
            bindings.ids("", idOf("orders"), "orders_" + day, KeyTables.NONE).maxValue(() -> connection);
        }

        assertThat(node.stats()).hasSize(TableBindings.MOST_TABLES);
        assertThat(next(first)).isGreaterThan(1);
    }

    @Test
    void nullZeroAndEmptyTextAreUnset() {
        assertThat(Arrays.<Object>asList(null, 0L, 0, (short) 0, BigInteger.ZERO, new BigDecimal("0.00"), ""))
                .allMatch(IdType::isUnset);
        assertThat(Arrays.<Object>asList(1L, -1, BigInteger.ONE.shiftLeft(64), "0", " "))
                .noneMatch(IdType::isUnset);
    }
}
