package dev.idgen.redis;

import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@FullTier
class OutageTest extends RedisFixture {
    private RedisSegmentStore.Builder builder(String uri, boolean applicationsClient) {
        return applicationsClient ? RedisSegmentStore.builder(client(uri)) : RedisSegmentStore.builder(uri);
    }

    @Test
    void killedUnderLoadAndRestartedItHasForgottenNothing() {
        RedisServer server = use(RedisServer.durable());
        List<IdSequence> nodes = new ArrayList<>();
        List<CompletableFuture<long[]>> draws = new ArrayList<>();
        AtomicBoolean done = new AtomicBoolean();
        closing(() -> done.set(true));
        for (boolean applicationsClient : List.of(true, false)) {
            IdSequence sequence = node(
                            builder(server.uri(), applicationsClient).build(),
                            b -> b.step(5).runway(Duration.ofMillis(1)))
                    .sequence("k");
            nodes.add(sequence);
            draws.add(Concurrently.start(() -> LongStream.generate(sequence::next)
                    .peek(id -> LockSupport.parkNanos(50_000))
                    .takeWhile(id -> !done.get())
                    .toArray()));
        }

        for (int crash = 0; crash <= 3; crash++) {
            if (crash > 0) {
                server.restart();
            }
            for (IdSequence node : nodes) {
                long goal = node.stats().reservations() + 10;
                await().atMost(PATIENT).until(() -> node.stats().reservations() > goal);
            }
        }
        done.set(true);

        assertThat(flatten(draws.stream().map(CompletableFuture::join).toList()))
                .doesNotHaveDuplicates();
        assertThat(nodes).allMatch(node -> node.stats().rewinds() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void callsToAFrozenServerGiveUp(boolean applicationsClient) {
        RedisServer server = use(RedisServer.durable());
        SegmentStore store = closing(builder(server.uri(), applicationsClient)
                .commandTimeout(Duration.ofMillis(200))
                .build());
        await().atMost(PATIENT).ignoreExceptions().untilAsserted(store::check);

        server.freeze();
        assertThatThrownBy(store::readAll).isInstanceOf(IdGenException.class).hasMessageContaining("timed out");
        assertThatThrownBy(store::readAll).isInstanceOf(IdGenException.class);
        server.thaw();

        await().atMost(PATIENT).ignoreExceptions().untilAsserted(store::check);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangeWhoseConnectionBreaksIsNotSentAgain(boolean applicationsClient) {
        RedisServer server = use(RedisServer.durable());
        RedisCommands<String, String> admin = admin(server);
        SegmentStore store = closing(builder(server.uri(), applicationsClient)
                .commandTimeout(PATIENT)
                .build());
        store.check();
        clientCommand(admin, "PAUSE", "600000", "WRITE");
        CompletableFuture<Counter> change = Concurrently.start(() -> store.getAndUpdate("k", row -> Counter.unused(1)));
        await().atMost(PATIENT).until(() -> admin.info("clients").contains("blocked_clients:1"));

        admin.clientKill(KillArgs.Builder.typeNormal().skipme());
        clientCommand(admin, "UNPAUSE");

        assertThatThrownBy(change::join).hasCauseInstanceOf(IdGenException.class);
        assertThat(store.readAll()).isEmpty();
    }

    @Test
    void aLoginThatHangsDoesNotHoldUpTheNext() throws IOException {
        RedisServer server = use(RedisServer.durable());
        ServerSocket silent = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        RedisURI hanging = RedisURI.create("127.0.0.1", silent.getLocalPort());
        hanging.setTimeout(Duration.ofHours(1));
        AtomicBoolean first = new AtomicBoolean(true);
        SegmentStore store = closing(RedisSegmentStore.builder(
                        clientOf(() -> first.getAndSet(false) ? hanging : RedisURI.create(server.uri())))
                .commandTimeout(Duration.ofMillis(300))
                .build());

        assertThatThrownBy(store::check).hasMessageContaining("No answer to a new connection");

        await().atMost(PATIENT).ignoreExceptions().untilAsserted(store::check);
        assertThat(store.requestTimeout()).hasMillis(300);
    }

    @Test
    void anOldConnectionServesWhileNoNewOneOpens() {
        RedisServer server = use(RedisServer.durable());
        AtomicInteger logins = new AtomicInteger();
        SegmentStore store = closing(RedisSegmentStore.builder(clientOf(() -> {
                    if (logins.incrementAndGet() > 1) {
                        throw new RedisConnectionException("No Sentinel answers");
                    }
                    return RedisURI.create(server.uri());
                }))
                .commandTimeout(PATIENT)
                .build());

        while (logins.get() < 2) {
            store.getAndUpdate("k", row -> Counter.unused(1));
            LockSupport.parkNanos(50_000_000);
        }
        assertThat(store.readAll()).containsOnlyKeys("k");
    }

    private static void clientCommand(RedisCommands<String, String> redis, String... words) {
        redis.dispatch(
                CommandType.CLIENT,
                new StatusOutput<>(StringCodec.UTF8),
                new CommandArgs<>(StringCodec.UTF8).addValues(words));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerThatComesBackForgetfulIsRefused(boolean applicationsClient) {
        RedisServer server = use(RedisServer.durable("appendfsync everysec"));
        admin(server).configSet("appendfsync", "always");
        SegmentStore store = closing(builder(server.uri(), applicationsClient).build());
        store.readAll();

        server.restart();

        await().atMost(PATIENT)
                .untilAsserted(() -> assertThatThrownBy(() -> store.getAndUpdate("k", row -> Counter.unused(1)))
                        .isInstanceOf(StoreSetupException.class)
                        .hasMessageContaining("appendfsync everysec"));
        assertThat(admin(server).dbsize()).isZero();
    }

    @Test
    void aFailoverToALaggingReplicaIsARewind() {
        RedisServer master = use(RedisServer.durable("repl-diskless-sync-delay 0"));
        RedisServer replica = use(master.newReplica());
        RedisCommands<String, String> onMaster = admin(master);
        await().atMost(PATIENT).until(() -> onMaster.info("replication").contains("state=online"));
        RedisServer sentinel = closing(master.newSentinel());
        var watcher = client(sentinel.uri()).connectSentinel().sync();
        await().atMost(PATIENT)
                .until(() -> watcher.replicas(RedisServer.MASTER).stream()
                        .anyMatch(known -> "ok".equals(known.get("master-link-status"))));
        String uri = "redis-sentinel://" + sentinel.address() + "#" + RedisServer.MASTER;
        List<IdSequence> nodes = List.of(true, false).stream()
                .map(applicationsClient -> node(
                                builder(uri, applicationsClient).build(), b -> b.checkInterval(Duration.ofMillis(50)))
                        .sequence("k"))
                .toList();
        List<long[]> draws = new ArrayList<>();
        nodes.forEach(node -> draws.add(node.next(10)));

        // A replica with no counters at all would be left alone until a caller waits.
        onMaster.set("replicated", "yes");
        await().atMost(PATIENT).until(() -> onMaster.waitForReplication(1, 100) == 1);
        replica.freeze();
        onMaster.clientKill(KillArgs.Builder.typeSlave());
        nodes.forEach(node -> draws.add(node.next(5000)));
        master.kill();
        replica.thaw();

        await().atMost(PATIENT.multipliedBy(2))
                .until(() -> nodes.stream().allMatch(node -> node.stats().rewinds() > 0));
        nodes.forEach(node -> draws.add(node.next(5000)));
        assertThat(flatten(draws)).doesNotHaveDuplicates();
        assertThat(counter("k").floor()).isGreaterThan(1_000_000);
    }
}
