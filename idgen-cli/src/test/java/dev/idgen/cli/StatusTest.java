package dev.idgen.cli;

import static dev.idgen.cli.Cli.idgen;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.NodeInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusTest extends OnH2 {
    private static List<JsonObject> objects(String json, String name) {
        return JsonParser.parseString(json).getAsJsonObject().getAsJsonArray(name).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    @Test
    void showsCountersRangesCeilingsAndLeaps() {
        firstId(table(USUAL), "orders");
        table(USUAL).getAndUpdate("half", stored -> Counter.unused(1).raisedTo(1L << 30));
        table(USUAL).getAndUpdate("wide", stored -> Counter.unused(1).raisedTo(1L << 62));
        putCeiling(table(USUAL), "orders", 500, 2500);
        beginGeneration(table(USUAL));
        var before = contentsOf(USUAL);

        assertThat(run("status", USUAL).succeeded())
                .containsPattern("0 +- +1 +0 +0 +idgen_segment")
                .containsPattern("half +1073741824 +50.0% +0.0%\\R")
                .containsPattern("wide +4611686018427387904 +- +50.0%")
                .containsPattern("orders +1000 .*ceiling 2500, 25.0% of the hole used; leaps at its next use")
                .contains("Counters: 3")
                .doesNotContain("idgen:");
        JsonObject orders =
                objects(run("status --json", USUAL).succeeded(), "counters").get(1);
        assertThat(orders.get("takeover")).hasToString("{\"above\":500,\"ceiling\":2500,\"used\":0.25}");
        assertThat(orders.get("leapsOwed").getAsInt()).isOne();
        assertThat(contentsOf(USUAL)).isEqualTo(before);
    }

    @Test
    void tellsLivingNodesFromSilentOnes() {
        table(USUAL)
                .getAndUpdate(
                        Keys.WITNESS_PREFIX + "killed",
                        stored -> Counter.unused(1).raisedTo(1000));
        try (IdAllocator node = IdAllocator.create(table(USUAL))) {
            node.sequence("orders").next();

            JsonObject store =
                    objects(run("status --json", USUAL).succeeded(), "stores").get(0);

            assertThat(store.get("livingNodes").getAsInt()).isOne();
            assertThat(store.get("silentNodes").getAsInt()).isOne();
            assertThat(run("status", USUAL).succeeded()).contains("LAST SEEN").doesNotContain("killed");
        }
        assertThat(run("status", USUAL).succeeded()).doesNotContain("LAST SEEN");
    }

    @Test
    void showsEachNodesHostAndApplication() {
        long fiveMinutesAgo = Instant.now().minusSeconds(300).toEpochMilli();
        String seldom = new NodeInfo("web-1", "billing", Duration.ofHours(1)).description();
        table(USUAL)
                .getAndUpdate(
                        Keys.WITNESS_PREFIX + "seldom", stored -> new Counter(fiveMinutesAgo, 0, 1, 0, 0, 0, seldom));
        try (IdAllocator node =
                IdAllocator.builder(table(USUAL)).application("订单 service").build()) {
            node.sequence("orders").next();

            assertThat(run("status", USUAL).succeeded())
                    .containsPattern("0 +web-1 +billing ")
                    .containsPattern("0 +[\\w.-]+ +订单 service ");
            assertThat(run("status --json", USUAL).succeeded())
                    .contains("{\"id\":\"seldom\",\"host\":\"web-1\",\"application\":\"billing\",");
        }
    }

    @Test
    void showsEachKeyOnceWithItsHighestStripeAcrossPages() {
        formSet("a", "b");
        database.execute(
                "insert into a (name, max_id) select 'k' || x, 1 from system_range(1, 1200)",
                "insert into b (name, max_id) select 'k' || x, 2 from system_range(601, 1800)");

        String json = run("status --json", "a", "b").succeeded();

        List<JsonObject> counters = objects(json, "counters");
        assertThat(counters).extracting(it -> it.get("key")).hasSize(1801).doesNotHaveDuplicates();
        assertThat(counters).filteredOn(it -> it.get("value").getAsLong() == 2).hasSize(1200);
        assertThat(objects(json, "stores").get(1).get("stripe"))
                .hasToString("{\"residue\":1,\"stride\":2,\"phase\":\"ready\"}");
    }

    @Test
    void showsTheOtherStripesWhenOneIsBrokenOrLeftOut() {
        formSet("a", "b");
        assertThat(run("status", "b").succeeded()).contains("1 mod 2", "2 stripes, and 1 of them is missing");

        database.execute("alter table b drop column max_id");
        Cli.Result result = run("status", "a", "b");

        assertThat(result.refused()).containsIgnoringCase("max_id");
        assertThat(result.out()).contains("0 mod 2", "Counters:");
    }

    @Test
    void aKeyStaysText() {
        String key = "a\"\n\u001b[2J<é>";
        table(USUAL).getAndUpdate(key, stored -> Counter.unused(1).raisedTo(5));

        assertThat(run("status", USUAL).succeeded()).contains("a\"??[2J<é>");
        assertThat(objects(run("status --json", USUAL).succeeded(), "counters")
                        .get(0)
                        .get("key")
                        .getAsString())
                .isEqualTo(key);
    }

    @Test
    void refusesAnEmptyStoreAndCreatesNothing() {
        assertThat(idgen("status", "--store", url).refused()).contains("no counters");
        assertThat(database.queryLong("select count(*) from information_schema.tables where table_schema = 'PUBLIC'"))
                .isZero();
    }
}
