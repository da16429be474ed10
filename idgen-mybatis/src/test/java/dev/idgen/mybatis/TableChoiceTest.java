package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.h2.api.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Here idgen's ids are above 1000 and the database's below, so a row shows where its id came from. */
class TableChoiceTest extends OnEveryDatabase {
    public static final class KeyTrigger implements Trigger {
        @Override
        public void fire(Connection connection, Object[] old, Object[] row) {
            row[0] = 77L;
        }
    }

    @BeforeEach
    void separateTheIds() {
        shop.allocator.sequence("orders").startAbove(1000);
    }

    private String nextValue() {
        if (shop.isMySql()) {
            // MySQL has no sequences.
            shop.database.execute(
                    "create table if not exists numbers select 39 as n",
                    "create function if not exists next_number() returns bigint modifies sql data"
                            + " begin update numbers set n = n + 1; return (select n from numbers); end");
            return "next_number()";
        }
        shop.database.execute("create sequence if not exists numbers start with 40");
        return shop.isPostgres() ? "nextval('numbers')" : "next value for numbers";
    }

    @Test
    void anAutoIncrementTableIsLeftAlone() {
        shop.createTable("orders", shop.autoIncrement());
        List<Order> orders = Order.of("a", "b", "c", "d", "e");
        shop.insert(OMITTING, orders.get(0));
        // MariaDB's driver returns only a statement's first key, with or without the plugin.
        int listSize = engine == Engine.MARIADB ? 1 : 2;
        for (int from = 1; from < 3; from += listSize) {
            shop.insert(OMITTING_EACH, orders.subList(from, from + listSize));
        }
        String selective =
                shop.statement(ID, "insert into orders (<if test='id != null'>id,</if> customer) values (#{customer})");
        try (SqlSession session = shop.open(ExecutorType.BATCH)) {
            orders.subList(3, 5).forEach(order -> session.insert(selective, order));
            assertThat(orders.get(4).getId()).isNull();
            assertThat(session.flushStatements()).hasSize(1);
            session.commit();
        }

        assertThat(orders).extracting(Order::getId).containsExactly(1L, 2L, 3L, 4L, 5L);
        shop.assertStored(orders);
    }

    @Test
    void aDefaultCountsUnlessItIsAConstant() {
        shop.createTable("orders", "id bigint default 0 not null primary key");
        String expression = shop.isMySql() ? "floor(40 + rand())" : nextValue();
        shop.createTable("bills", "id bigint default (" + expression + ") primary key");
        shop.insert(OMITTING, new Order("a"));
        shop.insert(OMITTING.replace("orders", "bills"), new Order("b"));

        assertThat(shop.rows("orders")).containsExactly("1001:a");
        assertThat(shop.rows("bills")).containsExactly("40:b");
    }

    @Test
    void aTableWithABeforeInsertTriggerIsLeftAlone() {
        shop.createTable("orders", "id bigint default 0 primary key");
        String create = "create trigger numbering before insert on orders for each row ";
        if (shop.isPostgres()) {
            shop.database.execute(
                    "create function number() returns trigger language plpgsql as $$ begin new.id = 77; return new; end $$",
                    create + "execute function number()");
        } else if (shop.isMySql()) {
            shop.database.execute(create + "set new.id = 77");
        } else {
            shop.database.execute(create + "call '" + KeyTrigger.class.getName() + "'");
        }
        Order order = new Order("a");
        shop.run(shop.statement("keyProperty='id'", OMITTING), order);

        assertThat(order.getId()).isNull();
        assertThat(shop.rows("orders")).containsExactly("77:a");
    }

    @Test
    void statementsThatComputeOrSelectTheKeyAreLeftAlone() {
        String next = nextValue();
        String choosing = shop.statement(
                ID,
                "insert into orders (id, customer) values (<choose><when test='id != null'>#{id}</when><otherwise>"
                        + next + "</otherwise></choose>, #{customer})");
        shop.run(choosing, new Order(5L, "preset"));
        shop.run(choosing, new Order("a"));
        shop.run(choosing, new Order("b"));
        shop.insert("insert into orders (id, customer) select max(id) + 10, 'c' from orders", new Order("c"));
        shop.run(shop.statement("", selectKey(next) + BINDING), new Order("d"));

        assertThat(shop.rows("orders")).containsExactly("5:preset", "40:a", "41:b", "42:d", "51:c");
    }

