package dev.idgen.cli;

import static dev.idgen.cli.Cli.idgen;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.NodeInfo;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MoveTest extends OnH2 {
    private Cli.Result move(String options, String... oldTables) {
        return run("move --yes --to " + url + options, oldTables);
    }

    @FullTier
    @Test
    void movesFromATableToRedisAndOnToStripes() {
        firstId(table(USUAL), "orders");
        firstId(table(USUAL), "invoices");
        try (RedisServer redis = RedisServer.durable()) {
            idgen("move", "--store", url, "--to", redis.uri(), "--yes").succeeded();
            assertThat(firstId(RedisSegmentStore.create(redis.uri()), "orders")).isEqualTo(1001);

            String odd = redis.uri() + " hash=odd";
            assertThat(idgen("move", "--store", redis.uri(), "--to", address("even"), "--to", odd, "-y")
                            .succeeded())
                    .contains("become a new set", "Keys to move: 2");

            assertThat(firstId(table("even"), "orders")).isEqualTo(2002);
            assertThat(firstId(
                            RedisSegmentStore.builder(redis.uri()).hash("odd").build(), "invoices"))
                    .isEqualTo(1001);
        }
    }

    @Test
    void needsAMarginForALostStripe() {
        formSet("a", "b", "lost");
        firstId(table("a"), "orders");
        firstId(table("b"), "orders");

        assertThat(move("", "b", "a").refused()).contains("--margin");
        database.execute("delete from lost");
        assertThat(move("", "b", "a", "lost").refused()).contains("--margin");
        assertThat(move(" --margin " + Long.MAX_VALUE, "b", "a").refused()).contains("no ids");
        assertThat(table(USUAL).readAll()).isEmpty();
        move(" --margin 1000000", "b", "a").succeeded();

        assertThat(firstId(table(USUAL), "orders")).isEqualTo(1_003_001);
    }

    @Test
    void refusesWhileANodeRuns() {
        try (IdAllocator node = IdAllocator.create(table("old"))) {
            node.sequence("orders").next();

            assertThat(move("", "old").refused()).contains("Stop every node");
        }
        assertThat(table(USUAL).readAll()).isEmpty();
    }

    private void leaveWitness(Duration age, String description) {
        long lastSeen = Instant.now().minus(age).toEpochMilli();
        table("old")
                .getAndUpdate(
                        Keys.WITNESS_PREFIX + "quiet", stored -> new Counter(lastSeen, 0, 1, 0, 0, 0, description));
    }

    @Test
    void refusesWhileANodeThatPollsSeldomMayStillRun() {
        firstId(table("old"), "orders");
        String everyTenMinutes = new NodeInfo("web-1", "shop", Duration.ofMinutes(10)).description();

        leaveWitness(Duration.ofMinutes(9), everyTenMinutes);
        assertThat(move("", "old").refused()).contains("\"shop\" on \"web-1\"", "every 600 s");
        assertThat(table(USUAL).readAll()).isEmpty();

        leaveWitness(Duration.ofMinutes(22), everyTenMinutes);
        move("", "old").succeeded();
    }

    @Test
    void takesAReleasedNodeForDeadOnlyOnTheOperatorsWord() {
        firstId(table("old"), "orders");
        leaveWitness(Duration.ZERO, "");
        assertThat(move(" --assume-stopped", "old").refused()).contains("in the last minute");

        leaveWitness(Duration.ofHours(1), "");
        assertThat(move("", "old").refused()).contains("0.2.0", "--assume-stopped");
        move(" --assume-stopped", "old").succeeded();
    }

    @Test
    void refusesAnEmptyOldStoreAndAPartOfANewSet() {
        assertThat(move("", "typo").refused()).contains("no counters");

        firstId(table("old"), "orders");
        formSet(USUAL, "b");
        assertThat(move("", "old").refused()).contains("1 of them is missing");
    }

    @Test
    void takesACeilingAlong() {
        firstId(table("old"), "orders");
        putCeiling(table("old"), "orders", 0, 50_000);

        move("", "old").succeeded();

        try (IdAllocator node = IdAllocator.create(table(USUAL))) {
            assertThat(SequenceInternals.of(node.sequence("orders")).ceiling()).isEqualTo(50_000);
        }
    }

    @Test
    void aRepeatedMoveKeepsTheLaterStepOfATakeover() {
        firstId(table("old"), "orders");
        putHole(table("old"), new Ceiling(0, 50_000));
        move("", "old").succeeded();
        Ceiling second = new Ceiling(60_000, 90_000);
        putHole(table(USUAL), second);

        move("", "old").succeeded();
        assertHoleIs(second);

        Ceiling third = new Ceiling(100_000, 200_000);
        putHole(table("old"), third);
        move("", "old").succeeded();
        assertHoleIs(third);
    }

    private static void putHole(SegmentStore store, Ceiling hole) {
        putCeiling(store, "orders", hole.above(), hole.upTo());
        store.getAndUpdate(TakeoverPlan.nameFor("orders"), TakeoverPlan.of(hole, "shop.orders", "")::replacing);
    }

    private void assertHoleIs(Ceiling hole) {
        Map<String, Counter> records = table(USUAL).readAll();
        assertThat(Ceiling.parse(records.get(Ceiling.nameFor("orders")))).isEqualTo(hole);
        assertThat(TakeoverPlan.parse(records.get(TakeoverPlan.nameFor("orders"))))
                .map(TakeoverPlan::hole)
                .hasValue(hole);
    }

    @Test
    void aKeyThatOwesALeapMakesItInTheNewStore() {
        firstId(table("old"), "orders");
        beginGeneration(table("old"));

        move("", "old").succeeded();

        assertThat(firstId(table(USUAL), "orders")).isBetween(1001L + (1 << 24), 17_000_000L);
    }

    @Test
    void continuesLeafsCounters() {
        database.execute(
                "create table leaf_alloc (biz_tag varchar(128) primary key, max_id bigint, step int,"
                        + " description varchar(256), update_time timestamp)",
                "insert into leaf_alloc values ('Orders', 2001, 500, null, null)");
        String leaf = url + " layout=leaf";

        idgen("skip-past", "Orders", "3000", "--store", leaf, "-y").succeeded();
        assertThat(database.queryLong("select max_id from leaf_alloc")).isEqualTo(3001);
        idgen("move", "--store", leaf, "--to", url, "-y").succeeded();

        assertThat(firstId(table(USUAL), "Orders")).isEqualTo(3001);
        assertThat(idgen("move", "--store", url, "--to", leaf, "-y").refused()).contains("own layout");
    }

    @Test
    void neverLowersACounter() {
        firstId(table("old"), "orders");
        run("skip-past orders 70000 --create --yes", USUAL).succeeded();

        move("", "old").succeeded();
        move("", "old").succeeded();

        assertThat(firstId(table(USUAL), "orders")).isEqualTo(70_001);
    }
}
