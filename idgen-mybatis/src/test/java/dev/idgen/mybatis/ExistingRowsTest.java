package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdExhaustedException;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.ibatis.annotations.InsertProvider;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.junit.jupiter.api.Test;

/** Ids start above the rows of every physical table, and end where its column or the Java type does. */
class ExistingRowsTest extends OnEveryDatabase {
    private static final String ANY_TABLE = "insert into ${table} (customer) values (#{customer})";

    public interface ByIdMapper {
        @InsertProvider(type = ByIdMapper.class, method = "sql")
        @Options(keyProperty = "id")
        void insert(Order order);

        static String sql(Order order) {
            return OMITTING.replace("orders", "orders_0" + order.getId() % 2);
        }
    }

    static final class Small {
        Short id;
        final String customer = "small";
    }

    private long insertInto(String statement, String table) {
        Map<String, Object> row = new HashMap<>(Map.of("table", table, "customer", table));
        shop.run(statement, row);
        long id = ((Number) row.get("id")).longValue();
        assertThat(shop.rows(table)).contains(id + ":" + table);
        return id;
    }

    private void createShards() {
        shop.createTable("orders_00", "id bigint primary key");
        shop.createTable("orders_01", "id bigint primary key");
        shop.database.execute("insert into orders_01 values (501, 'old')");
    }

    @Test
    void rowsOfTheCallersOwnTransactionCount() {
        shop.list("orders");
        String seed = shop.statement("", "insert into orders values (195, 'seed')");
        String insert = shop.statement(ID, OMITTING);
        shop.commit(session -> {
            session.insert(seed);
            session.insert(insert, new Order("a"));
        });

        assertThat(shop.rows("orders")).containsExactly("195:seed", "196:a");
    }

    @Test
    void oneStatementServesShardsAndOtherTables() {
        createShards();
        shop.createTable("bills", shop.autoIncrement());
        shop.set("idgen.mybatis.table-keys", "orders_?? = Sales");
        String statement = shop.statement(ID, ANY_TABLE);

        assertThat(List.of("orders_00", "orders_01", "orders_00", "bills", "orders", "orders_01", "bills"))
                .map(table -> insertInto(statement, table))
                .satisfies(ids -> assertThat(ids.subList(0, 5)).isEqualTo(List.of(502L, 503L, 504L, 1L, 1L)))
                .endsWith(2L);
        assertThat(shop.allocator.sequence("sales").next()).isGreaterThan(504);
    }

    @Test
    void theIdMayPickTheShard() {
        createShards();
        shop.database.execute("insert into orders_00 values (800, 'old')");
        shop.set("idgen.mybatis.table-keys", "orders_*=orders");
        List<Order> orders = Order.of("a", "b", "c");
        shop.with(ByIdMapper.class, mapper -> orders.forEach(mapper::insert));

        assertThat(orders).allSatisfy(order -> {
            assertThat(order.getId()).isGreaterThan(order.getId() % 2 == 0 ? 800 : 501);
            assertThat(shop.rows("orders_0" + order.getId() % 2)).contains(order.getId() + ":" + order.getCustomer());
        });
    }

    @Test
    void shardsThatTheIdPicksNeedOneKey() {
        createShards();
        String statement = shop.statement(ID, OMITTING.replace("orders", "orders_0${id % 2}"));
        shop.assertRefused(statement, new Order("a"), "idgen.mybatis.table-keys");

        shop.set("idgen.mybatis.table-keys", "orders_*=orders");
        Order order = new Order("a");
        shop.run(statement, order);
        assertThat(shop.rows("orders_0" + order.getId() % 2)).contains(order.getId() + ":a");
    }

    @Test
    void theIdMayPickAListedShardAlthoughNoIdPicksNone() {
        createShards();
        shop.set("idgen.mybatis.tables", "orders_00, orders_01", "idgen.mybatis.table-keys", "orders_*=orders");
        String statement = shop.statement(ID, BINDING.replace("orders", "orders_0${id % 2}"));

        Order.of("a", "b").forEach(order -> shop.run(statement, order));

        assertThat(shop.rows("orders_00")).containsExactly("502:a");
        assertThat(shop.rows("orders_01")).endsWith("503:b");
    }

    @Test
    void eachTenantOfARoutingDataSourceIsReadAndJudged() {
        try (TestDatabase other = engine.newDatabase()) {
            other.execute(
                    "create table orders (id bigint primary key, customer varchar(99))",
                    "insert into orders values (300, 'old')",
                    "create table bills (" + shop.autoIncrement() + ", customer varchar(99))");
            shop.createTable("bills", "id bigint primary key");
            shop.allocator.sequence("bills").startAbove(1000);
            AtomicReference<HikariDataSource> tenant = new AtomicReference<>();
            shop.use(new UnpooledDataSource() {
                @Override
                public Connection getConnection() throws SQLException {
                    return tenant.get().getConnection();
                }
            });
            String order = shop.statement(ID, OMITTING);
            String bill = shop.statement(ID, OMITTING.replace("orders", "bills"));
            for (TestDatabase database : List.of(shop.database, other)) {
                tenant.set(database.pool(1));
                shop.run(order, new Order("a"));
                shop.run(bill, new Order("b"));
            }

            assertThat(shop.rows("orders")).containsExactly("1:a");
            assertThat(shop.rows("bills")).containsExactly("1001:b");
            assertThat(other.queryLongs("select id from orders order by id")).containsExactly(300L, 301L);
            assertThat(other.queryLongs("select id from bills")).containsExactly(1L);
        }
    }

    @Test
    void idsEndWithTheColumnOrTheJavaType() {
        shop.createTable("bills", "id smallint primary key");
        shop.database.execute("insert into orders values (32766, 'old')", "insert into bills values (32766, 'old')");
        String order = shop.statement(ID, OMITTING);
        String bill = shop.statement(ID, OMITTING.replace("orders", "bills"));
        shop.run(order, new Small());
        shop.run(bill, new Order("a"));

        assertThatThrownBy(() -> shop.run(order, new Small())).hasCauseInstanceOf(IdExhaustedException.class);
        assertThatThrownBy(() -> shop.run(bill, new Order("b"))).hasCauseInstanceOf(IdExhaustedException.class);
        assertThat(shop.rows("orders")).containsExactly("32766:old", "32767:small");
        assertThat(shop.rows("bills")).containsExactly("32766:old", "32767:a");
    }
}
