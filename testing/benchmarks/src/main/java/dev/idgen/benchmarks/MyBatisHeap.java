package dev.idgen.benchmarks;

import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.builder.StaticSqlSource;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;

/** The heap that one very large insert needs with and without the plugin, and what stays in use after it. */
public final class MyBatisHeap {
    private static final int LIST_ROWS = 200_000;
    private static final int LITERAL_BYTES = 50_000_000;
    private static final int STEP_MB = 16;
    private static final int MOST_MB = 1024;
    private static final String MAPPER = """
            <insert id="omitted" useGeneratedKeys="true" keyProperty="id">insert into orders (customer) values
              <foreach collection="list" item="o" separator=",">(#{o.customer})</foreach></insert>
            <insert id="bound">insert into orders (id, customer) values
              <foreach collection="list" item="o" separator=",">(#{o.id}, #{o.customer})</foreach></insert>""";

    /** As small as an object can be, so that the heap goes to MyBatis and the plugin. */
    public static final class Order {
        public @Nullable Long id;
        public final String customer = "Ada";
    }

    private MyBatisHeap() {}

    static void run() throws IOException, InterruptedException {
        try (LocalServer server = LocalServer.withLazyCommits(Engine.MARIADB);
                TestDatabase database = server.newDatabase()) {
            database.execute(
                    "set global max_allowed_packet = 268435456",
                    "create table orders (id bigint auto_increment primary key, customer varchar(100))");
            Markdown.table(
                    "The least -Xmx for one insert on MariaDB, in steps of " + STEP_MB
                            + " MB, and the heap that stays in use",
                    "Statement",
                    "No plugin",
                    "Table not served",
                    "Table served");
            Map<String, String> titles = new LinkedHashMap<>();
            titles.put("omitted", "<foreach> of 200,000 rows, with a keyProperty");
            titles.put("bound", "<foreach> of 200,000 rows that bind null");
            titles.put("literals", "50 MB of literal rows");
            for (Map.Entry<String, String> statement : titles.entrySet()) {
                Markdown.row(
                        statement.getValue(),
                        leastHeap(database, statement.getKey(), "none"),
                        leastHeap(database, statement.getKey(), "invoices"),
                        leastHeap(database, statement.getKey(), "orders"));
            }
        }
    }

    private static String leastHeap(TestDatabase database, String statement, String listed)
            throws IOException, InterruptedException {
        String result = "over " + MOST_MB + " MB";
        for (int low = 0, high = MOST_MB; high - low > STEP_MB; ) {
            int megabytes = (low + high) / 2;
            database.execute("truncate table orders");
            Process insert = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx" + megabytes + "m",
                            "-XX:+UseG1GC",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-cp",
                            System.getProperty("java.class.path"),
                            MyBatisHeap.class.getName(),
                            database.url(),
                            database.user(),
                            database.password(),
                            statement,
                            listed)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String kept = new String(insert.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (insert.waitFor() == 0) {
                high = megabytes;
                result = megabytes + " MB, keeps " + kept;
            } else {
                low = megabytes;
            }
        }
        return result;
    }

    /** Runs one insert, and prints the heap that is then in use. */
    public static void main(String[] args) {
        try (SegmentIdInterceptor plugin = new SegmentIdInterceptor()) {
            plugin.setProperties(MyBatisOrders.listing(args[4]));
            DataSource database = new UnpooledDataSource("org.mariadb.jdbc.Driver", args[0], args[1], args[2]);
            SqlSessionFactory factory =
                    MyBatisOrders.factory(database, MAPPER, args[4].equals("none") ? List.of() : List.of(plugin));
            Configuration configuration = factory.getConfiguration();
            SqlSource literals = none -> new StaticSqlSource(configuration, literalRows()).getBoundSql(none);
            configuration.addMappedStatement(
                    new MappedStatement.Builder(configuration, "literals", literals, SqlCommandType.INSERT).build());
            insert(factory, args[3]);
            // The plugin is still open, so whatever it keeps counts.
            System.gc();
            System.out.println(
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / (1 << 20) + " MB");
        }
    }

    private static String literalRows() {
        String row = "('" + "x".repeat(95) + "')";
        return "insert into orders (customer) values " + row + ("," + row).repeat(LITERAL_BYTES / (row.length() + 1));
    }

    private static void insert(SqlSessionFactory factory, String statement) {
        List<Order> orders = Stream.generate(Order::new)
                .limit(statement.equals("literals") ? 0 : LIST_ROWS)
                .toList();
        try (SqlSession session = factory.openSession(true)) {
            if (session.insert(statement, orders) < LIST_ROWS) {
                throw new IllegalStateException("Rows are missing");
            }
        }
    }
}
