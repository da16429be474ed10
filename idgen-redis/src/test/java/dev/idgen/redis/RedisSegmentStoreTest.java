package dev.idgen.redis;

import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStoreContract;
import dev.idgen.StoreSetupException;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@FullTier
class RedisSegmentStoreTest extends SegmentStoreContract {
    private static RedisServer server;
    private static RedisClient client;
    private static RedisCommands<String, String> redis;

    private final String hash = UUID.randomUUID().toString();

    @BeforeAll
    static void start() {
        server = RedisServer.durable();
        client = RedisClient.create(server.uri());
        redis = client.connect().sync();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            client.close();
            server.close();
        }
    }

    @Override
    protected SegmentStore connect() {
        return in(hash);
    }

    private static SegmentStore in(String hash) {
        return RedisSegmentStore.builder(client)
                .hash(hash)
                .commandTimeout(PATIENT)
                .build();
    }

    @Test
    void writesAndOpensTheFirstStoredFormat() {
        redis.hset(hash, "old", "9007199254740993 0 10 1 0 77 written by hand");

        assertThat(node().sequence("old").next()).isEqualTo(9007199254740994L);
        node().sequence("new").next();

        assertThat(redis.hget(hash, "old")).isEqualTo("9007199254741993 0 10 1 0 77 written by hand");
        assertThat(redis.hget(hash, "new")).matches("1000 0 1000 1 0 [1-9][0-9]*");
    }

    @Test
    void racingChangesAreExactWhereDoublesAreNot() {
        long start = Long.MAX_VALUE - 200;
        store().getAndUpdate("k", none -> Counter.unused(1).raisedTo(start));

        List<long[]> seen = Concurrently.run(4, thread -> {
            SegmentStore store = store();
            return LongStream.generate(() -> store.getAndUpdate("k", row -> row.raisedTo(row.maxId() + 1))
                            .maxId())
                    .limit(50)
                    .toArray();
        });

        assertThat(flatten(seen)).doesNotHaveDuplicates();
        assertThat(counter("k").maxId()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aDeletedHashOrALoweredCounterIsNeverAFreshStart() {
        IdSequence sequence = node(b -> b.checkInterval(Duration.ofMillis(20))).sequence("k");
        sequence.next();

        redis.del(hash);
        // More than the node holds: an empty store may be in a restore, so only a waiting caller refills it.
        long afterDeletion = sequence.next(5000)[4999];
        assertThat(afterDeletion).isGreaterThan(1_000_000);
        redis.hset(hash, "k", "5 0 1000 1 0 0");
        await().atMost(PATIENT).until(() -> sequence.next() > afterDeletion + 1_000_000);

        assertThat(node().sequence("k").next()).isGreaterThan(afterDeletion + 1_000_000);
    }

    @Test
    void aLargeHashIsReadInBoundedParts() {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < 10_000; i++) {
            fields.put((i % 2 == 0 ? "a[*]\\" : "a*") + i, i + " 0 1 1 0 7");
        }
        redis.hset(hash, fields);
        SegmentStore store = store();

        Set<String> scanned = new HashSet<>();
        String cursor = null;
        do {
            SegmentStore.Page page = store.scan("a[*]\\", cursor);
            assertThat(page.counters()).hasSizeLessThan(600);
            scanned.addAll(page.counters().keySet());
            cursor = page.next();
        } while (cursor != null);

        assertThat(scanned).hasSize(5000).allMatch(name -> name.startsWith("a[*]\\"));
        assertThat(store.read(fields.keySet())).hasSize(10_000).isEqualTo(store.readAll());
        assertThat(store.scan("", "cursor0of0another0run:77")).isEqualTo(store.scan("", null));
    }

    @Test
    void theHashLosesAnExpiry() {
        node().sequence("k").next();
        redis.expire(hash, 3600);

        node().sequence("k").next();

        assertThat(redis.ttl(hash)).isEqualTo(-1);
    }

    @Test
    void foreignDataIsLeftAlone() {
        redis.hset(hash, "k", "12");
        redis.set(hash + ":text", "x");

        assertThatThrownBy(node().sequence("k")::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("is not a counter");
        assertThatThrownBy(closing(in(hash + ":text"))::check)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("idgen.redis.hash");
        assertThat(redis.hget(hash, "k")).isEqualTo("12");
    }

    @Test
    void closingLeavesTheApplicationsClientRunning() {
        SegmentStore store = store();
        store.check();
        store.disconnect();
        store.check();

        store.close();

        assertThatThrownBy(store::check).hasMessageContaining("closed");
        assertThat(closing(client.connect()).sync().ping()).isEqualTo("PONG");
    }

    @Test
    void hashesOfOneServerAreStripesBesideATable() {
        var database = closing(Engine.H2.newDatabase());
        IdSequence early = node().sequence("k");
        long[] before = early.next(10);

        closing(StripedSegmentStore.of(
                        List.of(connect(), in(hash + ":2"), JdbcSegmentStore.create(database.unpooled()))))
                .scaleOut();

        long[] second = node(in(hash + ":2"), b -> b).sequence("k").next(3000);
        long[] third = node(JdbcSegmentStore.create(database.unpooled()), b -> b)
                .sequence("k")
                .next(3000);
        assertThat(flatten(List.of(before, early.next(3000), second, third))).doesNotHaveDuplicates();
        assertThat(LongStream.of(second)).allMatch(id -> id % 3 == 1);
    }
}
