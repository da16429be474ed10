package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdGenException;
import dev.idgen.OnH2;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableSequenceTest extends OnH2 {
    @ParameterizedTest
    @ValueSource(strings = {"orders", " ORDERS ", "public.orders", "\"PUBLIC\".\"ORDERS\""})
    void givesIdsAboveTheRowsAndWithinTheColumn(String table) {
        database.execute("create table orders (id tinyint)", "insert into orders values (124)");
        TableSequence ids = TableSequence.of(node(), pool, table, "id");

        assertThat(ids.key()).isEqualTo("orders");
        assertThat(ids.next()).isEqualTo(125);
        assertThat(ids.next(2)).containsExactly(126, 127);
        assertThatThrownBy(ids::next).isInstanceOf(IdExhaustedException.class).hasMessageContaining("127");
    }

    @Test
    void needsNoConnectionOnceItHasReadTheTable() throws SQLException {
        database.execute("create table orders (id bigint)");
        TableSequence ids = TableSequence.of(node(), pool, "orders", "id");

        try (Connection theOnlyOne = pool.getConnection()) {
            assertThat(ids.next()).isEqualTo(1);
            assertThat(theOnlyOne.isClosed()).isFalse();
        }
    }

    @Test
    void tablesOnOneKeyStartAboveEachOthersRows() {
        database.execute("create table a (id bigint)", "create table b (id bigint)", "insert into b values (50)");
        IdAllocator node = node();
        TableSequence a = TableSequence.of(node, pool, "a", "id", "shared");
        TableSequence b = TableSequence.of(node, pool, "b", "id", "shared");

        assertThat(new long[] {a.next(), b.next()}).containsExactly(51, 52);
    }

    @Test
    void movesPastAnImportAfterOneFailureAndGivesTheConnectionBack() {
        database.execute("create table orders (id bigint primary key)");
        HikariDataSource application = database.pool(1);
        TableSequence ids = TableSequence.of(node(), application, "orders", "id");
        database.execute("insert into orders select x from system_range(1, 20000)");

        Throwable failure = catchThrowable(() -> database.execute("insert into orders values (" + ids.next() + ")"));

        assertThat(ids.insertFailed(failure)).isTrue();
        assertThat(ids.next()).isGreaterThan(20_000);
        assertThat(application.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @Test
    void refusesWhatIsNoNameAndNamesAMissingTable() {
        IdAllocator node = node();

        assertThatThrownBy(() -> TableSequence.of(node, pool, "orders; drop table orders", "id"))
                .hasMessageContaining("is not the name of a table");
        assertThatThrownBy(() -> TableSequence.of(node, pool, "orders", "id) from x --"))
                .hasMessageContaining("is not the name of a column");
        assertThatThrownBy(() -> TableSequence.of(node, pool, "ordres", "id"))
                .isInstanceOf(IdGenException.class)
                .hasMessageContaining("Cannot read the highest id of ordres");
    }
}
