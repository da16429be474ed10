package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.ExecutorType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Statements on a listed table that say nothing about keys. Their rows get ids, and their objects stay as they were. */
class WithoutKeyPropertyTest extends OnEveryDatabase {
    interface Updates {
        @Update("<script><if test='customer != null'>" + OMITTING + "</if></script>")
        void insert(Order order);
    }

    @BeforeEach
    void listTheTable() {
        shop.list("orders");
    }

    private void insert(String sql, Object parameter) {
        shop.run(shop.statement("", sql), parameter);
    }

    @Test
    void rowsThatOmitTheKeyOrBindNullGetIds() {
        List<Order> orders = Order.of("a", "b", "c", "d", "e", "f");

        insert(OMITTING, orders.get(0));
        insert(BINDING, orders.get(1));
        insert(OMITTING_EACH, orders.subList(2, 4));
        insert(BINDING_EACH, orders.subList(4, 6));
        insert("insert into orders (customer) values " + each("(#{o})"), List.of(70, 80));
        insert("insert into orders values (null, 'g'), (default, 'h')", null);
        insert("insert into orders values (nullif(#{id}, 0), #{customer})", new Order(0L, "i"));
        shop.with(Updates.class, mapper -> mapper.insert(new Order("j")));

        assertThat(shop.rows("orders"))
                .containsExactly(
                        "1:a", "2:b", "3:c", "4:d", "5:e", "6:f", "7:70", "8:80", "9:g", "10:h", "11:i", "12:j");
        assertThat(orders).extracting(Order::getId).containsOnlyNulls();
    }

    @Test
    void aBatchStaysWholeWhetherItsRowsBringKeysOrNot() {
        String statement = shop.statement("", BINDING);

        shop.commit(ExecutorType.BATCH, session -> {
            Stream.of(new Order(1L, "a"), new Order("b"), new Order(9L, "c"), new Order("d"))
                    .forEach(order -> session.insert(statement, order));
            assertThat(session.flushStatements()).hasSize(1);
        });

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", "9:c", "10:d");
    }

    @Test
    void insertIgnoreWritesARowForEachCall() {
        String statement = shop.statement("", shop.ignoring(OMITTING));

        Order.of("a", "b", "c").forEach(order -> shop.run(statement, order));

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", "3:c");
    }

    @Test
    void anUpsertGetsIdsForItsNewRows() {
        shop.database.execute(
                "create unique index one_each on orders (customer)", "insert into orders values (5, 'a')");
        shop.ignoring(OMITTING);
        String update = shop.isPostgres()
                ? " on conflict (customer) do update set customer = excluded.customer"
                : " on duplicate key update customer = values(customer)";

        insert(OMITTING_EACH + update, Order.of("a", "b"));
        if (!shop.isPostgres()) {
            insert(OMITTING.replace("insert", "replace"), new Order("c"));
        }

        assertThat(shop.rows("orders")).startsWith("5:a", "7:b").hasSize(shop.isPostgres() ? 2 : 3);
    }

    @Test
    void aBatchOfUpsertsStaysWholeAndSurvivesTheDriversRewriting() {
        String option = shop.isPostgres() ? "reWriteBatchedInserts" : "rewriteBatchedStatements";
        if (engine != Engine.H2) {
            shop.use(shop.database.pool(pool -> pool.addDataSourceProperty(option, "true")));
        }
        shop.ignoring(OMITTING);
        String update = shop.isPostgres()
                ? " on conflict (id) do update set customer = excluded.customer"
                : " on duplicate key update customer = values(customer)";

        for (String insert : List.of(OMITTING, BINDING)) {
            String upsert = shop.statement("", insert + update);
            shop.commit(ExecutorType.BATCH, session -> {
                Stream.of(new Order("a"), new Order(1L, "one"), new Order("b"), new Order("c"))
                        .forEach(order -> session.insert(upsert, order));
                assertThat(session.flushStatements()).hasSize(1);
            });
        }

        assertThat(shop.rows("orders")).containsExactly("1:one", "2:one", "3:b", "4:c", "5:a", "6:b", "7:c");
    }

