package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** What 1,000 allocators that have each drawn one id ask of their database while they are idle. */
final class IdleFleet {
    private static final int NODES = 1000;
    private static final Duration SETTLING = Duration.ofSeconds(20);

    /** An idle node writes every 55 seconds. */
    private static final Duration MEASURED = Duration.ofSeconds(110);

    private IdleFleet() {}

    static void run() throws InterruptedException {
        try (LocalServer server = LocalServer.start(Engine.MARIADB, "--max-connections=" + 3 * NODES);
                TestDatabase database = server.newDatabase()) {
            DataSource pool = database.pool(1);
            List<IdAllocator> nodes = Stream.generate(() -> IdAllocator.create(JdbcSegmentStore.create(pool)))
                    .limit(NODES)
                    .toList();
            try {
                nodes.forEach(node -> node.sequence("orders").next());
                Thread.sleep(SETTLING.toMillis());
                long[] before = totals(database);
                Thread.sleep(MEASURED.toMillis());
                long[] after = totals(database);

                Markdown.table(NODES + " idle allocators", "In all", "Per second");
                List<String> names = List.of("Rows written", "SELECTs", "Statements of any kind", "Logins");
                for (int i = 0; i < names.size(); i++) {
                    Markdown.row(names.get(i), number((double) (after[i] - before[i]) / MEASURED.toSeconds(), 1));
                }
            } finally {
                nodes.forEach(IdAllocator::close);
            }
        }
    }

    private static long[] totals(TestDatabase database) {
        return new long[] {
            // Not the statements: each poll sends an UPDATE of no row, to be routed to the primary.
            Stream.of("HANDLER_WRITE", "HANDLER_UPDATE", "HANDLER_DELETE")
                    .mapToLong(name -> Fleet.serverCount(database, name))
                    .sum(),
            Fleet.serverCount(database, "COM_SELECT"),
            Fleet.serverCount(database, "QUESTIONS"),
            Fleet.serverCount(database, "CONNECTIONS")
        };
    }
}
