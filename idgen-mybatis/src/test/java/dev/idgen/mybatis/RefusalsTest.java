package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static dev.idgen.mybatis.Shop.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RefusalsTest extends OnEveryDatabase {
    private static final String SKIPPING = "insert into orders (id, customer) values "
            + each("<if test='o.customer != \"skip\"'>(#{o.id}, #{o.customer})</if>");

    record Frozen(Long id, String customer) {}

    private void assertRefused(String sql, List<Order> orders, String... message) {
        List<Long> before = orders.stream().map(Order::getId).toList();
        shop.assertRefused(shop.statement(ID, sql), orders.size() == 1 ? orders.get(0) : orders, message);
        assertThat(orders).extracting(Order::getId).isEqualTo(before);
    }

    @Test
    void objectsThatCannotHoldAnId() {
        String statement = shop.statement(ID, BINDING);
        shop.assertRefused(statement, new Frozen(null, "a"), "immutable", "IdSequence.next()");
        shop.assertRefused(statement, Map.of("customer", "a"), "immutable");
        Order order = new Order("a");
        shop.assertRefused(shop.statement(ID, OMITTING_EACH), List.of(order, new Frozen(null, "b")), "immutable");
        assertThat(order.getId()).isNull();
        assertRefused(OMITTING_EACH, List.of(order, new Order(5L, "b"), order), "twice", "at 0 and 2");
        assertRefused(BINDING_EACH, List.of(order, order), "twice");

        shop.run(statement, new Frozen(7L, "a"));
        assertThat(shop.rows("orders")).containsExactly("7:a");
    }

    @Test
    void keyPropertiesThatLeadNowhere() {
        shop.assertRefused(shop.statement("keyProperty='number'", OMITTING), new Order("a"), "no property \"number\"");
        shop.assertRefused(shop.statement("keyProperty='order.id'", OMITTING), new Order("a"), "no property \"order\"");
        shop.assertRefused(shop.statement(ID, OMITTING_EACH), Arrays.asList(new Order("a"), null), "leads to null");
        shop.assertRefused(shop.statement(ID, OMITTING_EACH), List.of(), "leads to no object");
        Map<String, Object> holder = new HashMap<>(Map.of("list", Order.of("a", "b")));
        shop.assertRefused(shop.statement(ID, OMITTING_EACH), holder, "2 row(s)", "1 object(s)", "orders.id");
        assertThat(holder).containsOnlyKeys("list");

        shop.run(shop.statement("keyProperty='number'", BINDING), new Order(7L, "a"));
        assertThat(shop.rows("orders")).containsExactly("7:a");
    }

    @Test
    void rowsThatDoNotMatchTheirObjects() {
        assertRefused(SKIPPING, Order.of("a", "skip", "c"), "2 row(s)", "3 object(s)");
        assertRefused(SKIPPING.replace("id, ", "").replace("#{o.id}, ", ""), Order.of("a", "skip", "c"), "2 row(s)");
        assertRefused(
                BINDING_EACH.replace("#{o.id}", "#{list[0].id}"), Order.of("a", "b"), "row 2", "its object has the id");
        assertRefused(
                "<bind name='other' value='99'/>" + BINDING.replace("#{id}", "#{other}"),
                List.of(new Order(5L, "a")),
                "no object has",
                "exclude-tables");
        assertRefused(OMITTING_EACH.replace("'list'", "'{list[1], list[0]}'"), Order.of("a", "b"), "another order");
        assertRefused("insert into orders (customer) values ('#{customer}')", Order.of("a"), "inside a string");
    }

    @Test
    void objectsWithIdsMayBeSkipped() {
        shop.insert(SKIPPING, List.of(new Order(5L, "a"), new Order(6L, "skip"), new Order(7L, "c")));

        assertThat(shop.rows("orders")).containsExactly("5:a", "7:c");
    }

    @Test
    void aKeyPropertyThatHasNoColumnDoesNotDisturbAStatementWithItsOwnKeys() {
        shop.database.execute("create table profiles (customer varchar(99) primary key)");
        Order order = new Order("a");
        shop.run(shop.statement("keyProperty='id'", OMITTING.replace("orders", "profiles")), order);

        assertThat(order.getId()).isNull();
        assertThat(shop.database.queryLong("select count(*) from profiles where customer = 'a'"))
                .isEqualTo(1);
    }

    @Test
    void insertSelect() {
        String binding = "insert into orders (id, customer) select cast(#{id} as decimal(18)), trim(#{customer})";
        assertRefused("insert into orders (customer) select customer from orders", Order.of("a"), "INSERT ... SELECT");
        assertRefused(binding, Order.of("a"), "INSERT ... SELECT");

        Order preset = new Order(5L, "a");
        shop.insert(binding, preset);
        shop.assertStored(preset);
    }

    private List<String> upserts() {
        if (shop.isMySql()) {
            return List.of(
                    BINDING + " on duplicate key update customer = values(customer)",
                    BINDING.replace("insert", "insert ignore"),
                    BINDING.replace("insert", "insert /*!IGNORE*/"),
                    BINDING.replace("insert", "replace"));
        }
        String merge = "merge into orders using (select 1 as one) s on customer = #{customer}"
                + " when not matched then insert (id, customer) values (#{id}, #{customer})";
        return shop.isPostgres()
                ? List.of(
                        BINDING + " on conflict (id) do update set customer = 'x'",
                        BINDING + " on conflict do nothing",
                        merge)
                : List.of("merge into orders (id, customer) key (customer) values (#{id}, #{customer})", merge);
    }

    @Test
    void upsertsNeedPresetIdsOrConsent() {
        List<Order> stored = new ArrayList<>();
        for (String sql : upserts()) {
            if (sql.matches("(?i).*(ignore|do nothing).*")) {
                assertRefused(shop.ignoring(BINDING_EACH), Order.of("a", "b"), "several rows", "allow-upserts");
            } else {
                assertRefused(sql, Order.of("a"), "upsert", "idgen.mybatis.allow-upserts");
            }
            stored.add(new Order(-1L - stored.size(), "preset" + stored.size()));
            shop.run(shop.statement("keyProperty='id'", sql), stored.get(stored.size() - 1));
        }
        shop.set("idgen.mybatis.allow-upserts", "true");
        for (String sql : upserts()) {
            stored.add(new Order("unset" + stored.size()));
            shop.insert(sql, stored.get(stored.size() - 1));
        }
        shop.assertStored(stored);
    }
}
