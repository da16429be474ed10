package dev.idgen.cli.takeover;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.IntFunction;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** An application that writes {@code orders}. A new node differs from an old one only in its settings. */
record Node(Inserter inserter, List<AutoCloseable> parts) {
    private static final String CHECK_INTERVAL = "500ms";

    interface Inserter {
        long insert(int writer) throws Exception;
    }

    interface Row {
        long id();
    }

    @Entity
    @jakarta.persistence.Table(name = "orders")
    static class IdentityOrder implements Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        int writer;

        static Row of(int writer) {
            IdentityOrder order = new IdentityOrder();
            order.writer = writer;
            return order;
        }

        @Override
        public long id() {
            return id;
        }
    }

    @Entity
    @jakarta.persistence.Table(name = "orders")
    static class PooledOrder implements Row {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "orders_seq")
        @SequenceGenerator(name = "orders_seq", sequenceName = "orders_seq", allocationSize = 50)
        Long id;

        int writer;

        static Row of(int writer) {
            PooledOrder order = new PooledOrder();
            order.writer = writer;
            return order;
        }

        @Override
        public long id() {
            return id;
        }
    }

    interface OrderMapper {
        @Insert("insert into orders (writer) values (#{writer})")
        @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "id")
        void insert(IdentityOrder order);
    }

    static Node hibernate(TestDatabase database, IntFunction<Row> entity, boolean withIdgen) {
        HikariDataSource pool = database.pool(1);
        Configuration configuration =
                new Configuration().addAnnotatedClass(entity.apply(0).getClass());
        configuration.getProperties().put("hibernate.connection.datasource", pool);
        if (withIdgen) {
            configuration.setProperty("idgen.hibernate.replace", "identity,sequence");
            configuration.setProperty("idgen.check-interval", CHECK_INTERVAL);
        }
        SessionFactory factory = configuration.buildSessionFactory();
        return new Node(
                writer -> {
                    Row order = entity.apply(writer);
                    factory.inTransaction(session -> session.persist(order));
                    return order.id();
                },
                List.of(factory, pool));
    }

    static Node myBatis(TestDatabase database, boolean withIdgen) {
        HikariDataSource pool = database.pool(1);
        var configuration = new org.apache.ibatis.session.Configuration(
                new Environment("shop", new JdbcTransactionFactory(), pool));
        configuration.addMapper(OrderMapper.class);
        SegmentIdInterceptor plugin = new SegmentIdInterceptor();
        if (withIdgen) {
            Properties settings = new Properties();
            settings.setProperty("idgen.mybatis.tables", "orders");
            settings.setProperty("idgen.check-interval", CHECK_INTERVAL);
            plugin.setProperties(settings);
            configuration.addInterceptor(plugin);
        }
        SqlSessionFactory factory = new SqlSessionFactoryBuilder().build(configuration);
        return new Node(
                writer -> {
                    IdentityOrder order = new IdentityOrder();
                    order.writer = writer;
                    try (SqlSession session = factory.openSession()) {
                        session.getMapper(OrderMapper.class).insert(order);
                        session.commit();
                    }
                    return order.id();
                },
                List.of(plugin, pool));
    }

    static Node script(TestDatabase database) {
        HikariDataSource pool = database.pool(1);
        return new Node(
                writer -> {
                    try (Connection connection = pool.getConnection();
                            Statement statement = connection.createStatement()) {
                        statement.executeUpdate(
                                "insert into orders (writer) values (" + writer + ")", new String[] {"id"});
                        try (ResultSet keys = statement.getGeneratedKeys()) {
                            keys.next();
                            return keys.getLong(1);
                        }
                    }
                },
                List.of(pool));
    }

    /** An old writer whose transactions read the table first, and which then leaves it alone for a while. */
    static Node readingFirst(TestDatabase database, String table) {
        HikariDataSource pool = database.pool(1);
        return new Node(
                writer -> {
                    Thread.sleep(30);
                    try (Connection connection = pool.getConnection();
                            Statement statement = connection.createStatement()) {
                        connection.setAutoCommit(false);
                        statement.execute("select max(id) from " + table);
                        Thread.sleep(10);
                        statement.executeUpdate("insert into " + table + " (writer) values (" + writer + ")");
                        // MariaDB returns no generated key from a sequence.
                        try (ResultSet id =
                                statement.executeQuery("select max(id) from " + table + " where writer = " + writer)) {
                            id.next();
                            long inserted = id.getLong(1);
                            connection.commit();
                            return inserted;
                        }
                    }
                },
                List.of(pool));
    }

    /** A new node without a framework. */
    static Node plain(TestDatabase database, String table) {
        HikariDataSource pool = database.pool(1);
        IdAllocator allocator = IdAllocator.builder(JdbcSegmentStore.create(database.unpooled()))
                .checkInterval(Duration.ofMillis(200))
                .timeout(Duration.ofMinutes(1))
                .build();
        TableSequence ids = TableSequence.of(allocator, pool, table, "id");
        return new Node(
                writer -> {
                    long id = ids.next();
                    try (Connection connection = pool.getConnection();
                            Statement statement = connection.createStatement()) {
                        statement.executeUpdate("insert into " + table + " values (" + id + ", " + writer + ")");
                    }
                    return id;
                },
                List.of(allocator, pool));
    }

    long insert(int writer) throws Exception {
        return inserter.insert(writer);
    }

    void close() throws Exception {
        for (AutoCloseable part : parts) {
            part.close();
        }
    }
}
