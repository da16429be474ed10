package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Continues {@link ReleasedProgramTest} with the beans and properties that the manual gives a Spring Boot application. */
class ReleasedStarterTest {
    @AutoClose
    private final TestDatabase database = Engine.H2.newDatabase();

    @Entity(name = "Sale")
    @Table(name = "orders")
    static class Order {
        @Id
        @SegmentId
        Long id;

        String customer = "Ada";
    }

    @Entity
    @Table(name = "notes")
    static class Note {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @org.springframework.data.relational.core.mapping.Table("ORDERS")
    record OrderAggregate(
            @org.springframework.data.annotation.Id Long id, String customer) {}

    interface Orders {
        @Insert("insert into orders (customer) values (#{customer})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Order order);
    }

    @BeforeEach
    void createTables() {
        database.execute(
                "create table orders (id bigint primary key, customer varchar(100) not null)",
                "insert into orders values (41, 'Bob')",
                "create table notes (id bigint auto_increment primary key)");
    }

    private ConfigurableApplicationContext start(Class<?> application, String... properties) {
        return new SpringApplicationBuilder(application)
                .properties(
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.username=" + database.user(),
                        "spring.datasource.password=" + database.password(),
                        "spring.jpa.hibernate.ddl-auto=none",
                        "spring.data.jpa.repositories.enabled=false")
                .properties(properties)
                .run();
    }

    private static SqlSessionFactory factoryOn(DataSource dataSource) {
        Configuration configuration =
                new Configuration(new Environment("shop", new JdbcTransactionFactory(), dataSource));
        configuration.addMapper(Orders.class);
        return new SqlSessionFactoryBuilder().build(configuration);
    }

    private static long insertWith(SqlSessionFactory factory) {
        Order order = new Order();
        try (SqlSession session = factory.openSession(true)) {
            session.getMapper(Orders.class).insert(order);
        }
        return order.id;
    }

    private long counter(String table, String key) {
        return database.queryLong("select max_id from " + table + " where name = '" + key + "'");
    }

    @EnableAutoConfiguration
    static class Shop {
        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Order.class.getName(), Note.class.getName());
        }

        @Bean
        SqlSessionFactory mappers(DataSource dataSource) {
            return factoryOn(dataSource);
        }

        @Bean
        Clock clock() {
            return Clock.fixed(Instant.parse("2026-12-30T23:30:00Z"), ZoneOffset.UTC);
        }
    }

    @Test
    void allWritersShareATablesCounter() {
        try (ConfigurableApplicationContext context = start(
                Shop.class,
                "idgen.hibernate.replace=identity",
                "idgen.hibernate.include-entities=Note",
                "idgen.keys.notes.start-above=500",
                "idgen.formats.invoice-numbers.format=INV-{yyyyMMdd}-{000000}",
                "idgen.formats.invoice-numbers.zone=Europe/Berlin",
                "idgen.formats.invoice-numbers.step=5")) {
            IdAllocator allocator = context.getBean(IdAllocator.class);
            DataSource dataSource = context.getBean(DataSource.class);
            SqlSessionFactory noBean = factoryOn(dataSource);
            noBean.getConfiguration().addInterceptor(context.getBean(SegmentIdInterceptor.class));
            Order order = new Order();
            Note note = new Note();

            assertThat(allocator.sequence("orders").next()).isEqualTo(42);
            context.getBean(EntityManagerFactory.class)
                    .unwrap(SessionFactory.class)
                    .inTransaction(session -> List.of(order, note).forEach(session::persist));
            assertThat(List.of(order.id, note.id)).containsExactly(43L, 501L);
            assertThat(insertWith(context.getBean(SqlSessionFactory.class))).isEqualTo(44);
            assertThat(insertWith(noBean)).isEqualTo(45);
            assertThat(context.getBean(JdbcAggregateTemplate.class).save(new OrderAggregate(null, "Ada")))
                    .isEqualTo(new OrderAggregate(46L, "Ada"));
            assertThat(TableSequence.of(allocator, dataSource, "orders", "id").next())
                    .isEqualTo(47);
            assertThat(context.getBean("invoiceNumbers", FormattedSequence.class)
                            .next())
                    .isEqualTo("INV-20261231-000001");
        }
    }

