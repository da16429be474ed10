package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.SELECTIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;

class FillingTest extends OnEveryDatabase {
    @Test
    void everyExecutorStoresTheObjectsIdsAndABatchStaysWhole() {
        shop.configuration.setUseGeneratedKeys(true);
        List<Order> all = new ArrayList<>();
        for (ExecutorType executor : ExecutorType.values()) {
            for (String sql : List.of(OMITTING, BINDING, SELECTIVE)) {
                String statement = shop.statement("keyProperty='id'", sql);
                List<Order> orders = List.of(new Order("a"), new Order(-1L - all.size(), "b"), new Order("c"));
                try (SqlSession session = shop.open(executor)) {
                    orders.forEach(order -> session.insert(statement, order));
                    List<Long> beforeFlush = orders.stream().map(Order::getId).toList();
                    List<BatchResult> batches = session.flushStatements();
                    session.commit();

                    assertThat(batches).hasSize(executor == ExecutorType.BATCH ? 1 : 0);
                    assertThat(orders)
                            .extracting(Order::getId)
                            .doesNotContainNull()
                            .isEqualTo(beforeFlush);
                }
                all.addAll(orders);
            }
        }
        shop.assertStored(all);
    }

    @Test
    void aListGetsAscendingIdsAndKeepsPresetOnesOnlyWhereTheyAreBound() {
        List<Order> bound = List.of(new Order("a"), new Order(700L, "b"), new Order("c"));
        List<Order> omitted = List.of(new Order("d"), new Order(800L, "e"), new Order("f"));
        shop.run(shop.statement("keyProperty='id'", BINDING_EACH), bound);
        shop.insert(OMITTING_EACH, omitted);

        assertThat(bound).extracting(Order::getId).containsExactly(701L, 700L, 702L);
        assertThat(omitted).extracting(Order::getId).containsExactly(703L, 704L, 705L);
        assertThat(shop.rows("orders")).containsExactly("700:b", "701:a", "702:c", "703:d", "704:e", "705:f");
    }

    @Test
    void oneObjectInsertedByTwoCallsMakesTwoRows() {
        String statement = shop.statement(ID, OMITTING);
        Order order = new Order("a");
        try (SqlSession session = shop.open(ExecutorType.BATCH)) {
            session.insert(statement, order);
            session.insert(statement, order);
            session.commit();
        }

        assertThat(order.getId()).isEqualTo(2);
        assertThat(shop.rows("orders")).containsExactly("1:a", "2:a");
    }

    @Test
    void anObjectThatJoinsABatchTwiceMakesTwoRowsButKeepsItsIdInAnotherTable() {
        shop.createTable("archive", "id bigint primary key");
        String statement = shop.statement(ID, BINDING);
        String archive = shop.statement(ID, BINDING.replace("orders", "archive"));
        Order order = new Order("a");

        shop.commit(
                ExecutorType.BATCH,
                session -> Stream.of(statement, statement, archive).forEach(insert -> session.insert(insert, order)));

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:a");
        assertThat(shop.rows("archive")).containsExactly("2:a");
    }

    @Test
    void zeroAndTheEmptyTextAreUnset() {
        Order zero = new Order(0L, "a");
        Map<String, Object> empty = new HashMap<>(Map.of("id", "", "customer", "b"));

        shop.insert(BINDING, zero);
        shop.insert(BINDING, empty);

        assertThat(List.of(zero.getId(), empty.get("id"))).containsExactly(1L, 2L);
        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b");
    }

    @Test
    void anObjectWhoseRowWasIgnoredKeepsNoId() {
        shop.database.execute("create unique index one_each on orders (customer)");
        String statement = shop.statement(ID, shop.ignoring(OMITTING));
        for (ExecutorType executor : List.of(ExecutorType.SIMPLE, ExecutorType.BATCH)) {
            shop.database.execute("delete from orders");
            List<Order> orders = Order.of("a", "a", "b");

            shop.commit(executor, session -> orders.forEach(order -> session.insert(statement, order)));

            assertThat(orders.get(1).getId()).isNull();
            shop.assertStored(orders.get(0), orders.get(2));
        }
    }

    @Test
    void theSqlSeesTheIdWhileItIsRendered() {
        String statement = shop.statement(ID, "insert into orders (customer) values ('no. ${id}')");
        shop.run(statement, new Order("a"));
        shop.run(statement, new Order(50L, "b"));
        shop.run(statement, new Order("c"));

        assertThat(shop.rows("orders")).containsExactly("1:no. 1", "2:no. 2", "3:no. 3");
    }

