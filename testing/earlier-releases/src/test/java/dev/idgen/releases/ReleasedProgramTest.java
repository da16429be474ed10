package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.SequenceStats;
import dev.idgen.StoreSetupException;
import dev.idgen.StoreStats;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.hibernate.SegmentIdGenerator;
import dev.idgen.hibernate.SegmentIds;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableLayout;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.mybatis.SegmentIdentifierGenerator;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.spring.IdgenDataSource;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import io.lettuce.core.RedisClient;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.Parameter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.data.jdbc.JdbcRepositoriesAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/**
 * Uses the types, methods and annotations that the manual of release 0.2 names, together with the other tests called
 * {@code Released...}. A change that needs an edit in them breaks users' programs, and needs an upgrade step in the
 * changelog.
 */
class ReleasedProgramTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    @AutoClose
    private final TestDatabase database = Engine.H2.newDatabase();

    private final DataSource dataSource = database.unpooled();

    @Test
    void plainJava() {
        JdbcSegmentStore store = JdbcSegmentStore.builder(dataSource)
                .table("public.ids")
                .layout(TableLayout.IDGEN)
                .createTable(true)
                .createRows(true)
                .statementTimeout(PATIENT)
                .build();
        try (IdAllocator ids = IdAllocator.builder(store)
                .timeout(PATIENT)
                .firstTimeout(PATIENT)
                .runway(Duration.ofMinutes(5))
                .step(100)
                .maxValue(9007199254740991L)
                .checkInterval(Duration.ofSeconds(5))
                .key(
                        "tickets",
                        key -> key.step(10)
                                .runway(PATIENT)
                                .timeout(PATIENT)
                                .maxValue(8)
                                .startAbove(7))
                .build()) {
            IdSequence orders = ids.sequence("orders");
            orders.startAbove(10);
            orders.limitTo(Integer.MAX_VALUE);
            assertThat(orders.next(2)).containsExactly(11, 12);
            orders.skipPast(9000);
            ids.suspend();
            ids.resume();
            assertThat(orders.next()).isGreaterThan(9000);
            assertThat(orders.stats().issued()).isEqualTo(3);
            assertThat(ids.sequence("tickets").next()).isEqualTo(8);
            assertThatThrownBy(ids.sequence("tickets")::next).isInstanceOf(IdExhaustedException.class);
            assertThat(ids.stats()).extracting(key -> key.key()).containsOnly("orders", "tickets");
            assertThat(ids.storeStats()).singleElement().matches(stats -> stats.healthy());
        }
    }

    @Test
    void statisticsCanBeReadAndWrittenAsJson() {
        try (IdAllocator ids = IdAllocator.create(JdbcSegmentStore.create(dataSource))) {
            ids.sequence("orders").next(3);

            SequenceStats key = ids.stats().get(0);
            assertThat(List.of(key.issued(), key.held(), key.highestReserved(), key.maxValue(), key.reservations()))
                    .containsExactly(3L, 997L, 1000L, Long.MAX_VALUE, 1L);
            assertThat(List.of(key.failures(), key.timeouts(), key.rewinds(), key.collisions()))
                    .containsOnly(0L);
            assertThat(key.waits()).isOne();
            assertThat(key.runwaySeconds()).isPositive();
            assertThat(key.waitTime().plus(key.reservationTime())).isPositive();
            assertThat(List.of(key.servable(), key.failing(), key.exhausted())).containsExactly(true, false, false);
            assertThat(key.holeUsed()).isEmpty();
            assertThat(key.lastFailure()).isEmpty();
            JsonNode json = new ObjectMapper().findAndRegisterModules().valueToTree(key);
            assertThat(json.get("issued").asLong()).isEqualTo(3);

            StoreStats store = ids.storeStats().get(0);
            assertThat(store.name()).containsIgnoringCase("idgen_segment");
            assertThat(List.of(store.reservations(), store.failures(), store.rewinds()))
                    .containsExactly(1L, 0L, 0L);
            assertThat(store.lastFailure()).isEmpty();
        }
    }

    @Test
    void businessNumbers() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        try (IdAllocator ids = IdAllocator.create(JdbcSegmentStore.create(dataSource))) {
            FormattedSequence invoices = ids.formatted(IdFormat.of("INV-{yyyyMMdd}-{000000}", berlin)
                    .withStep(5)
                    .withClock(Clock.fixed(Instant.parse("2026-12-31T12:00:00Z"), berlin)));
            invoices.startAbove("INV-20261231-000041");
            assertThat(invoices.next()).isEqualTo("INV-20261231-000042");
            invoices.skipPast("INV-20261231-000900");
            assertThat(invoices.next()).isGreaterThan("INV-20261231-000900");
        }
    }

    @Test
    void failures() {
        JdbcSegmentStore.Connector away = () -> {
            throw new SQLException("The database is away", "08001");
        };
        try (IdAllocator ids = IdAllocator.builder(
                                JdbcSegmentStore.connectingWith(away).build())
                        .timeout(Duration.ofMillis(50))
                        .firstTimeout(Duration.ofMillis(50))
                        .build();
                JdbcSegmentStore leaf = JdbcSegmentStore.builder(dataSource)
                        .layout(TableLayout.LEAF)
                        .build()) {
            assertThatThrownBy(ids.sequence("orders")::next).isInstanceOf(IdTimeoutException.class);
            assertThatThrownBy(leaf::check)
                    .isInstanceOf(StoreSetupException.class)
                    .isInstanceOf(IdGenException.class);
        }
        assertThat(TableLayout.values()).contains(TableLayout.UID, TableLayout.TINYID, TableLayout.COSID);
    }

    @FullTier
    @Test
    void stripesAndRedis() {
        Properties login = new Properties();
        login.putAll(Map.of("user", database.user(), "password", database.password()));
        try (RedisServer redis = RedisServer.durable();
                RedisClient client = RedisClient.create(redis.uri());
                RedisSegmentStore borrowed = RedisSegmentStore.create(client)) {
            StripedSegmentStore stripes = StripedSegmentStore.of(List.of(
                    JdbcSegmentStore.builder(database.url(), login).build(),
                    RedisSegmentStore.create(redis.uri()),
                    RedisSegmentStore.builder(redis.uri())
                            .hash("idgen:more")
                            .commandTimeout(PATIENT)
                            .assumeDurable(false)
                            .build()));
            try (IdAllocator single = IdAllocator.create(JdbcSegmentStore.create(dataSource));
                    IdAllocator striped = IdAllocator.create(stripes)) {
                long before = single.sequence("orders").next();
                assertThat(stripes.planScaleOut().toString()).contains("1 -> 3");
                assertThat(stripes.scaleOut().toString()).contains("orders");
                stripes.check();
                assertThat(striped.sequence("orders").next()).isGreaterThan(before);
                assertThat(borrowed.readAll()).containsKey("orders");
            }
        }
    }

    @Entity
    @Table(name = "orders")
    static class Order {
        @Id
        @SegmentId(key = "orders", startAbove = 100, allowAssigned = true)
        Long id;
    }

    @Entity
    @Table(name = "invoices")
    static class Invoice {
        @Id
        @SegmentId(format = "INV-{yyyy}-{000000}", zone = "Europe/Berlin", step = 5)
        String id;
    }

    @Entity
    @Table(name = "refunds")
    static class Refund {
        @Id
        @GeneratedValue(generator = "ids")
        @SuppressWarnings({"deprecation", "removal"})
        @org.hibernate.annotations.GenericGenerator(
                name = "ids",
                type = SegmentIdGenerator.class,
                parameters = @Parameter(name = "key", value = "refunds"))
        Long id;
    }

    @Entity
    @Table(name = "notes")
    static class Note {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    interface Orders {
        @Insert("insert into orders (id) values (#{id})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Order order);

        @Insert("insert into invoices (id) values (#{id})")
        @Options(keyProperty = "id")
        void bill(Invoice invoice);
    }

    @Test
    void hibernateAndMyBatisOnOneCounter() {
        org.hibernate.cfg.Configuration hibernate = new org.hibernate.cfg.Configuration();
        List.of(Order.class, Invoice.class, Refund.class, Note.class).forEach(hibernate::addAnnotatedClass);
        hibernate
                .getProperties()
                .putAll(Map.of(
                        "hibernate.connection.datasource", dataSource,
                        "hibernate.hbm2ddl.auto", "create",
                        "idgen.datasource", dataSource,
                        "idgen.hibernate.replace", "identity,sequence",
                        "idgen.keys.notes.start-above", "500"));
        try (SessionFactory factory = hibernate.buildSessionFactory();
                SegmentIdInterceptor plugin =
                        new SegmentIdInterceptor(() -> SegmentIds.of(factory).allocator())) {
            factory.inTransaction(session -> List.of(new Order(), new Invoice(), new Refund(), new Note())
                    .forEach(session::persist));
            assertThat(SegmentIds.of(factory).tables())
                    .extracting(table -> table.key())
                    .contains("notes");
            plugin.addTables(() -> Map.of("orders", "orders"));
            plugin.addFormats(() -> SegmentIds.of(factory).formats());
            try (SqlSession session = open(new Configuration(), plugin, Orders.class)) {
                session.getMapper(Orders.class).insert(new Order());
                Invoice second = new Invoice();
                session.getMapper(Orders.class).bill(second);
                assertThat(second.id).endsWith("-000002");
            }
        }
        assertThat(database.queryLongs("select id from orders order by id")).containsExactly(101L, 102L);
        assertThat(database.queryLongs("select id from refunds")).containsExactly(1L);
        assertThat(database.queryLongs("select id from notes")).containsExactly(501L);
    }

    @Test
    void theMyBatisPluginOnItsOwn() {
        database.execute("create table orders (id bigint auto_increment primary key)");
        Properties properties = new Properties();
        properties.putAll(Map.of("idgen.mybatis.tables", "orders", "idgen.keys.orders.start-above", "70"));
        Order order = new Order();
        try (SegmentIdInterceptor plugin = new SegmentIdInterceptor()) {
            plugin.setProperties(properties);
            try (SqlSession session = open(new Configuration(), plugin, Orders.class)) {
                session.getMapper(Orders.class).insert(order);
            }
        }
        assertThat(order.id).isEqualTo(71);
    }

    @TableName("parcels")
    static class Parcel {
        Long id;
    }

    interface Parcels extends BaseMapper<Parcel> {}

    @Test
    void myBatisPlus() {
        database.execute("create table parcels (id bigint primary key)", "insert into parcels values (41)");
        Parcel parcel = new Parcel();
        try (IdAllocator allocator = IdAllocator.create(JdbcSegmentStore.create(dataSource))) {
            SegmentIdInterceptor plugin = new SegmentIdInterceptor(allocator);
            Configuration configuration = new MybatisConfiguration();
            GlobalConfigUtils.getGlobalConfig(configuration)
                    .setIdentifierGenerator(new SegmentIdentifierGenerator(plugin));
            try (SqlSession session = open(configuration, plugin, Parcels.class)) {
                session.getMapper(Parcels.class).insert(parcel);
            }
        }
        assertThat(parcel.id).isEqualTo(42);
    }

    private SqlSession open(Configuration configuration, SegmentIdInterceptor plugin, Class<?> mapper) {
        configuration.setEnvironment(new Environment("shop", new JdbcTransactionFactory(), dataSource));
        configuration.addInterceptor(plugin);
        configuration.addMapper(mapper);
        return new SqlSessionFactoryBuilder().build(configuration).openSession(true);
    }

    @EnableAutoConfiguration(exclude = {HibernateJpaAutoConfiguration.class, JdbcRepositoriesAutoConfiguration.class})
    static class Application {
        @Bean(defaultCandidate = false)
        @IdgenDataSource
        DataSource counters(TestDatabase database) {
            return database.unpooled();
        }
    }

    @Test
    void springBoot() {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .initializers(starting -> starting.getBeanFactory().registerSingleton("database", database))
                .run(
                        "--spring.data.jpa.repositories.enabled=false",
                        "--idgen.enabled=true",
                        "--idgen.keys.order_items.start-above=1000",
                        "--idgen.formats.invoice-numbers.format=INV-{000000}")) {
            assertThat(context.getBean(IdAllocator.class)
                            .sequence("order_items")
                            .next())
                    .isEqualTo(1001);
            assertThat(context.getBean("invoiceNumbers", FormattedSequence.class)
                            .next())
                    .isEqualTo("INV-000001");
        }
        assertThat(database.queryLong("select max_id from idgen_segment where name = 'order_items'"))
                .isGreaterThan(1000);
    }
}