    @EnableAutoConfiguration(exclude = HibernateJpaAutoConfiguration.class)
    static class MyBatisShop {
        @Bean
        SqlSessionFactory mappers(DataSource dataSource) {
            return factoryOn(dataSource);
        }
    }

    @Test
    void theSettingsOfKeysTablesAndTheCounterTable() {
        try (ConfigurableApplicationContext context = start(
                MyBatisShop.class,
                "idgen.runway=2m",
                "idgen.step=100",
                "idgen.max-value=9007199254740991",
                "idgen.timeout=60s",
                "idgen.first-timeout=60s",
                "idgen.check-interval=500ms",
                "idgen.keys.sales.start-above=1000",
                "idgen.keys.sales.runway=30s",
                "idgen.keys.sales.step=10",
                "idgen.keys.sales.max-value=2147483647",
                "idgen.keys.sales.timeout=50s",
                "idgen.datasource.url=" + database.url(),
                "idgen.datasource.username=" + database.user(),
                "idgen.datasource.password=" + database.password(),
                "idgen.jdbc.layout=idgen",
                "idgen.jdbc.table=public.ids",
                "idgen.jdbc.create-table=true",
                "idgen.jdbc.create-rows=true",
                "idgen.jdbc.statement-timeout=60s",
                "idgen.mybatis.tables=orders,no*",
                "idgen.mybatis.exclude-tables=notes",
                "idgen.mybatis.table-keys.orders=sales",
                "idgen.mybatis.allow-upserts=true",
                "idgen.mybatis-plus.assign-id=false")) {
            assertThat(insertWith(context.getBean(SqlSessionFactory.class))).isEqualTo(1001);
        }
        assertThat(counter("ids", "sales")).isBetween(1010L, 1099L);
    }

    @Test
    void stripesFromProperties() {
        try (ConfigurableApplicationContext context = start(
                MyBatisShop.class,
                "idgen.stripes[0].table=a",
                "idgen.stripes[1].table=b",
                "idgen.stripes[1].url=" + database.url(),
                "idgen.stripes[1].username=" + database.user(),
                "idgen.stripes[1].password=" + database.password())) {
            assertThat(insertWith(context.getBean(SqlSessionFactory.class))).isBetween(42L, 43L);
            assertThat(context.getBean(IdAllocator.class).storeStats()).hasSize(2);
        }
    }

    static class OwnStore extends MyBatisShop {
        @Bean
        SegmentStore store(DataSource pool) {
            return StripedSegmentStore.of(List.of(
                    JdbcSegmentStore.builder(pool).table("a").build(),
                    JdbcSegmentStore.builder(pool).table("b").build()));
        }
    }

    @Test
    void aStoreBeanMayBeStriped() {
        try (ConfigurableApplicationContext context = start(OwnStore.class)) {
            assertThat(insertWith(context.getBean(SqlSessionFactory.class))).isBetween(42L, 43L);
            assertThat(context.getBean(IdAllocator.class).storeStats()).hasSize(2);
        }
    }

    static class OwnAllocator extends MyBatisShop {
        @Bean
        @DependsOnDatabaseInitialization
        IdAllocator allocator(DataSource pool) {
            return IdAllocator.create(
                    JdbcSegmentStore.builder(pool).table("mine").build());
        }
    }

    @Test
    void anAllocatorBean() {
        try (ConfigurableApplicationContext context = start(OwnAllocator.class)) {
            assertThat(insertWith(context.getBean(SqlSessionFactory.class))).isEqualTo(42);
        }
        assertThat(counter("mine", "orders")).isGreaterThan(42);
    }
}
