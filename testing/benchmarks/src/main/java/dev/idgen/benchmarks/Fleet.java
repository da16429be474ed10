package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** What 100 allocators on one key, each at 10,000 ids a second, ask of their database once they are steady. */
final class Fleet {
    private static final int NODES = 100;
    private static final Duration SETTLING = Duration.ofSeconds(60);
    private static final Duration MEASURED = Duration.ofMinutes(2);

    private Fleet() {}

    static void run() {
        try (LocalServer server = LocalServer.mariadb();
                TestDatabase database = server.newDatabase()) {
            DataSource pool = database.pool(1);
            List<IdAllocator> nodes = Stream.generate(() -> IdAllocator.create(JdbcSegmentStore.create(pool)))
                    .limit(NODES)
                    .toList();
            try {
                measure(
                        database,
                        nodes.stream().map(node -> node.sequence("orders")).toList());
            } finally {
                nodes.forEach(IdAllocator::close);
            }
        }
    }

    private static void measure(TestDatabase database, List<IdSequence> sequences) {
        Pace pace = new Pace(10_000);
        Runnable oneIdEach = () -> sequences.forEach(IdSequence::next);
        pace.run(SETTLING, oneIdEach);
        long[] before = totals(database, sequences);
        pace.run(MEASURED, oneIdEach);
        long[] after = totals(database, sequences);

        Markdown.table(NODES + " allocators on one key at 10,000 ids/s each", "In all", "Per second");
        List<String> names = List.of("Reservations", "UPDATEs", "SELECTs", "Statements of any kind");
        for (int i = 0; i < names.size(); i++) {
            Markdown.row(names.get(i), number((double) (after[i] - before[i]) / MEASURED.toSeconds(), 1));
        }
    }

    private static long[] totals(TestDatabase database, List<IdSequence> sequences) {
        return new long[] {
            sequences.stream().mapToLong(node -> node.stats().reservations()).sum(),
            serverCount(database, "COM_UPDATE"),
            serverCount(database, "COM_SELECT"),
            serverCount(database, "QUESTIONS")
        };
    }

    static long serverCount(TestDatabase database, String name) {
        return database.queryLong(
                "select variable_value from information_schema.global_status where variable_name = '" + name + "'");
    }
}