    /** Spring Batch's writer fails a chunk that has more than one result. */
    @Test
    void aBatchOfUpsertsHasOneResultAlthoughAnExistingRowComesFirst() {
        shop.database.execute("insert into orders values (1, 'old')");
        shop.ignoring(OMITTING);
        String upsert = shop.statement(
                "",
                BINDING
                        + (shop.isPostgres()
                                ? " on conflict (id) do update set customer = excluded.customer"
                                : " on duplicate key update customer = values(customer)"));
        List<Order> orders = List.of(new Order(1L, "renamed"), new Order("new"), new Order(1L, "again"));

        shop.commit(ExecutorType.BATCH, session -> {
            orders.forEach(order -> session.insert(upsert, order));
            assertThat(session.flushStatements()).singleElement().satisfies(result -> {
                assertThat(result.getMappedStatement()).isSameAs(shop.configuration.getMappedStatement(upsert));
                assertThat(result.getParameterObjects()).isEqualTo(orders);
                assertThat(result.getUpdateCounts()).hasSize(3).doesNotContain(0);
            });
        });

        assertThat(shop.rows("orders")).containsExactly("1:again", "2:new");
    }

    @Test
    void naturalKeysOfAnUnlistedTableStayAndNeedNoCounter() {
        shop.list("");
        shop.createTable("settings", "id int default 1 primary key");

        insert(BINDING, new Order(0L, "zero"));
        insert(BINDING, new Order(40L, "bound"));
        insert(OMITTING.replace("orders", "settings"), new Order("default"));
        insert("insert into settings values (0, 'literal')", null);

        assertThat(shop.rows("orders")).containsExactly("0:zero", "40:bound");
        assertThat(shop.rows("settings")).containsExactly("0:literal", "1:default");
        assertThatThrownBy(() -> shop.database.queryLong("select count(*) from idgen_segment"))
                .hasCauseInstanceOf(SQLException.class);
    }

    @Test
    void aListedTableTakesZeroAndItsDefaultForNoKey() {
        shop.createTable("orders", "id bigint default 0 primary key");
        shop.set("idgen.mybatis.tables", "orders");

        insert(BINDING, new Order(0L, "a"));
        insert(OMITTING, new Order("b"));
        insert("insert into orders values (0, 'c')", null);

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", "3:c");
    }

    @Test
    void foreignCompositeAndTextKeysAreNotIdgens() {
        shop.list("");
        shop.database.execute("insert into orders values (1, 'parent')");
        shop.createTable("details", "id bigint primary key, foreign key (id) references orders (id)");
        shop.createTable("pairs", "id bigint, other int default 1, primary key (id, other)");
        shop.createTable("codes", "id varchar(9) primary key");

        for (String table : List.of("details", "pairs", "codes")) {
            assertThatThrownBy(() -> insert(BINDING.replace("orders", table), new Order("a")))
                    .hasRootCauseInstanceOf(SQLException.class);
        }
    }

    @Test
    void selectListsThatReadNoTableAreRows() {
        String from = shop.isPostgres() ? "" : " from dual";
        String conditional = "insert into orders (customer) select #{customer}" + from
                + " where not exists (select 1 from orders where customer = #{customer})";

        insert(conditional, new Order("a"));
        insert(conditional, new Order("a"));
        assertThat(shop.rows("orders")).containsExactly("1:a");

        String union =
                shop.statement("", "insert into orders (customer) select 'b'" + from + " union all select 'c'" + from);
        if (engine == Engine.H2) {
            shop.assertRefused(union, null, "INSERT ... SELECT");
        } else {
            shop.run(union, null);
            assertThat(shop.rows("orders")).containsExactly("1:a", "3:b", "4:c");
        }
    }

    @Test
    void aQueryWhoseRowsCannotBeCountedIsRefused() {
        String union = "insert into orders (id, customer) select x.* from (<foreach collection='list' item='o'"
                + " separator=' union all '>select #{o.id,jdbcType=BIGINT} id,"
                + " #{o.customer,jdbcType=VARCHAR} as customer</foreach>) x";

        shop.assertRefused(
                shop.statement("", "insert into orders (customer) select customer from orders"), null, "SELECT");
        shop.assertRefused(shop.statement(ID, union), Order.of("a", "b"), "INSERT ... SELECT");
        if (engine != Engine.H2) { // H2 cannot prepare it.
            shop.assertRefused(shop.statement("", union), Order.of("a", "b"), "INSERT ... SELECT");
            shop.insert(union, List.of(new Order(4L, "a"), new Order(5L, "b")));
            assertThat(shop.rows("orders")).containsExactly("4:a", "5:b");
        }
    }
}
