package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;

/** Rows that get their ids from elsewhere while the process runs. */
class CollisionsTest extends OnEveryDatabase {
    /** Takes the id 1 through the plugin, and then 2 to 300 behind its back. */
    private void importRows() {
        shop.insert(OMITTING, new Order("first"));
        shop.database.execute("insert into orders values "
                + IntStream.rangeClosed(2, 300)
                        .mapToObj(id -> "(" + id + ", 'imported')")
                        .collect(Collectors.joining(",")));
    }

    private void assertOneFailure(ExecutorType executor, String statement, Consumer<SqlSession> flush) {
        importRows();
        Consumer<SqlSession> work = session -> {
            Order.of("a", "b").forEach(order -> session.insert(statement, order));
            flush.accept(session);
        };

        assertThatThrownBy(() -> shop.commit(executor, work)).hasRootCauseInstanceOf(SQLException.class);
        shop.commit(executor, work);

        assertThat(shop.rows("orders")).endsWith("300:imported", "301:a", "302:b");
    }

    @Test
    void anImportFailsOneInsert() {
        assertOneFailure(ExecutorType.SIMPLE, shop.statement(ID, OMITTING), session -> {});
    }

    @Test
    void anImportFailsOneBatchAtItsCommit() {
        shop.list("orders");
        assertOneFailure(ExecutorType.BATCH, shop.statement("", BINDING), session -> {});
    }

    @Test
    void anImportFailsOneBatchThatAQueryFlushes() {
        assertOneFailure(ExecutorType.BATCH, shop.statement(ID, BINDING), session -> {
            if (!shop.configuration.hasMapper(Counts.class)) {
                shop.configuration.addMapper(Counts.class);
            }
            session.getMapper(Counts.class).orders();
        });
    }

    interface Counts {
        @Select("select count(*) from orders")
        int orders();
    }

    @Test
    void insertIgnoreLosesNoRowToAnImport() {
        shop.list("orders");
        importRows();
        Order order = new Order("a");

        shop.insert(shop.ignoring(OMITTING), order);
        shop.database.execute("insert into orders values (303, 'imported')");
        shop.run(shop.statement("", shop.ignoring(OMITTING_EACH)), Order.of("b", "c"));

        assertThat(shop.rows("orders")).contains(order.getId() + ":a").hasSize(304);
    }

    @Test
    void aDuplicateInAnotherColumnMovesNothing() {
        shop.database.execute("create unique index one_each on orders (customer)");
        shop.insert(OMITTING, new Order("a"));
        shop.database.execute("insert into orders values (5000, 'another node')");

        assertThatThrownBy(() -> shop.insert(OMITTING, new Order("a"))).hasRootCauseInstanceOf(SQLException.class);
        shop.insert(OMITTING, new Order("b"));

        assertThat(shop.rows("orders")).containsExactly("1:a", "3:b", "5000:another node");
    }

    @Test
    void presetIdsMoveTheCounter() {
        shop.list("orders");
        String keyed = shop.statement(ID, BINDING);
        shop.run(keyed, new Order("a"));

        shop.run(keyed, new Order(2L, "b"));
        shop.run(keyed, new Order("c"));
        shop.run(shop.statement("", "insert into orders values (4, 'd')"), null);
        shop.run(keyed, new Order("e"));
        shop.insert(BINDING_EACH, List.of(new Order("f"), new Order(6L, "g")));
        shop.run(shop.statement("", BINDING), new Order(90_000L, "h"));

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", "3:c", "4:d", "5:e", "6:g", "7:f", "90000:h");
        assertThat(shop.database.queryLong("select max_id from idgen_segment where name = 'orders'"))
                .isGreaterThanOrEqualTo(90_000);
    }

    @Test
    void anIdFromAnotherNodeCostsNothingWhenItsRowIsWrittenAgain() {
        shop.list("orders");
        shop.insert(OMITTING, new Order("a"));
        long id;
        try (IdAllocator other = IdAllocator.create(JdbcSegmentStore.create(shop.database.unpooled()))) {
            id = other.sequence("orders").next();
        }
        shop.database.execute("insert into orders values (" + id + ", 'elsewhere')");

        shop.insert(shop.ignoring(BINDING), new Order(id, "again"));
        shop.insert(OMITTING, new Order("b"));

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", id + ":elsewhere");
    }

    @Test
    void aKeyStartsAboveTheRowsOfAllItsTables() {
        shop.createTable("orders_old", "id bigint primary key");
        shop.createTable("bills", "bill_no bigint primary key");
        shop.database.execute("insert into orders_old values (700, 'old')", "insert into bills values (900, 'old')");
        shop.set("idgen.mybatis.table-keys", "orders_*=orders, bills=orders");

        shop.insert(OMITTING, new Order("a"));

        assertThat(shop.rows("orders")).containsExactly("901:a");
    }

    @Test
    void theIdsOfDeletedRowsDoNotReturn() {
        shop.createTable("orders", shop.autoIncrement());
        shop.database.execute("insert into orders (customer) values ('x'), ('y'), ('z')", "delete from orders");
        shop.set("idgen.mybatis.tables", "orders");
        Order order = new Order("a");

        shop.insert(OMITTING, order);

        assertThat(order.getId()).isGreaterThan(3);
    }

    @Test
    void aNarrowObjectFailsAlone() {
        shop.database.execute("insert into orders values (40000, 'old')");

        assertThatThrownBy(() -> shop.insert(OMITTING, new ExistingRowsTest.Small()))
                .hasCauseInstanceOf(IdExhaustedException.class);
        shop.insert(OMITTING, new Order("wide"));

        assertThat(shop.rows("orders")).hasSize(2);
    }
}
