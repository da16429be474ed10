package dev.idgen.examples.sharded;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/** Two nodes insert at once into two databases with two tables each, which already have rows. */
public final class Demo {

    private static final List<String> TABLES = List.of("orders_0", "orders_1");
    private static final int OLD_ORDERS = 200;

    /** Each writer inserts one order for each of these customers. */
    private static final long[] CUSTOMERS =
            LongStream.range(0, 100).map(i -> i / 2).toArray();

    private Demo() {}

    public static void main(String[] arguments) throws Exception {
        runInMemory(System.out);
    }

    static void runInMemory(PrintStream out) throws Exception {
        run(List.of(inMemory("ds_0"), inMemory("ds_1")), inMemory("counters"), out);
    }

    /** ShardingSphere takes H2 for MySQL, and expects names as they were written. */
    private static Database inMemory(String name) {
        return new Database("jdbc:h2:mem:" + name + ";MODE=MySQL;DATABASE_TO_UPPER=false;DB_CLOSE_DELAY=-1", "sa", "");
    }

    static void run(List<Database> shards, Database counters, PrintStream out) throws Exception {
        for (int i = 0; i < shards.size(); i++) {
            createTables(shards.get(i), i);
        }
        out.println("Before");
        printShards(shards, out);

        ExecutorService threads = Executors.newCachedThreadPool();
        try (Node first = new Node("first", shards, counters);
                Node second = new Node("second", shards, counters)) {
            for (Future<Node> work : threads.invokeAll(List.of(insertOrders(first), insertOrders(second)))) {
                work.get();
            }
        } finally {
            threads.shutdown();
        }
        out.printf(
                "%nAfter two nodes have inserted %d orders each with Hibernate, MyBatis and JDBC%n",
                3 * CUSTOMERS.length);
        printShards(shards, out);
    }

    /** Hibernate reads the highest id of all shards. The key generator cannot, so it relies on that counter. */
    private static Callable<Node> insertOrders(Node node) {
        return () -> {
            node.insertWithHibernate(CUSTOMERS);
            node.insertWithMyBatis(CUSTOMERS);
            node.insertWithJdbc(CUSTOMERS);
            return node;
        };
    }

    /** The old orders are where the rules would have put them: the customer picks the database, the id the table. */
    private static void createTables(Database shard, int number) throws SQLException {
        try (Connection connection = shard.connect();
                Statement statement = connection.createStatement()) {
            for (String table : TABLES) {
                statement.execute("create table " + table + " (id bigint primary key, customer_id bigint not null)");
            }
            for (int id = 1; id <= OLD_ORDERS; id++) {
                int customer = id / 2;
                if (customer % 2 == number) {
                    statement.addBatch("insert into orders_%d values (%d, %d)".formatted(id % 2, id, customer));
                }
            }
            statement.executeBatch();
        }
    }

    private static void printShards(List<Database> shards, PrintStream out) throws SQLException {
        List<Long> all = new ArrayList<>();
        for (int i = 0; i < shards.size(); i++) {
            for (String table : TABLES) {
                List<Long> ids = idsIn(shards.get(i), table);
                LongSummaryStatistics range = ids.stream().mapToLong(id -> id).summaryStatistics();
                out.printf(
                        "  ds_%d.%s  %3d rows, ids from %d to %d%n",
                        i, table, ids.size(), range.getMin(), range.getMax());
                all.addAll(ids);
            }
        }
        out.printf(
                "  All shards     %3d rows, %d duplicate ids%n",
                all.size(), all.size() - Set.copyOf(all).size());
    }

    private static List<Long> idsIn(Database shard, String table) throws SQLException {
        try (Connection connection = shard.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select id from " + table)) {
            List<Long> ids = new ArrayList<>();
            while (rows.next()) {
                ids.add(rows.getLong(1));
            }
            return ids;
        }
    }
}
