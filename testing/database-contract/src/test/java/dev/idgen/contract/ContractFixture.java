package dev.idgen.contract;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.mybatis.SegmentIdInterceptor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.hibernate.SessionFactory;
import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.boot.model.naming.PhysicalNamingStrategyStandardImpl;
import org.hibernate.cfg.Configuration;
import org.hibernate.engine.jdbc.env.spi.JdbcEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.function.Executable;

/**
 * Nodes and tables for one test. The database may be someone's own, so every table, also that of the counters, has a
 * random prefix and is dropped afterwards.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContractFixture {
    private final Deque<AutoCloseable> afterAll = new ArrayDeque<>();
    private final Deque<AutoCloseable> nodes = new ArrayDeque<>();
    private final Deque<AutoCloseable> tables = new ArrayDeque<>();
    private DataSource counters;
    DataSource database;
    String prefix;

    abstract DataSource connect() throws Exception;

    /** Where the counters are kept. */
    DataSource connectForCounters() {
        return database;
    }

    /** Settings that Hibernate needs for this database. */
    void configure(Configuration hibernate) {}

    @BeforeAll
    void open() throws Exception {
        database = connect();
        counters = connectForCounters();
    }

    @BeforeEach
    void choosePrefix() {
        prefix = "idgc_" + UUID.randomUUID().toString().substring(0, 8) + "_";
    }

    @AfterEach
    void stopNodesAndDropTables() {
        Assertions.assertAll(() -> closeAll(nodes), () -> closeAll(tables), this::dropCounterTable);
    }

    @AfterAll
    void close() {
        closeAll(afterAll);
    }

    private static void closeAll(Deque<AutoCloseable> resources) {
        List<Executable> steps =
                resources.stream().<Executable>map(resource -> resource::close).toList();
        resources.clear();
        Assertions.assertAll(steps);
    }

    private void dropCounterTable() throws SQLException {
        try {
            execute(counters, "select 1 from " + prefix + "segment");
        } catch (SQLException neverCreated) {
            return;
        }
        execute(counters, "drop table " + prefix + "segment");
    }

    <T extends AutoCloseable> T closingAtTheEnd(T resource) {
        afterAll.push(resource);
        return resource;
    }

    HikariDataSource pool(String url, String user, String password) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setUsername(user);
        config.setPassword(password);
        config.setMaximumPoolSize(4);
        config.setMinimumIdle(1);
        return closingAtTheEnd(new HikariDataSource(config));
    }

    /** The primary key has a name of its own, so that no error message gives away what kind of constraint it is. */
    void createTable(String name, String idType, List<?> ids) throws SQLException {
        execute(
                database,
                "create table %1$s (id %2$s not null, item varchar(40) not null unique, constraint %1$s_c primary key (id))"
                        .formatted(prefix + name, idType));
        tables.push(() -> execute(database, "drop table " + prefix + name));
        insert(name, ids);
    }

    /** Writes rows past idgen, as an import does. */
    void insert(String table, List<?> ids) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement insert =
                        connection.prepareStatement("insert into " + prefix + table + " (id, item) values (?, ?)")) {
            connection.setAutoCommit(false);
            for (Object id : ids) {
                insert.setObject(1, id);
                insert.setString(2, "imported " + id);
                insert.executeUpdate();
            }
            connection.commit();
        }
    }

    List<Long> idsIn(String table) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select id from " + prefix + table + " order by id")) {
            List<Long> ids = new ArrayList<>();
            while (rows.next()) {
                ids.add(rows.getLong(1));
            }
            return ids;
        }
    }

    static void execute(DataSource on, String sql) throws SQLException {
        try (Connection connection = on.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    JdbcSegmentStore store() {
        JdbcSegmentStore store = JdbcSegmentStore.builder(counters)
                .table(prefix + "segment")
                .statementTimeout(Duration.ofSeconds(30))
                .build();
        nodes.push(store);
        return store;
    }

    /** The time limits are generous, because the contract says nothing about speed. */
    IdAllocator node(long step) {
        IdAllocator node = IdAllocator.builder(store())
                .step(step)
                .timeout(Duration.ofMinutes(1))
                .firstTimeout(Duration.ofMinutes(1))
                .build();
        nodes.push(node);
        return node;
    }

    SessionFactory hibernate(IdAllocator node, Class<?> entity) {
        Configuration hibernate = new Configuration()
                .addAnnotatedClass(entity)
                .setProperty("hibernate.jdbc.batch_size", "20")
                .setPhysicalNamingStrategy(new PhysicalNamingStrategyStandardImpl() {
                    @Override
                    public Identifier toPhysicalTableName(Identifier name, JdbcEnvironment environment) {
                        return Identifier.toIdentifier(prefix + name.getText());
                    }
                });
        hibernate.getProperties().put("jakarta.persistence.nonJtaDataSource", database);
        hibernate.getProperties().put("idgen.allocator", node);
        configure(hibernate);
        SessionFactory factory = hibernate.buildSessionFactory();
        nodes.push(factory);
        return factory;
    }

    SqlSessionFactory myBatis(IdAllocator node) {
        Properties settings = new Properties();
        settings.setProperty("idgen.mybatis.tables", prefix + "orders");
        settings.setProperty("idgen.mybatis.formats." + prefix + "invoices.format", Rows.FORMAT);
        SegmentIdInterceptor plugin = new SegmentIdInterceptor(node);
        plugin.setProperties(settings);
        var myBatis = new org.apache.ibatis.session.Configuration(
                new Environment("contract", new JdbcTransactionFactory(), database));
        myBatis.getVariables().setProperty("prefix", prefix);
        myBatis.addInterceptor(plugin);
        myBatis.addMapper(Rows.Mapper.class);
        return new SqlSessionFactoryBuilder().build(myBatis);
    }
}
