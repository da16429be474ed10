package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.session.ExecutorType;
import org.junit.jupiter.api.Test;

class SelectKeyTest extends OnEveryDatabase {
    private static String selectKey(String property, String order, String query) {
        return "<selectKey keyProperty='" + property + "' resultType='long' order='" + order + "'>" + query
                + "</selectKey>";
    }

    private String askingAfter(String insert) {
        return shop.statement("", selectKey("id", "AFTER", shop.lastKey()) + insert);
    }

    @Test
    void oneThatAsksForTheLastKeyActsAsAKeyProperty() {
        shop.createTable("bills", shop.autoIncrement());
        for (String table : List.of("orders", "bills")) {
            shop.list(table.equals("bills") ? "bills" : "");
            List<Order> orders = Order.of("a", "b", "c", "d", "e", "f");
            String omitting = askingAfter(OMITTING.replace("orders", table));

            shop.run(omitting, orders.get(0));
            shop.run(askingAfter(BINDING.replace("orders", table)), orders.get(1));
            shop.run(askingAfter(OMITTING_EACH.replace("orders", table)), orders.subList(2, 4));
            shop.commit(ExecutorType.BATCH, session -> orders.subList(4, 6).forEach(o -> session.insert(omitting, o)));

            shop.assertStored(table, orders);
        }
    }

    @Test
    void everyWayToAskIsKnown() {
        List<Order> orders = new ArrayList<>();
        for (String query : List.of(
                "select @@IDENTITY as id",
                "select scope_identity()",
                "call identity()",
                "select currval(pg_get_serial_sequence('orders', 'id'))",
                "select orders_seq.currval from dual",
                "select previous value for orders_seq",
                "\n SELECT last_insert_id ( ) ;",
                "select cast(last_insert_id() as signed) id from dual /* the key */",
                "select id from orders where id = last_insert_id()",
                "select max(id) as id from orders")) {
            orders.add(new Order("c" + orders.size()));
            shop.run(shop.statement("", OMITTING + selectKey("id", "AFTER", query)), orders.get(orders.size() - 1));
        }

        shop.assertStored(orders);
    }

    @Test
    void rowsGetIdsWhereNoObjectCanHoldTheSelectedKey() {
        shop.run(askingAfter("insert into orders (customer) values " + each("(#{o})")), List.of("a", "b"));
        shop.run(askingAfter(OMITTING_EACH), new HashMap<>(Map.of("list", Order.of("c", "d"))));

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", "3:c", "4:d");
    }

    @Test
    void aMapGetsTheResultTypeAlsoWhereItHoldsTheRows() {
        Map<String, Object> single = new HashMap<>(Map.of("customer", "a"));
        Map<String, Object> holder = new HashMap<>(Map.of("list", Order.of("b", "c")));
        String selectKey = selectKey("id", "AFTER", shop.lastKey());

        shop.run(shop.statement("", selectKey.replace("'long'", "'string'") + OMITTING), single);
        shop.run(shop.statement("", selectKey.replace("'long'", "'int'") + OMITTING_EACH), holder);

        assertThat(single).containsEntry("id", "1");
        assertThat(holder).containsEntry("id", shop.isMySql() ? 2 : 3);
    }

    @Test
    void theHighestValueOfAnotherColumnIsSelectedAsEver() {
        shop.list("orders");
        shop.createTable("orders", "id bigint primary key, line bigint default 42");
        Map<String, Object> order = new HashMap<>(Map.of("customer", "a"));

        shop.run(shop.statement("", OMITTING + selectKey("seqNo", "AFTER", "select max(line) from orders")), order);

        assertThat(order).containsEntry("seqNo", 42L);
        assertThat(shop.rows("orders")).containsExactly("1:a");
    }

    @Test
    void anyOtherUseOfTheLastKeyIsRefused() {
        shop.list("orders");
        shop.createTable("bills", shop.autoIncrement());
        for (String sql : List.of(
                OMITTING + selectKey("id,createdAt", "AFTER", "select last_insert_id() id, now() createdAt"),
                BINDING + selectKey("code", "AFTER", "select upper(customer) from orders where id = last_insert_id()"),
                OMITTING + "; insert into bills (customer) values (last_insert_id())",
                OMITTING.replace("orders", "bills") + "; " + OMITTING + selectKey("id", "AFTER", "select lastval()"))) {
            if (engine == Engine.H2 || !sql.startsWith(BINDING)) { // A bound null is noticed once the SQL is prepared.
                shop.assertRefused(shop.statement("", sql), new Order("a"), "last generated key", "orders");
            }
        }
    }

    @Test
    void aLaterStatementMayNotAskForAKeyThatIdgenGave() {
        shop.list("orders");
        shop.createTable("bills", shop.autoIncrement());
        String parent = shop.statement("", OMITTING);
        String child = shop.statement("", "insert into bills (customer) values (last_insert_id())");
        String text = shop.statement("", "update orders set customer = 'last_insert_id()'");

        shop.commit(session -> {
            for (int call = 0; call < 2; call++) {
                session.insert(parent, new Order("a"));
                session.update(text);
                assertThatThrownBy(() -> session.insert(child)).hasMessageContainingAll("last generated key", "orders");
            }
        });

        assertThat(shop.rows("bills")).isEmpty();
    }

    @Test
    void aSequenceIsReplacedOnlyInAListedTable() {
        String statement = shop.statement("", selectKey("id", "BEFORE", "select nextval('dropped')") + BINDING);
        assertThatThrownBy(() -> shop.run(statement, new Order("a"))).hasMessageContaining("Error selecting key");
        shop.set("idgen.mybatis.tables", "orders");
        Order order = new Order("a");

        shop.run(statement, order);

        shop.assertStored(order);
    }

    @Test
    void anyOtherRunsAndTheRowStillGetsItsId() {
        shop.list("orders");
        shop.createTable("orders", "id bigint primary key, line bigint");
        Map<String, Object> numbered = new HashMap<>(Map.of("customer", "a"));
        Order lookedUp = new Order("b");

        shop.run(
                shop.statement(
                        "",
                        selectKey("line", "BEFORE", "select 40")
                                + "insert into orders (line, customer) values (${line}, #{customer})"),
                numbered);
        shop.run(
                shop.statement(
                        "", OMITTING + selectKey("id", "AFTER", "select id from orders where customer = #{customer}")),
                lookedUp);

        assertThat(numbered).containsOnlyKeys("customer", "line");
        assertThat(shop.database.queryLong("select id from orders where line = 40"))
                .isEqualTo(1);
        assertThat(lookedUp.getId()).isEqualTo(2);
    }

    @Test
    void anUnlistedTableWithoutAPrimaryKeyIsAsWithoutThePlugin() {
        shop.createTable("log", "id bigint");
        Order order = new Order("a");

        shop.run(shop.statement("", selectKey("id", "AFTER", "select 7") + OMITTING.replace("orders", "log")), order);
        shop.run(
                shop.statement(
                        "", selectKey("id", "AFTER", "select max(1) from log") + OMITTING.replace("orders", "log")),
                new Order("a"));

        assertThat(order.getId()).isEqualTo(7);
        assertThat(shop.rows("log")).containsExactly("null:a", "null:a");
    }
}
