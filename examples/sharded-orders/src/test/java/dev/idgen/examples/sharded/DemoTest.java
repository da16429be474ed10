package dev.idgen.examples.sharded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;

class DemoTest {

    @Test
    void onH2() {
        assertEveryShardGotRowsAndNoIdRepeats(Demo::runInMemory);
    }

    @FullTier
    @Test
    void onMySql() {
        try (TestDatabase first = Engine.MYSQL.newDatabase();
                TestDatabase second = Engine.MYSQL.newDatabase();
                TestDatabase counters = Engine.MYSQL.newDatabase()) {
            assertEveryShardGotRowsAndNoIdRepeats(
                    out -> Demo.run(List.of(login(first), login(second)), login(counters), out));
        }
    }

    private static void assertEveryShardGotRowsAndNoIdRepeats(ThrowingConsumer<PrintStream> demo) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        demo.accept(new PrintStream(output, true, UTF_8));

        List<String> lines = output.toString(UTF_8).lines().toList();
        assertThat(lines)
                .filteredOn(line -> line.matches(" +ds_\\d.orders_\\d +50 rows.*"))
                .hasSize(4);
        assertThat(lines)
                .filteredOn(line -> line.matches(" +ds_\\d.orders_\\d +\\d{3} rows.*"))
                .hasSize(4);
        assertThat(lines).last().isEqualTo("  All shards     800 rows, 0 duplicate ids");
    }

    private static Database login(TestDatabase database) {
        return new Database(database.url(), database.user(), database.password());
    }
}
