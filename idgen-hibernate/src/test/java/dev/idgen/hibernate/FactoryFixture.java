package dev.idgen.hibernate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.hibernate.internal.Reflection;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.hibernate.Version;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.junit.jupiter.api.AfterEach;

/** Opens databases and factories, and closes them after the test, the last one first. */
abstract class FactoryFixture {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    /** The settings of the factories that the test builds from now on. */
    final Map<String, Object> settings = new HashMap<>(
            Map.of("hibernate.hbm2ddl.auto", "create-only", "hibernate.integration.envers.enabled", "false"));

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    static boolean isHibernate6() {
        return Version.getVersionString().startsWith("6.");
    }

    static boolean isHibernate8() {
        return Version.getVersionString().startsWith("8.");
    }

    /** {@code session.insert}, which returns nothing in Hibernate 8. */
    static void insert(StatelessSession session, Object entity) {
        Reflection.REQUIRED.invoke(
                Reflection.REQUIRED.method(StatelessSession.class.getName(), "insert", Object.class), session, entity);
    }

    /** MySQL is slow where it is emulated, so only one of the Hibernate versions runs on it. */
    static Stream<Engine> servers() {
        return Stream.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL)
                .filter(engine -> engine != Engine.MYSQL || isHibernate6());
    }

    /** What idgen logs while {@code action} runs. */
    static String logOf(Runnable action) {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setErr(original);
        }
        return log.toString(UTF_8);
    }

    <T extends AutoCloseable> T closedLater(T resource) {
        opened.push(resource);
        return resource;
    }

    /** A new database, which later factories reach through Hibernate's built-in pool. */
    TestDatabase use(Engine engine) {
        TestDatabase database = closedLater(engine.newDatabase());
        // Otherwise Hibernate would choose hibernate-hikaricp, which is on the class path.
        settings.put(
                "hibernate.connection.provider_class",
                "org.hibernate.engine.jdbc.connections.internal.DriverManagerConnectionProviderImpl");
        settings.put("hibernate.connection.url", database.url());
        settings.put("hibernate.connection.username", database.user());
        settings.put("hibernate.connection.password", database.password());
        return database;
    }

    /** Replaces the built-in pool with the connections that this setting gives. */
    void connectThrough(String setting, Object value) {
        settings.keySet().removeIf(name -> name.startsWith("hibernate.connection."));
        settings.put(setting, value);
    }

    /** Creates the tables itself, and keeps Hibernate from doing so. */
    void createTables(TestDatabase database, String... sql) {
        settings.put("hibernate.hbm2ddl.auto", "none");
        database.execute(sql);
    }

    StandardServiceRegistry registry() {
        return closedLater(
                new StandardServiceRegistryBuilder().applySettings(settings).build());
    }

    SessionFactory factory(Class<?>... entities) {
        return factory(registry(), entities);
    }

    SessionFactory factory(StandardServiceRegistry registry, Class<?>... entities) {
        return closedLater(new MetadataSources(registry)
                .addAnnotatedClasses(entities)
                .buildMetadata()
                .buildSessionFactory());
    }

    /** Persists in one transaction and returns the ids. */
    static List<Object> persist(SessionFactory factory, Object... entities) {
        return factory.fromTransaction(session -> {
            List.of(entities).forEach(session::persist);
            return List.of(entities).stream().map(session::getIdentifier).toList();
        });
    }

    static long newOrder(SessionFactory factory) {
        return (Long) persist(factory, new Order()).get(0);
    }

    static long counter(TestDatabase database, String key) {
        return database.queryLong("select max_id from idgen_segment where name = '" + key + "'");
    }
}
