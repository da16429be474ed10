package dev.idgen.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdFormat;
import dev.idgen.OnH2;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberColumnTest extends OnH2 {
    @ParameterizedTest
    @CsvSource({"H2, char(12)", "SQLITE, text", "POSTGRESQL, text", "POSTGRESQL, char(12)", "MARIADB, varchar(12)"})
    void continuesAboveTheTablesOwnNumbersAndIgnoresOtherValues(Engine engine, String type) throws SQLException {
        TestDatabase shop = closing(engine.newDatabase());
        shop.execute(
                "create table invoices (id " + type + " primary key)",
                "insert into invoices values ('A_0041'), ('A_0007'), ('A_DRAFT'), ('A_5x00'), ('A_50000'), ('AB0900')");
        Connection connection = closing(shop.connect());

        assertThat(numbers("A_{0000}").next(2, () -> connection)).containsExactly("A_0042", "A_0043");
        assertThat(numbers("B_{0000}").next(1, () -> connection)).containsExactly("B_0001");
    }

    @ParameterizedTest
    @ValueSource(strings = {"varchar(5)", "bigint"})
    void refusesAColumnThatCannotHoldTheValues(String type) throws SQLException {
        database.execute("create table invoices (id " + type + ")");
        Connection connection = closing(database.connect());

        assertThatThrownBy(() -> numbers("A_{0000}").next(1, () -> connection))
                .hasMessageContaining("at least 6 characters");
    }

    @Test
    void manyValuesOfOtherShapesNeverPassForAnEmptyTable() throws SQLException {
        database.execute(
                "create table invoices (id varchar(20))",
                "insert into invoices values ('A0500'), ('B0500')",
                "insert into invoices select 'A2026-' || x from system_range(1, 1100)",
                "insert into invoices select 'B7-00' from system_range(1, 1100)");
        Connection connection = closing(database.connect());

        assertThat(numbers("A{0000}").next(1, () -> connection)).containsExactly("A0501");
        assertThatThrownBy(() -> numbers("B{0000}").next(1, () -> connection)).hasMessageContaining("another prefix");
    }

    private NumberColumn numbers(String template) {
        return new NumberColumn(new KeyColumn("invoices", "id"), node().formatted(IdFormat.of(template)));
    }
}
