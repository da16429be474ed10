package dev.idgen.examples.stripes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";

    @TempDir
    Path directory;

    private static String run(int status, String... args) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, true, UTF_8);
        assertThat(Command.run(List.of(args), out, out)).as(bytes::toString).isEqualTo(status);
        return bytes.toString(UTF_8);
    }

    private String list(String... lines) throws IOException {
        return Files.write(Files.createTempFile(directory, "stores", ".txt"), List.of(lines))
                .toString();
    }

    private SegmentStore table(String name) {
        return JdbcSegmentStore.builder(url, new Properties()).table(name).build();
    }

    private static long firstId(SegmentStore store, String key) {
        try (IdAllocator node = IdAllocator.create(store)) {
            return node.sequence(key).next();
        }
    }

    @Test
    void theDemoScalesOut() {
        assertThat(run(0, "demo")).contains("[1, 2, 3]", "1 -> 3", "[1002, 1005, 1008]", "[1001, 1004, 1007]");
    }

    @Test
    void plansAndThenScalesOut() throws IOException {
        firstId(table("idgen_segment"), "orders");
        String stores = list("# in use", url, "", url + "  table=added");

        assertThat(run(0, "plan", stores)).contains("1 -> 2", "\"orders\" continues above 1000", "Nothing was changed");
        assertThat(firstId(table("idgen_segment"), "orders")).isEqualTo(1001);
        assertThat(run(0, "scale-out", stores)).contains("\"orders\" continues above 2000", "Done");
        assertThat(firstId(table("added"), "orders")).isEqualTo(2001);
    }

    @Test
    void movesFromATableToRedisAndOnToStripes() throws IOException {
        firstId(table("idgen_segment"), "orders");
        firstId(table("idgen_segment"), "invoices");
        try (RedisServer server = RedisServer.durable()) {
            run(0, "move", list(url), list(server.uri()));
            assertThat(firstId(RedisSegmentStore.create(server.uri()), "orders"))
                    .isEqualTo(1001);

            run(0, "move", list(server.uri()), list(url + " table=even", server.uri() + " hash=odd"));

            assertThat(firstId(table("even"), "orders")).isEqualTo(2002);
            assertThat(firstId(
                            RedisSegmentStore.builder(server.uri()).hash("odd").build(), "invoices"))
                    .isEqualTo(1001);
        }
    }

    @Test
    void movesAwayFromASetThatHasLostAStripe() throws IOException {
        firstId(StripedSegmentStore.of(List.of(table("a"), table("b"), table("lost"))), "other");
        firstId(table("a"), "orders");
        firstId(table("b"), "orders");

        String living = list(url + " table=b", url + " table=a");
        assertThat(run(1, "move", living, list(url))).contains("give a margin");
        run(0, "move", living, list(url), "1000000");

        assertThat(firstId(table("idgen_segment"), "orders")).isEqualTo(1_003_001);
    }

    @Test
    void refusesAListWithoutTheStoreInUseOrWithAStoreTwice() throws IOException {
        firstId(table("idgen_segment"), "orders");
        String added = url + " table=added";

        assertThat(run(1, "scale-out", list(url + " table=typo", added))).contains("None of these stores is in use");
        try (SegmentStore untouched = table("added")) {
            assertThat(untouched.readAll()).isEmpty();
        }
        assertThat(run(1, "scale-out", list(url, added, added))).contains("listed twice");
    }

    @Test
    void saysWhatIsWrong() throws IOException {
        assertThat(run(2, "scale-out")).contains("scale-out FILE");
        assertThat(run(1, "plan", directory.resolve("absent").toString())).contains("Cannot read");
        assertThat(run(1, "plan", list(url + " s3cret"))).contains("table=NAME").doesNotContain("s3cret");
        assertThat(run(1, "move", list(url), list(url + " table=b"))).contains("no counters");
        assertThat(run(1, "move", list(url), list(url + " table=b"), "-5")).contains("margin");
    }
}
