package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A node with 1,000 keys and a heap of 128 MB, on an empty counter table and on one with 2 million old rows. */
final class LargeTable {
    private static final int OLD_ROWS = 2_000_000;
    private static final int KEYS = 1000;
    private static final int SAMPLES = 21;

    private LargeTable() {}

    static void run() throws IOException, InterruptedException {
        Markdown.table(
                "A large counter table, with -Xmx128m",
                "Database and old rows",
                "First id (ms per key)",
                "Reading the keys (ms)",
                "Reading the witnesses (ms)",
                "Heap in use (MB)");
        for (Engine engine : List.of(Engine.POSTGRESQL, Engine.MARIADB)) {
            try (LocalServer server = LocalServer.start(engine)) {
                for (int rows : new int[] {0, OLD_ROWS}) {
                    TestDatabase database = server.newDatabase();
                    fill(database, rows);
                    runNode(database, engine + ", " + number(rows, 0));
                }
            }
        }
    }

    private static void fill(TestDatabase database, int rows) {
        try (IdAllocator creator = IdAllocator.create(JdbcSegmentStore.create(database.unpooled()))) {
            creator.sequence("first").next();
        }
        boolean postgres = database.engine() == Engine.POSTGRESQL;
        if (postgres) {
            // Like most installations' own, this collation keeps LIKE from using the primary key.
            database.execute("alter table idgen_segment alter name type varchar(128) collate \"en-x-icu\"");
        }
        if (rows > 0) {
            String numbers = postgres ? "generate_series(1, " + rows + ") seq" : "seq_1_to_" + rows;
            database.execute("insert into idgen_segment (name, max_id)"
                    + " select concat('invoice:', 20260101000000 + seq), 1000 from " + numbers);
        }
    }

    private static void runNode(TestDatabase database, String label) throws IOException, InterruptedException {
        Process node = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Node.class.getName(),
                        label,
                        database.url(),
                        database.user(),
                        database.password())
                .inheritIO()
                .start();
        if (node.waitFor() != 0) {
            throw new IllegalStateException("The node failed on " + label);
        }
    }

    /** Prints one row of the table. */
    public static final class Node {
        private Node() {}

        public static void main(String[] args) {
            Properties login = new Properties();
            login.setProperty("user", args[2]);
            login.setProperty("password", args[3]);
            SegmentStore store = JdbcSegmentStore.builder(args[1], login).build();
            Set<String> keys =
                    IntStream.range(0, KEYS).mapToObj(i -> "key-" + i).collect(Collectors.toSet());
            // A short interval, so that the timer's own work happens several times meanwhile.
            try (IdAllocator allocator = IdAllocator.builder(store)
                    .checkInterval(Duration.ofSeconds(1))
                    .build()) {
                double firstIds =
                        millis(() -> keys.forEach(key -> allocator.sequence(key).next()));
                double reading = medianMillis(() -> store.read(keys));
                double scanning = medianMillis(() -> store.scan("idgen:witness:", null));
                System.gc();
                long heap =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                Markdown.row(
                        args[0],
                        number(firstIds / KEYS, 1),
                        number(reading, 1),
                        number(scanning, 1),
                        number(heap / 1e6, 1));
            }
        }

        private static double medianMillis(Runnable work) {
            double[] times = new double[SAMPLES];
            Arrays.setAll(times, i -> millis(work));
            Arrays.sort(times);
            return times[SAMPLES / 2];
        }

        private static double millis(Runnable work) {
            long start = System.nanoTime();
            work.run();
            return (System.nanoTime() - start) / 1e6;
        }
    }
}
