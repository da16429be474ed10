package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.MyBatisOrders.FOREACH;
import static dev.idgen.benchmarks.MyBatisOrders.LINE;
import static dev.idgen.benchmarks.MyBatisOrders.MAP;
import static dev.idgen.benchmarks.MyBatisOrders.SELECTIVE;
import static dev.idgen.benchmarks.MyBatisOrders.STATIC;

import dev.idgen.benchmarks.MyBatisOrders.Order;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.jspecify.annotations.Nullable;

/**
 * MyBatis inserts through the plugin, against ids that were assigned beforehand and no plugin. Commits do not wait for
 * the disk, which would hide the plugin's cost. The system property {@code races} picks titles by a regular expression.
 */
public final class MyBatisInserts {
    private static final int SINGLE_ROWS = 300;
    private static final int IN_TURN_ROWS = 1_000;
    private static final int BULK_ROWS = 3_000;
    private static final int ROWS_AT_ONCE = 1_000;
    private static final int WARM_UP_ROUNDS = 15;
    private static final int ROUNDS = 61;
    private static final Pattern RACES = Pattern.compile(System.getProperty("races", ""));

    /** The contenders: the ways in which a statement deals with its key. */
    enum Keys {
        ASSIGNED("Assigned beforehand, no plugin"),
        BOUND("idgen, key column bound"),
        OMITTED("idgen, key column added"),
        UNNAMED("idgen, no keyProperty");

        private final String title;

        Keys(String title) {
            this.title = title;
        }

        boolean bindsId() {
            return this == ASSIGNED || this == BOUND;
        }

        boolean fillsObjects() {
            return this == BOUND || this == OMITTED;
        }
    }

    private final String server;
    private final TestDatabase database;
    private final Map<Keys, SqlSessionFactory> factories = new EnumMap<>(Keys.class);

    // What the last contender has inserted.
    private final List<Object> objects = new ArrayList<>();
    private Keys lastKeys = Keys.ASSIGNED;

    /** They grow as idgen's do, since a longer number takes longer to send and to parse. */
    private long lastAssignedId;

    private MyBatisInserts(String server, TestDatabase database, SegmentIdInterceptor plugin) {
        this.server = server;
        this.database = database;
        Environment environment = new Environment("benchmark", new JdbcTransactionFactory(), database.pool(pool -> {
            pool.setMaximumPoolSize(2);
            pool.setAutoCommit(false);
        }));
        for (Keys keys : Keys.values()) {
            Configuration configuration = new Configuration(environment);
            MyBatisOrders.addTo(configuration, keys);
            if (keys != Keys.ASSIGNED) {
                configuration.addInterceptor(plugin);
            }
            factories.put(keys, new SqlSessionFactoryBuilder().build(configuration));
        }
    }

    public static void main(String[] args) {
        run("MariaDB", Engine.MARIADB);
        run("PostgreSQL", Engine.POSTGRESQL);
    }

    private static void run(String name, Engine engine) {
        try (LocalServer server = LocalServer.withLazyCommits(engine);
                TestDatabase database = server.newDatabase();
                SegmentIdInterceptor plugin = new SegmentIdInterceptor()) {
            plugin.setProperties(MyBatisOrders.listing("orders, order_lines"));
            database.execute(
                    "create table orders " + MyBatisOrders.COLUMNS,
                    "create table order_lines " + MyBatisOrders.COLUMNS);
            new MyBatisInserts(name, database, plugin).runAll();
        }
    }

    private void runAll() {
        transactions("one static insert in each transaction", STATIC);
        transactions("one <if> insert in each transaction", SELECTIVE);
        race("an order and a line in turn, in one transaction", IN_TURN_ROWS, order -> order, (factory, rows) -> {
            try (SqlSession session = factory.openSession()) {
                for (int i = 0; i < rows.size(); i++) {
                    session.insert(i % 2 == 0 ? STATIC : LINE, rows.get(i));
                }
                session.commit();
            }
        });
        batches("batches of beans", STATIC, order -> order);
        batches("batches of maps", MAP, Order::toMap);
        batches("batches of <if> inserts", SELECTIVE, order -> order);
        bulk("<foreach>", ExecutorType.SIMPLE, order -> order, (session, rows) -> session.insert(FOREACH, rows));
    }

    private void transactions(String title, String statement) {
        race(title, SINGLE_ROWS, order -> order, (factory, rows) -> {
            for (Object row : rows) {
                try (SqlSession session = factory.openSession()) {
                    session.insert(statement, row);
                    session.commit();
                }
            }
        });
    }

    private void batches(String title, String statement, Function<Order, Object> shape) {
        bulk(title, ExecutorType.BATCH, shape, (session, rows) -> rows.forEach(row -> session.insert(statement, row)));
    }

    private void bulk(
            String title,
            ExecutorType executor,
            Function<Order, Object> shape,
            BiConsumer<SqlSession, List<Object>> insert) {
        race(title + ", " + ROWS_AT_ONCE + " rows at once", BULK_ROWS, shape, (factory, rows) -> {
            try (SqlSession session = factory.openSession(executor)) {
                for (int i = 0; i < rows.size(); i += ROWS_AT_ONCE) {
                    insert.accept(session, rows.subList(i, i + ROWS_AT_ONCE));
                    session.flushStatements();
                }
                session.commit();
            }
        });
    }

    private void race(
            String manner, int rows, Function<Order, Object> shape, BiConsumer<SqlSessionFactory, List<Object>> work) {
        String title = rows + " MyBatis inserts on " + server + ", " + manner;
        if (RACES.matcher(title).find()) {
            Race race = new Race(title);
            factories.forEach((keys, factory) ->
                    race.add(keys.title, () -> prepare(keys, rows, shape), () -> work.accept(factory, objects)));
            race.run(WARM_UP_ROUNDS, ROUNDS);
        }
    }

    private void prepare(Keys keys, int rows, Function<Order, Object> shape) {
        List<Long> stored = database.queryLongs(
                "select id from (select * from orders union all select * from order_lines) stored_rows order by cents");
        boolean agree = lastKeys == Keys.UNNAMED
                ? stored.size() == objects.size()
                : stored.equals(objects.stream().map(MyBatisInserts::idOf).toList());
        if (!agree) {
            throw new IllegalStateException("The last round's rows do not have its objects' ids");
        }
        database.execute("truncate table orders", "truncate table order_lines");
        lastKeys = keys;
        objects.clear();
        for (long row = 1; row <= rows; row++) {
            objects.add(shape.apply(new Order(keys == Keys.ASSIGNED ? Long.valueOf(++lastAssignedId) : null, row)));
        }
    }

    private static @Nullable Object idOf(Object object) {
        return object instanceof Order order ? order.getId() : ((Map<?, ?>) object).get("id");
    }
}