    private static String selectKey(String expression) {
        return "<selectKey keyProperty='id' resultType='long' order='BEFORE'>select " + expression + "</selectKey>";
    }

    @Test
    void aListedTableIsTakenOverAndNeverFallsBack() {
        shop.createTable("orders", shop.autoIncrement());
        shop.set("idgen.mybatis.tables", " bills,\n Shop.\"Orders\" ,");
        List<Order> orders = List.of(new Order("a"), new Order(500L, "b"), new Order("c"));
        shop.allocator.sequence("orders").next();
        shop.insert(BINDING_EACH, orders);
        shop.run(shop.statement("", BINDING), new Order(600L, "d"));
        shop.run(shop.statement("", "insert into orders values (700, 'e')"), null);

        assertThat(orders).extracting(Order::getId).containsExactly(1002L, 500L, 1003L);
        assertThat(shop.rows("orders")).containsExactly("500:b", "600:d", "700:e", "1002:a", "1003:c");
        shop.run(shop.statement("", OMITTING), new Order("f"));
        shop.run(shop.statement("", BINDING), new Order("g"));
        shop.run(shop.statement(ID, BINDING), new Order(0L, "h"));
        assertThat(shop.rows("orders")).endsWith("1004:f", "1005:g", "1006:h");

        shop.assertRefused(
                shop.statement("", "insert into orders (customer) select customer from orders"), null, "SELECT");
        shop.assertRefused(
                shop.statement("", selectKey("max(id) + 1 from orders") + BINDING), new Order("x"), "selectKey");
        shop.assertRefused(shop.statement("", BINDING.replace("#{id}", nextValue())), new Order("x"), "computes");
        shop.assertRefused(shop.statement(ID, BINDING.replace("#{id}", nextValue())), new Order("x"), "computes");
    }

    @Test
    void aKeyPropertyForAnotherColumnDoesNotLetAListedTableFallBack() {
        shop.createTable("orders", shop.autoIncrement() + ", revision int default 1");
        shop.set("idgen.mybatis.tables", "orders");

        Order order = new Order("a");

        shop.run(shop.statement("keyProperty='id' keyColumn='revision'", OMITTING), order);

        assertThat(order.getId()).isNull();
        assertThat(shop.rows("orders")).containsExactly("1001:a");
    }

    @Test
    void tablesCanBeAddedLazilyWithTheirKeys() {
        shop.createTable("bills", shop.autoIncrement());
        String statement = shop.statement(ID, OMITTING.replace("orders", "bills"));
        shop.run(statement, new Order("before"));
        AtomicInteger asked = new AtomicInteger();
        shop.plugin.addTables(() -> {
            asked.incrementAndGet();
            return Map.of("shop.BILLS", "orders");
        });
        assertThat(asked).hasValue(0);
        shop.run(statement, new Order("a"));
        shop.run(statement, new Order("b"));

        assertThat(asked).hasValue(1);
        assertThat(shop.rows("bills")).containsExactly("1:before", "1001:a", "1002:b");
    }

    @Test
    void anExcludedTableIsLeftAlone() {
        shop.set("idgen.mybatis.tables", "*", "idgen.mybatis.exclude-tables", "ord*");

        assertThatThrownBy(() -> shop.insert(BINDING, new Order("a"))).hasRootCauseInstanceOf(SQLException.class);
    }

    @Test
    void aTableThatIsCreatedLaterIsTaken() {
        String statement = shop.statement(ID, OMITTING.replace("orders", "bills"));
        assertThatThrownBy(() -> shop.run(statement, new Order("a"))).hasRootCauseInstanceOf(SQLException.class);
        // An underscore is a wildcard in the catalog's look-ups.
        shop.createTable("axb", shop.autoIncrement());
        shop.createTable("a_b", "id bigint primary key");
        shop.createTable("bills", "id bigint primary key");
        shop.run(statement, new Order("b"));
        shop.insert(OMITTING.replace("orders", "a_b"), new Order("c"));

        assertThat(shop.rows("bills")).containsExactly("1:b");
        assertThat(shop.rows("a_b")).containsExactly("1:c");
    }
}
