package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables and servers whose catalog is easy to misread. */
@FullTier
class CatalogTest {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aUniqueIdStandsInForAnInvisiblePrimaryKey(Engine engine) {
        try (Shop shop = new Shop(engine)) {
            for (String listed : List.of("", "orders")) {
                shop.createTable("orders", "my_row_id bigint auto_increment invisible primary key, id bigint unique");
                shop.set("idgen.mybatis.tables", listed);
                List<Order> orders = Order.of("a", "b");

                shop.insert(OMITTING, orders.get(0));
                shop.insert("insert into orders values (#{id}, #{customer})", orders.get(1));
                shop.assertStored(orders);

                shop.run(shop.statement(listed.isEmpty() ? Shop.ID : "", OMITTING), new Order("c"));
                assertThat(shop.rows("orders")).endsWith(orders.get(1).getId() + 1 + ":c");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aNameWithAnUnderscoreIsFoundWithoutBackslashEscapes(Engine engine) {
        try (Shop shop = new Shop(engine)) {
            shop.use(shop.database.pool(pool -> pool.setConnectionInitSql("set sql_mode = 'NO_BACKSLASH_ESCAPES'")));
            shop.createTable("order_items", "id bigint primary key");
            shop.createTable("orderxitems", shop.autoIncrement());
            Order order = new Order("a");

            shop.insert(OMITTING.replace("orders", "order_items"), order);

            shop.assertStored("order_items", List.of(order));
        }
    }

    /** TiDB shows AUTO_RANDOM only in a comment of SHOW CREATE TABLE, and Vitess shows its sequences nowhere. */
    @ParameterizedTest
    @ValueSource(strings = {"8.0.11-TiDB-v8.5.0", "8.0.40-Vitess"})
    void keysThatOnlyTheServersOwnKindKnowsOfAreLeftAloneUnlessListed(String version) {
        try (Shop shop = new Shop(Engine.MARIADB)) {
            shop.createTable("orders", "id bigint default 77 primary key comment '/*T![auto_rand] AUTO_RANDOM(5) */'");
            shop.use(claiming(version, DataSource.class, shop.database.pool(1)));
            String statement = shop.statement("keyProperty='id'", OMITTING);

            shop.run(statement, new Order("left"));
            shop.set("idgen.mybatis.tables", "orders");
            shop.run(statement, new Order("taken"));

            assertThat(shop.rows("orders")).containsExactly("77:left", "78:taken");
        }
    }

    private static <T> T claiming(String version, Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                CatalogTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getDatabaseProductVersion")) {
                        return version;
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        Class<?> returned = method.getReturnType();
                        return returned == Connection.class || returned == DatabaseMetaData.class
                                ? claiming(version, returned, result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Test
    void aMariaDbSequenceAsTheDefaultGeneratesTheKeys() {
        try (Shop shop = new Shop(Engine.MARIADB)) {
            shop.database.execute("create sequence numbers start with 40");
            shop.createTable("orders", "id bigint default (next value for numbers) primary key");

            shop.insert(OMITTING, new Order("a"));
            assertThat(shop.rows("orders")).containsExactly("40:a");
        }
    }

    @Test
    void aNamesakeThatTheApplicationCreatesOnPostgresIsNoticed() {
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            String insert = shop.statement(ID, OMITTING);
            shop.run(insert, new Order("a"));

            shop.commit(session -> {
                session.update(
                        shop.statement("", "create schema tenant create table orders (id serial, customer text)"));
                session.update(shop.statement("", "set local search_path to tenant"));
                session.insert(insert, new Order("b"));
            });

            assertThat(shop.rows("tenant.orders")).containsExactly("1:b");
        }
    }
}
