package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.engine.jdbc.connections.internal.UserSuppliedConnectionProviderImpl;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConnectionsTest extends FactoryFixture {
    enum Pool {
        BUILT_IN,
        HIBERNATE_HIKARICP,
        GIVEN_HIKARI,
        GIVEN_DRUID
    }

    static Stream<Arguments> pools() {
        return servers()
                .flatMap(engine -> Stream.of(Pool.values())
                        // The run on 8 has hibernate-core alone.
                        .filter(pool -> pool != Pool.HIBERNATE_HIKARICP || !isHibernate8())
                        .map(pool -> Arguments.of(engine, pool)));
    }

    @FullTier
    @ParameterizedTest
    @MethodSource("pools")
    void aCallerHoldingThePoolsOnlyConnectionGetsIdsAndClosingLeavesNothing(Engine engine, Pool pool) {
        TestDatabase database = use(engine);
        settings.put("idgen.step", "2");
        settings.put("idgen.timeout", "60s");
        switch (pool) {
            case BUILT_IN -> settings.put("hibernate.connection.pool_size", "1");
            case HIBERNATE_HIKARICP -> {
                settings.remove("hibernate.connection.provider_class");
                settings.put("hibernate.hikari.maximumPoolSize", "1");
            }
            case GIVEN_HIKARI -> connectThrough("hibernate.connection.datasource", database.pool(1));
            case GIVEN_DRUID -> connectThrough("hibernate.connection.datasource", druidOfOne(database));
        }
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        SessionFactory factory = factory(Order.class);

        persist(factory, Stream.generate(Order::new).limit(50).toArray());
        assertThat(database.queryLong("select count(*) from orders")).isEqualTo(50);
        assertThat(idgenThreadsSince(before)).isNotEmpty();

        factory.close();
        await().untilAsserted(() -> assertThat(idgenThreadsSince(before)).isEmpty());
        await().untilAsserted(() -> assertThat(otherConnections(database))
                .isEqualTo(pool == Pool.GIVEN_HIKARI || pool == Pool.GIVEN_DRUID ? 1 : 0));
    }

    @Test
    void aFailedStartLeavesNoThread() {
        use(Engine.H2);
        settings.put("hibernate.hbm2ddl.auto", "validate");
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        assertThatThrownBy(() -> factory(Order.class)).hasMessageContaining("missing table");

        await().untilAsserted(() -> assertThat(idgenThreadsSince(before)).isEmpty());
    }

    /** Spring Data builds such a factory during Boot's ahead-of-time step. */
    @Test
    void aFactoryWithoutConnectionsStartsAndExplainsItselfAtTheFirstId() {
        settings.put("hibernate.connection.provider_class", new UserSuppliedConnectionProviderImpl());
        settings.put("hibernate.dialect", "org.hibernate.dialect.H2Dialect");
        settings.put("hibernate.boot.allow_jdbc_metadata_access", "false");
        settings.put("hibernate.hbm2ddl.auto", "none");

        SegmentIds ids = SegmentIds.of(factory(Order.class));

        assertThat(ids.tables()).hasSize(1);
        assertThatThrownBy(ids::allocator).hasMessageContainingAll("no single database", "idgen.datasource.url");
    }

    @FullTier
    @Test
    void theBuiltInPoolsInitSqlAlsoPlacesTheCounters() {
        TestDatabase database = use(Engine.POSTGRESQL);
        database.execute("create schema shop");
        settings.put("hibernate.connection.init_sql", "set search_path = shop");
        settings.put("hibernate.connection.autocommit", "true");

        newOrder(factory(Order.class));

        assertThat(database.queryLong("select max_id from shop.idgen_segment where name = 'orders'"))
                .isPositive();
    }

    @FullTier
    @Test
    void aDataSourceGetsTheCredentialsThatHibernateHas() {
        TestDatabase database = use(Engine.POSTGRESQL);
        settings.remove("hibernate.connection.url");
        settings.remove("hibernate.connection.provider_class");
        settings.put(
                "hibernate.connection.datasource",
                new DriverDataSource(database.url(), null, new Properties(), null, null));

        assertThat(newOrder(factory(Order.class))).isEqualTo(1);
    }

    @Test
    void anUnknownProviderIsSharedAndGetsEveryConnectionBack() {
        TestDatabase database = use(Engine.H2);
        CountingProvider provider = new CountingProvider(database);
        connectThrough("hibernate.connection.provider_class", provider);
        SessionFactory factory = factory(Order.class);

        assertThat(newOrder(factory)).isEqualTo(1);
        factory.close();

        assertThat(counter(database, "orders")).isPositive();
        await().untilAsserted(() -> assertThat(provider.lent).hasValue(0));
    }

    private DruidDataSource druidOfOne(TestDatabase database) {
        DruidDataSource pool = closedLater(new DruidDataSource());
        pool.setUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setMaxActive(1);
        return pool;
    }

    private static List<String> idgenThreadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> name.contains("idgen"))
                .toList();
    }

    private static long otherConnections(TestDatabase database) {
        return database.queryLong(
                database.engine() == Engine.POSTGRESQL
                        ? "select count(*) - 1 from pg_stat_activity where datname = current_database()"
                        : "select count(*) - 1 from information_schema.processlist where db = database()");
    }

    private static final class CountingProvider implements ConnectionProvider {
        final AtomicInteger lent = new AtomicInteger();
        private final TestDatabase database;

        CountingProvider(TestDatabase database) {
            this.database = database;
        }

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = database.connect();
            connection.setAutoCommit(false);
            lent.incrementAndGet();
            return connection;
        }

        @Override
        public void closeConnection(Connection connection) throws SQLException {
            connection.close();
            lent.decrementAndGet();
        }

        @Override
        public boolean supportsAggressiveRelease() {
            return false;
        }

        @Override
        public boolean isUnwrappableAs(Class<?> type) {
            return false;
        }

        @Override
        public <T> T unwrap(Class<T> type) {
            throw new UnsupportedOperationException();
        }
    }
}