    @Test
    void sqlAsPeopleWriteIt() {
        String quoted = shop.isMySql()
                ? "`orders` (`customer`)"
                : shop.isPostgres() ? "\"orders\" (\"customer\")" : "\"ORDERS\" (\"CUSTOMER\")";
        String schema = shop.isMySql() ? catalog() : "public";
        List<String> spellings = new ArrayList<>(List.of(
                "InSeRt InTo orders(CUSTOMER)VaLuEs(#{customer});",
                "/* into x (?) */ insert /*+ hint */ into orders -- it's (\n (customer /* , id */) values -- ?\n (#{customer})",
                "insert into orders&#13;&#10;(customer)&#13;&#10;values&#13;&#10;(#{customer})&#13;&#10;",
                "insert into " + quoted + " values (#{customer})",
                "insert into " + schema + " . orders (customer) values (#{customer})",
                "insert into orders (customer) values (replace(concat(#{customer,jdbcType=VARCHAR}, '?),''('), '?),''(', ''))",
                "insert into orders (customer, id) values (trim(#{customer}), (#{id}))",
                "insert into orders (id, customer) values (cast(#{id} as decimal(18)), #{customer})",
                "insert into orders (id, customer) values (${id}, #{customer})",
                "insert into orders (id, customer) values (default, #{customer})",
                "insert into orders values (null, #{customer})",
                "insert into orders values (#{id}, #{customer})"));
        if (shop.isMySql()) {
            spellings.add("insert low_priority orders (customer) value (replace(#{customer}, 'x\\')?', \"?\")) # ')\n");
            spellings.add("insert into orders set customer = #{customer}");
            spellings.add("insert into orders set customer = #{customer}, id = #{id}");
        } else {
            spellings.add(
                    "insert into ORDERS (id, customer) values (#{id}::bigint, replace(#{customer}, $$'?)$$, '\\'))");
        }
        if (shop.isPostgres()) {
            spellings.add("insert into orders as o (customer) values ((array[#{customer}, E'\\')'])[1]) returning id");
            spellings.add(
                    "with c as (select #{customer} as name) insert into orders (customer) values ((select name from c))");
        }
        List<Order> orders = new ArrayList<>();
        for (String sql : spellings) {
            Order order = new Order("c" + orders.size());
            shop.insert(sql, order);
            orders.add(order);
        }
        shop.assertStored(orders);
    }

    private String catalog() {
        try (var connection = shop.database.connect()) {
            return connection.getCatalog();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aRowOfDefaultsGetsAnId() {
        Order order = new Order(null);
        shop.insert(shop.isMySql() ? "insert into orders () values ()" : "insert into orders default values", order);

        shop.assertStored(order);
    }

    @Test
    void severalInsertsInOneStatementAreOneListOfRows() {
        if (shop.isMySql()) {
            shop.use(shop.database.pool(pool -> pool.addDataSourceProperty("allowMultiQueries", "true")));
        }
        List<Order> orders = Order.of("a", "b", "c");
        shop.insert(
                "<foreach collection='list' item='o' separator=';'>insert into orders (customer) values (#{o.customer})</foreach>",
                orders);

        shop.assertStored(orders);
    }

    @Test
    void theKeyColumnIsThePrimaryKeyWhateverItsName() {
        shop.list("bills");
        shop.createTable("bills", "bill_no bigint primary key");
        Order order = new Order("a");
        shop.insert("insert into bills (customer) values (#{customer})", order);

        assertThat(shop.database.queryLong("select bill_no from bills")).isEqualTo(order.getId());
    }

    @Test
    void otherKeyPropertiesKeepTheDatabasesValues() {
        shop.createTable("orders", "id bigint primary key, created_at timestamp default current_timestamp");
        String columns = "useGeneratedKeys='true' keyColumn='id,created_at' ";
        String single = shop.statement(columns + "keyProperty='id, createdAt'", OMITTING);
        String held = shop.statement(columns + "keyProperty='list.id,list.createdAt'", OMITTING_EACH);
        List<Order> orders = Order.of("a", "b", "c", "d", "e", "f", "g");
        shop.run(single, orders.get(0));
        shop.run(held, new HashMap<>(Map.of("list", orders.subList(1, 3))));
        try (SqlSession session = shop.open(ExecutorType.BATCH)) {
            session.insert(single, orders.get(3));
            session.insert(single, orders.get(4));
            session.insert(held, orders.subList(5, 7));
            session.commit();
        }

        shop.assertStored(orders);
        // MySQL's driver returns no such values, with or without the plugin.
        assertThat(orders).allMatch(order -> (order.getCreatedAt() == null) == shop.isMySql());
    }

    @Test
    void aRepeatedInsertStillNoticesWhatDiffers() {
        String statement = shop.statement(ID, OMITTING);
        Order mangling = new Order("mangling") {
            @Override
            public void setId(Long id) {
                super.setId(id == null || id < 4 ? id : Long.valueOf(-id));
            }
        };
        Order tooLong = new Order("x".repeat(100));
        try (SqlSession session = shop.open(ExecutorType.REUSE)) {
            session.insert(statement, mangling);
            mangling.setId(null);
            session.insert(statement, mangling);
            session.insert(statement, mangling);
            mangling.setId(null);
            assertThatThrownBy(() -> session.insert(statement, mangling)).hasMessageContaining("Check its setter");
            session.insert(statement, new Order("a"));
            session.commit();
            assertThatThrownBy(() -> session.insert(statement, tooLong)).hasRootCauseInstanceOf(SQLException.class);
        }

        assertThat(mangling.getId()).isNull();
        assertThat(tooLong.getId()).isNull();
        assertThat(shop.rows("orders")).hasSize(4).startsWith("1:mangling", "2:mangling", "3:mangling");
    }

    @Test
    void aFailedInsertLeavesTheIdsAsTheyWere() {
        List<Order> orders = List.of(new Order("a"), new Order(9L, "b"));

        assertThatThrownBy(() -> shop.insert(OMITTING_EACH.replace("(customer)", "(nowhere)"), orders))
                .hasRootCauseInstanceOf(SQLException.class);
        assertThat(orders).extracting(Order::getId).containsExactly(null, 9L);
    }
}
