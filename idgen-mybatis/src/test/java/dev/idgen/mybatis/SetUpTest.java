package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.properties;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetUpTest {
    private static final String CONFIG = """
            <!DOCTYPE configuration PUBLIC "-//mybatis.org//DTD Config 3.0//EN" "mybatis-3-config.dtd">
            <configuration>
              <plugins>
                <plugin interceptor="dev.idgen.mybatis.SegmentIdInterceptor">
                  <property name="idgen.step" value="2"/>
                  <property name="idgen.jdbc.table" value="counters"/>
                </plugin>
              </plugins>
              <environments default="test">
                <environment id="test">
                  <transactionManager type="JDBC"/>
                  <dataSource type="POOLED">
                    <property name="driver" value="${driver}"/>
                    <property name="url" value="${url}"/>
                    <property name="username" value="${user}"/>
                    <property name="password" value="${password}"/>
                    <property name="poolMaximumActiveConnections" value="1"/>
                    <property name="poolMaximumCheckoutTime" value="1"/>
                  </dataSource>
                </environment>
              </environments>
              <mappers><mapper class="dev.idgen.mybatis.SetUpTest$Orders"/></mappers>
            </configuration>""";

    interface Orders {
        @Insert(OMITTING)
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Order order);
    }

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.MYSQL, Engine.POSTGRESQL})
    void aPluginFromXmlNeitherStarvesNorRobsAPoolOfOne(Engine engine) {
        try (Shop shop = new Shop(engine)) {
            TestDatabase database = shop.database;
            String driver = engine == Engine.H2
                    ? "org.h2.Driver"
                    : engine == Engine.POSTGRESQL ? "org.postgresql.Driver" : "com.mysql.cj.jdbc.Driver";
            SqlSessionFactory factory = new SqlSessionFactoryBuilder()
                    .build(
                            new StringReader(CONFIG),
                            properties(
                                    "driver",
                                    driver,
                                    "url",
                                    database.url(),
                                    "user",
                                    database.user(),
                                    "password",
                                    database.password()));
            PooledDataSource pool = (PooledDataSource)
                    factory.getConfiguration().getEnvironment().getDataSource();
            List<Order> kept =
                    IntStream.range(0, 20).mapToObj(i -> new Order("c" + i)).toList();
            Order rolledBack = new Order("rolled back");
            try (SqlSession session = factory.openSession()) {
                session.getMapper(Orders.class).insert(rolledBack);
                session.rollback();
                kept.forEach(session.getMapper(Orders.class)::insert);
                session.commit();
            } finally {
                ((SegmentIdInterceptor)
                                factory.getConfiguration().getInterceptors().get(0))
                        .close();
                pool.forceCloseAll();
            }

            shop.assertStored(kept);
            assertThat(pool.getPoolState().getClaimedOverdueConnectionCount()).isZero();
            assertThat(database.queryLong("select max_id from counters where name = 'orders'"))
                    .isGreaterThanOrEqualTo(21);
        }
    }

    @Test
    void onePluginKeepsEachFactorysCountersInItsOwnDatabaseUntilItIsClosed() {
        try (Shop first = new Shop(Engine.H2);
                Shop second = new Shop(Engine.H2)) {
            SegmentIdInterceptor plugin = new SegmentIdInterceptor();
            List<SqlSessionFactory> factories = List.of(factory(first, plugin), factory(second, plugin));
            factories.forEach(SetUpTest::insert);
            plugin.close();

            assertThat(first.rows("orders")).containsExactly("1:a");
            assertThat(second.rows("orders")).containsExactly("1:a");
            assertThatThrownBy(() -> insert(factories.get(0)))
                    .cause()
                    .isInstanceOf(IdGenException.class)
                    .hasMessageContaining("closed");
        }
    }

    @Test
    void aFormatsZoneIsChecked() {
        String format = "idgen.mybatis.formats.orders.format";
        String zone = "idgen.mybatis.formats.orders.zone";
        SegmentIdInterceptor plugin = new SegmentIdInterceptor();
        plugin.setProperties(properties(format, "INV-{yyyy}-{000}", zone, "Europe/Berlin"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> plugin.setProperties(properties(format, "INV-{yyyy}-{000}", zone, "Berlin")))
                .withMessageContaining(zone);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plugin.setProperties(properties(zone, "UTC")))
                .withMessageContaining(format);
    }

    @ParameterizedTest
    @EngineSource({Engine.SQLITE, Engine.POSTGRESQL})
    void sqliteWritesInOneTransactionWithItsCountersElsewhere(Engine engine) {
        try (Shop shop = new Shop(Engine.SQLITE);
                TestDatabase counters = engine.newDatabase();
                SegmentIdInterceptor plugin = new SegmentIdInterceptor()) {
            plugin.setProperties(properties(
                    "idgen.mybatis.tables",
                    "orders",
                    "idgen.step",
                    "2",
                    "idgen.datasource.url",
                    counters.url(),
                    "idgen.datasource.username",
                    counters.user(),
                    "idgen.datasource.password",
                    counters.password()));
            List<Order> orders =
                    IntStream.range(0, 30).mapToObj(i -> new Order("c" + i)).toList();
            try (SqlSession session = factory(shop, plugin).openSession()) {
                orders.forEach(session.getMapper(Orders.class)::insert);
                session.commit();
            }

            shop.assertStored(orders);
            assertThat(counters.queryLong("select max_id from idgen_segment where name = 'orders'"))
                    .isGreaterThanOrEqualTo(30);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> shop.set("idgen.datasource.url", counters.url()))
                    .withMessageContaining("was given an allocator");
        }
    }

    private static SqlSessionFactory factory(Shop shop, SegmentIdInterceptor plugin) {
        Configuration configuration = new Configuration(shop.configuration.getEnvironment());
        configuration.addInterceptor(plugin);
        configuration.addMapper(Orders.class);
        return new SqlSessionFactoryBuilder().build(configuration);
    }

    private static void insert(SqlSessionFactory factory) {
        try (SqlSession session = factory.openSession(true)) {
            session.getMapper(Orders.class).insert(new Order("a"));
        }
    }

    @Test
    void aGivenAllocatorIsAskedForLateAndStaysOpen() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.createTable("orders", shop.autoIncrement());
            insert(factory(shop, new SegmentIdInterceptor(() -> {
                throw new AssertionError("No table needs an id");
            })));
            shop.plugin.close();

            assertThat(shop.rows("orders")).containsExactly("1:a");
            assertThat(shop.allocator.sequence("bills").next()).isEqualTo(1);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> shop.set("idgen.step", "5"))
                    .withMessageContaining("idgen.step");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "idgen.mybatis.table, orders",
        "tables, orders",
        "idgen.mybatis.tables, orders bills",
        "idgen.mybatis.exclude-tables, orders_%",
        "idgen.mybatis.table-keys, orders_*",
        "idgen.mybatis.table-keys, orders_*=",
        "idgen.mybatis.allow-upserts, maybe",
        "idgen.mybatis.formats.orders.format, INV-",
        "idgen.mybatis.formats.orders.format, INV-{yyyy}-{000}",
        "idgen.mybatis.formats.orders.width, 6",
        "idgen.mybatis.formats.orders, INV-{000}",
        "idgen.datasource.url, counters.db",
        "idgen.datasource.user, sa",
        "idgen.step, 0"
    })
    void aBadSettingIsNamed(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new SegmentIdInterceptor().setProperties(properties(name, value)))
                .withMessageContaining(name);
    }

    @Test
    void eachDecisionIsLoggedOnce() {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try (Shop shop = new Shop(Engine.H2)) {
            shop.createTable("bills", shop.autoIncrement());
            shop.createTable("wallet", "user_id bigint default 0 primary key");
            System.setErr(new PrintStream(log, true, UTF_8));
            for (String table : List.of("orders", "bills", "wallet", "PUBLIC.Orders", "BILLS", "wallet")) {
                shop.database.execute("delete from wallet");
                shop.insert(OMITTING.replace("orders", table), new Order("a"));
            }
        } finally {
            System.setErr(original);
        }

        assertThat(log.toString(UTF_8))
                .containsOnlyOnce("idgen fills orders.ID from the key \"orders\"")
                .containsOnlyOnce(
                        "idgen leaves wallet alone: its key USER_ID is not called id. To give it ids, list it in")
                .containsOnlyOnce("idgen leaves bills alone: the database generates ID");
    }

    @FullTier
    @Test
    void threadsThatMeetANewTableTogetherStayAboveItsRows() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (Shop shop = new Shop(Engine.POSTGRESQL)) {
            shop.use(shop.database.pool(8));
            shop.database.execute("insert into orders select generate_series(1, 50), 'old'");
            String statement = shop.statement(ID, OMITTING);
            List<Order> orders =
                    IntStream.range(0, 400).mapToObj(i -> new Order("c" + i)).toList();
            List<Callable<Object>> inserts = orders.stream()
                    .map(order -> Executors.callable(() -> shop.run(statement, order)))
                    .toList();
            for (Future<Object> insert : threads.invokeAll(inserts)) {
                insert.get();
            }

            shop.database.execute("delete from orders where customer = 'old'");
            shop.assertStored(orders);
        } finally {
            threads.shutdown();
        }
    }
}
