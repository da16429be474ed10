package dev.idgen.benchmarks;

import dev.idgen.benchmarks.MyBatisOrders.Order;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** MyBatis inserts through the plugin, against ids that were assigned beforehand and no plugin. */
public final class MyBatisInserts {
    private static final int ROWS = 20_000;
    private static final int SMALL = 1_000;
    private static final int LARGE = 10_000;
    private static final int WARM_UP_ROUNDS = 10;
    private static final int ROUNDS = 21;
    private static final String ASSIGNED = "Assigned beforehand, no plugin";
    private static final String BOUND = "idgen, key column bound";
    private static final String OMITTED = "idgen, key column added";

    private final String server;
    private final TestDatabase database;
    private final SqlSessionFactory plain;
    private final SqlSessionFactory plugged;
    private final List<Order> orders = new ArrayList<>();

    private interface Insert extends BiConsumer<MyBatisOrders, List<Order>> {}

    private MyBatisInserts(String server, TestDatabase database, SegmentIdInterceptor plugin) {
        this.server = server;
        this.database = database;
        Environment environment = new Environment("benchmark", new JdbcTransactionFactory(), database.pool(2));
        this.plain = factory(environment);
        this.plugged = factory(environment);
        plugged.getConfiguration().addInterceptor(plugin);
    }

    public static void main(String[] args) {
        run("MariaDB", LocalServer::mariadb);
        run("PostgreSQL", LocalServer::postgresql);
    }

    private static void run(String name, Supplier<LocalServer> start) {
        try (LocalServer server = start.get();
                TestDatabase database = server.newDatabase();
                SegmentIdInterceptor plugin = new SegmentIdInterceptor()) {
            database.execute(MyBatisOrders.TABLE);
            MyBatisInserts inserts = new MyBatisInserts(name, database, plugin);
            inserts.foreach();
            inserts.batch();
            inserts.statementSize();
        }
    }

    private static SqlSessionFactory factory(Environment environment) {
        Configuration configuration = new Configuration(environment);
        configuration.addMapper(MyBatisOrders.class);
        return new SqlSessionFactoryBuilder().build(configuration);
    }

    private void foreach() {
        Race race = race("foreach, " + SMALL + " rows a statement");
        enter(race, ASSIGNED, ExecutorType.SIMPLE, SMALL, MyBatisOrders::insertAllAssigned);
        enter(race, BOUND, ExecutorType.SIMPLE, SMALL, MyBatisOrders::insertAllBound);
        enter(race, OMITTED, ExecutorType.SIMPLE, SMALL, MyBatisOrders::insertAllOmitted);
        race.run(WARM_UP_ROUNDS, ROUNDS);
    }

    private void batch() {
        Race race = race("batch executor, " + SMALL + " rows a flush");
        enter(race, ASSIGNED, ExecutorType.BATCH, SMALL, (mapper, rows) -> rows.forEach(mapper::insertAssigned));
        enter(race, BOUND, ExecutorType.BATCH, SMALL, (mapper, rows) -> rows.forEach(mapper::insertBound));
        enter(race, OMITTED, ExecutorType.BATCH, SMALL, (mapper, rows) -> rows.forEach(mapper::insertOmitted));
        race.run(WARM_UP_ROUNDS, ROUNDS);
    }

    /** The contenders without the plugin show how much of a difference is MyBatis's or the database's. */
    private void statementSize() {
        Race race = race("foreach, by rows a statement");
        for (int size : List.of(SMALL, LARGE)) {
            enter(race, OMITTED + ", " + size, ExecutorType.SIMPLE, size, MyBatisOrders::insertAllOmitted);
        }
        for (int size : List.of(SMALL, LARGE)) {
            enter(race, ASSIGNED + ", " + size, ExecutorType.SIMPLE, size, MyBatisOrders::insertAllAssigned);
        }
        race.run(WARM_UP_ROUNDS, ROUNDS);
    }

    private Race race(String manner) {
        return new Race(ROWS + " MyBatis inserts on " + server + ", " + manner);
    }

    private void enter(Race race, String name, ExecutorType executor, int size, Insert insert) {
        boolean assigned = name.startsWith(ASSIGNED);
        race.add(name, () -> prepare(assigned), () -> {
            try (SqlSession session = (assigned ? plain : plugged).openSession(executor)) {
                for (int i = 0; i < ROWS; i += size) {
                    insert.accept(session.getMapper(MyBatisOrders.class), orders.subList(i, i + size));
                    session.flushStatements();
                }
                session.commit();
            }
        });
    }

    private void prepare(boolean assigned) {
        List<Long> stored = database.queryLongs("select id from orders order by cents");
        if (!stored.equals(orders.stream().map(order -> order.id).toList())) {
            throw new IllegalStateException("The last round's rows do not have its objects' ids");
        }
        database.execute("truncate table orders");
        orders.clear();
        for (long row = 1; row <= ROWS; row++) {
            orders.add(new Order(assigned ? row : 0, row));
        }
    }
}
