package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormattedIdsTest extends TableFixture {
    private static final String ORDERS = "create table orders (id varchar(20) primary key, email varchar(20))";

    @ParameterizedTest
    @CsvSource({"H2, char(12)", "SQLITE, text"})
    void continuesAboveTheTablesOwnNumbersAndIgnoresOtherValues(Engine engine, String type) throws SQLException {
        open(
                engine,
                "create table orders (id " + type + " primary key)",
                "insert into orders values ('A_0041'), ('A_0007'), ('A_DRAFT'), ('A_5x00'), ('A_50000'), ('AB0900')");

        assertThat(numbers("A_{0000}").next(2, IdType.STRING, () -> connection)).containsExactly("A_0042", "A_0043");
        assertThat(nextNumber(numbers("B_{0000}"))).isEqualTo("B_0001");
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, text", "POSTGRESQL, char(12)", "MARIADB, varchar(12)", "MYSQL, varchar(12)"})
    void continuesAboveTheTablesOwnNumbersAndIgnoresOtherValuesOnAServer(Engine engine, String type)
            throws SQLException {
        continuesAboveTheTablesOwnNumbersAndIgnoresOtherValues(engine, type);
    }

    @ParameterizedTest
    @ValueSource(strings = {"varchar(5)", "bigint"})
    void refusesAColumnThatCannotHoldTheValues(String type) throws SQLException {
        open(Engine.H2, "create table orders (id " + type + ")");

        assertThatThrownBy(() -> nextNumber(numbers("A_{0000}"))).hasMessageContaining("at least 6 characters");
    }

    @Test
    void manyValuesOfOtherShapesNeverPassForAnEmptyTable() throws SQLException {
        open(
                Engine.H2,
                "create table orders (id varchar(20))",
                "insert into orders values ('A0500'), ('B0500')",
                "insert into orders select 'A2026-' || x from system_range(1, 1100)",
                "insert into orders select 'B7-00' from system_range(1, 1100)");

        assertThat(nextNumber(numbers("A{0000}"))).isEqualTo("A0501");
        assertThatThrownBy(() -> nextNumber(numbers("B{0000}"))).hasMessageContaining("another prefix");
    }

    @Test
    void continuesAboveEveryTableWithTheFormat() throws SQLException {
        open(Engine.H2, ORDERS, "create table archive (id varchar(20))", "insert into archive values ('A0500')");

        assertThat(nextNumber(numbers("A{0000}"))).isEqualTo("A0501");
    }

    @Test
    void presetNumbersAreSkippedAndOtherValuesAreNot() throws SQLException {
        open(Engine.H2, ORDERS);
        IdSource orders = numbers("A{0000}");

        orders.keep("A0070", () -> connection);
        orders.keep("B0900", () -> connection);

        assertThat(nextNumber(orders)).isEqualTo("A0071");
    }

    @Test
    void aCollisionMovesEveryNode() throws SQLException {
        open(Engine.H2, ORDERS);
        IdSource orders = numbers("A{0000}");
        nextNumber(orders);
        shop.execute("insert into orders (id) values ('A0002'), ('A0800')");

        assertThat(orders.insertFailed(catchThrowable(() -> insert(nextNumber(orders), "a")), true))
                .isTrue();

        assertThat(nextNumber(orders)).isGreaterThan("A0800");
        assertThat(counter("a").floor()).isEqualTo(800);
    }

    private IdSource numbers(String template) {
        IdAllocator node = node();
        return new TableBindings(() -> node).numbers("", idOf("orders"), IdFormat.of(template), tables("archive"));
    }

    private String nextNumber(IdSource source) {
        return (String) source.next(IdType.STRING, () -> connection);
    }
}
