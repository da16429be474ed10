package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatementFormsTest extends OnEveryDatabase {
    record Wrapped(long value) {}

    record Invoice(Wrapped id, String customer) {}

    private static Map<String, Object> row(Map<String, Object> entries) {
        return new HashMap<>(entries);
    }

    @Test
    void addedKeysNeedRowsInTheOrderOfTheirObjects() {
        for (String value : List.of("#{o.buyer.name}", "lower(#{o.customer})", "'${o.customer}'")) {
            shop.database.execute("delete from orders");
            List<Map<String, Object>> rows = List.of(
                    row(Map.of("customer", "a", "buyer", Map.of("name", "a"))),
                    row(Map.of("customer", "b", "buyer", Map.of("name", "b"))));
            String sql = OMITTING_EACH.replace("#{o.customer}", value);
            shop.assertRefused(
                    shop.statement(ID, sql.replace("'list'", "'{list[1], list[0]}'")), rows, "another order");
            shop.insert(sql, rows);

            assertThat(shop.rows("orders"))
                    .containsExactly(rows.get(0).get("id") + ":a", rows.get(1).get("id") + ":b");
        }
    }

    @Test
    void theLoopsIndexMayTellRowsApart() {
        shop.createTable("orders", "id bigint primary key, line int");
        List<Order> orders = Order.of("a", "a");
        shop.insert(
                "insert into orders (line, customer) values "
                        + each("(#{i}, #{o.customer})").replace("item=", "index='i' item="),
                orders);

        shop.assertStored(orders);
    }

    @Test
    void aStatementThatBringsAnotherKeyIsLeftAlone() {
        Map<String, Object> shared = row(Map.of("userId", 7L, "customer", "shared"));
        shop.run(shop.statement("keyProperty='id'", BINDING.replace("#{id}", "#{userId}")), shared);
        shop.run(
                shop.statement("keyProperty='id'", BINDING.replace("#{id}", "#{id.value}")),
                new Invoice(new Wrapped(8), "wrapped"));
        Order bound = new Order("bound");
        shop.insert("<bind name='other' value='9'/>" + BINDING.replace("#{id}", "#{other}"), bound);

        assertThat(shared).doesNotContainKey("id");
        assertThat(bound.getId()).isIn(null, 9L);
        assertThat(shop.rows("orders")).containsExactly("7:shared", "8:wrapped", "9:bound");
    }

    @Test
    void aNaturalKeyMayBeZero() {
        for (String stray : List.of("number", "serial")) {
            shop.database.execute("delete from orders");
            Object parameter = stray.equals("number") ? new Order(0L, "a") : row(Map.of("id", 0L, "customer", "a"));
            shop.run(shop.statement("keyProperty='" + stray + "'", BINDING), parameter);

            assertThat(shop.rows("orders")).containsExactly("0:a");
        }
    }

    @Test
    void onlyATablesKeyIsFilled() {
        String statement = shop.statement(
                "useGeneratedKeys='true' keyProperty='version,orderId' keyColumn='version,id'", OMITTING);
        shop.allocator.sequence("orders").startAbove(1000);
        shop.createTable("orders", "id bigint primary key, version bigint default 0");
        Map<String, Object> order = row(Map.of("customer", "a"));
        shop.run(statement, order);
        shop.createTable("bills", shop.autoIncrement() + ", version bigint default 0");
        shop.run(
                shop.statement(
                        "keyProperty='version,orderId' keyColumn='version,id'", OMITTING.replace("orders", "bills")),
                row(Map.of("customer", "b")));

        assertThat(order).containsEntry("orderId", 1001L);
        assertThat(shop.rows("orders")).containsExactly("1001:a");
        assertThat(shop.rows("bills")).containsExactly("1:b");
        assertThat(shop.database.queryLongs("select version from orders union all select version from bills"))
                .containsExactly(0L, 0L);
    }

    @Test
    void aKeyPropertyThatIsNamedLikeAnotherColumnGetsTheIdAfterTheInsert() {
        shop.list("orders");
        shop.createTable("orders", "id bigint primary key, user_id bigint");
        String sql = "insert into orders (user_id, customer) values (#{userId}, #{customer})";
        String selectKey =
                "<selectKey keyProperty='userId' resultType='long' order='AFTER'>" + shop.lastKey() + "</selectKey>";
        String keyed = shop.statement("useGeneratedKeys='true' keyProperty='userId'", sql);
        List<Map<String, Object>> rows = new ArrayList<>();

        for (String statement : List.of(
                keyed, keyed, shop.statement("", selectKey + sql), shop.statement("keyProperty='userId'", sql))) {
            rows.add(row(Map.of("userId", 70L, "customer", "a")));
            shop.run(statement, rows.get(rows.size() - 1));
        }

        assertThat(rows).extracting(row -> row.get("userId")).containsExactly(1L, 2L, 3L, 70L);
        assertThat(shop.database.queryLongs("select id from orders where user_id = 70 order by id"))
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aComputedColumnIsLeftAlone() {
        shop.createTable(
                "orders",
                "n int default 4, id bigint generated always as (n * 2)" + (shop.isPostgres() ? " stored" : ""));
        shop.run(shop.statement("keyProperty='id' keyColumn='id'", OMITTING), new Order("a"));

        assertThat(shop.rows("orders")).containsExactly("8:a");
    }

    @Test
    void keysWrittenAroundAnUnsetIdAreFilled() {
        List<Order> orders = Order.of("a", "b", "c", "d");
        for (String key : List.of("nullif(#{id}, 0)", "'${id}'")) {
            String statement = shop.statement(ID, BINDING.replace("#{id}", key));
            orders.stream()
                    .filter(order -> order.getId() == null)
                    .limit(2)
                    .forEach(order -> shop.run(statement, order));
        }

        shop.assertStored(orders);
    }

    @Test
    void aConstantTextDefaultGeneratesNothing() {
        shop.list("orders");
        shop.createTable("orders", "id varchar(20) default 'none' primary key");
        Order order = new Order("a");
        shop.insert(OMITTING, order);

        shop.assertStored(order);
    }

    @Test
    void aTextTableWithRowsNamesTheWayOut() {
        shop.list("orders");
        shop.createTable("orders", "id varchar(40) primary key");
        shop.database.execute("insert into orders values ('uuid-0', 'old')");

        assertThatThrownBy(() -> shop.insert(BINDING, new Order("a"))).hasMessageContaining("start-above");
    }

    @Test
    void aSaveStatementInsertsAndThenUpdates() {
        String save = shop.statement(
                ID,
                "<choose><when test='id == null'>" + OMITTING + "</when><otherwise>"
                        + "update orders set customer = #{customer} where id = #{id}; -- no insert\n</otherwise></choose>");
        List<Order> orders = Order.of("a", "b");
        orders.forEach(order -> shop.run(save, order));
        orders.get(0).setCustomer("changed");
        shop.run(save, orders.get(0));

        assertThat(shop.rows("orders")).containsExactly("1:changed", "2:b");
        shop.assertStored(orders);
    }

    @Test
    void aSelectKeyAfterTheInsertNeedsAGeneratedKey() {
        shop.list("orders");
        String selectKey =
                "<selectKey keyProperty='id' resultType='long' order='AFTER'>select max(id) from bills</selectKey>";
        shop.createTable("orders", "id bigint default 0 primary key");
        shop.createTable("bills", shop.autoIncrement());
        Order order = new Order("a");
        shop.run(shop.statement("", selectKey + OMITTING.replace("orders", "bills")), order);

        shop.assertStored("bills", List.of(order));
        shop.assertRefused(shop.statement("", selectKey + OMITTING), new Order("b"), "generates none", "keyProperty");
    }
}
