package dev.idgen.cli.takeover;

import static dev.idgen.cli.takeover.Writer.awaitIds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.cli.Cli;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Two operators take over two tables at once, beside old writers that read before they write. Such a transaction is the
 * one that MySQL and MariaDB roll back when an ALTER waits for the table.
 */
@FullTier
@Timeout(600)
class ContendedTakeoverTest {
    private static final List<String> TABLES = List.of("orders", "items");

    private final List<Writer> everybody = new ArrayList<>();
    private final ExecutorService operators = Executors.newFixedThreadPool(2);
    private TestDatabase database;
    private Operator operator;

    private List<Writer> createTablesWithOldWriters(String column) {
        operator = new Operator(database, "items");
        List<Writer> writers = new ArrayList<>();
        for (String table : TABLES) {
            database.execute("create table " + table + " (id " + column + " primary key, writer int not null)");
            writers.add(write(Node.readingFirst(database, table)));
        }
        awaitIds(writers, id -> true);
        return writers;
    }

    private Writer write(Node node) {
        Writer writer = new Writer(everybody.size(), node);
        everybody.add(writer);
        return writer;
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(
            delimiter = '|',
            value = {
                "MYSQL|int auto_increment",
                "MARIADB|int auto_increment",
                "MARIADB|int default nextval(shared)",
                "POSTGRESQL|int generated always as identity",
                "POSTGRESQL|int default nextval('shared')"
            })
    void oneOperatorWinsAndNoInsertFails(Engine engine, String column) throws Exception {
        database = engine.newDatabase();
        if (column.contains("shared")) {
            database.execute("create sequence shared");
        }
        List<Writer> oldWriters = createTablesWithOldWriters(column);

        List<Cli.Result> results = startAtOnce("--size=2000000", "--size=200000000");

        assertThat(results).filteredOn(result -> result.exit() == 0).hasSize(1);
        assertThat(results)
                .filteredOn(result -> result.exit() != 0)
                .allSatisfy(loser -> assertThat(loser.refused()).containsPattern("Somebody else|have moved on"));
        Ceiling hole = operator.ceiling();
        assertThat(Operator.ceilingIn(database, "items")).isEqualTo(hole);

        List<Writer> newWriters =
                TABLES.stream().map(table -> write(Node.plain(database, table))).toList();
        awaitIds(oldWriters, id -> id > hole.upTo());
        awaitIds(newWriters, id -> id > hole.above() && id <= hole.upTo());
        for (Writer writer : oldWriters) {
            writer.close();
        }
        operator.finish().succeeded();
        awaitIds(newWriters, id -> id > hole.upTo());

        assertThat(everybody).flatMap(Writer::failures).isEmpty();
    }

    /** Both have their plan before either says yes. */
    private List<Cli.Result> startAtOnce(String oneSize, String otherSize) throws Exception {
        Phaser bothAsked = new Phaser(2);
        List<Future<Cli.Result>> running = new ArrayList<>();
        for (String size : List.of(oneSize, otherSize)) {
            running.add(operators.submit(() -> {
                try {
                    return operator.runAfter(bothAsked::arriveAndAwaitAdvance, "start", size, "--try-for=120");
                } finally {
                    bothAsked.forceTermination();
                }
            }));
        }
        return List.of(running.get(0).get(), running.get(1).get());
    }

    /** Its lock table is empty, which must not pass for a table without readers. */
    @Test
    void mySqlWithoutPerformanceSchemaIsRefusedUnlessTheOperatorAcceptsTheRisk() throws Exception {
        try (LocalServer server = LocalServer.start(Engine.MYSQL, "--performance-schema=OFF")) {
            database = server.newDatabase();
            List<Writer> writers = createTablesWithOldWriters("int auto_increment");

            assertThat(operator.run("start", "--yes").refused()).contains("performance_schema", "--queue");

            awaitIds(writers, id -> id < 100_000);
            for (Writer writer : writers) {
                writer.close();
            }
            assertThat(everybody).flatMap(Writer::failures).isEmpty();
            operator.start("--queue");
            operator.run("status").succeeded();
        }
    }

    @AfterEach
    void stopEverything() throws Exception {
        operators.shutdownNow();
        for (Writer writer : everybody) {
            writer.close();
        }
        if (database != null) {
            database.close();
        }
    }
}
