package dev.idgen.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

@FullTier
class ServerIdentityTest extends RedisFixture {
    private static Server writeTo(SegmentStore store) {
        store.getAndUpdate("k", row -> Counter.unused(1));
        return store.server().orElseThrow();
    }

    private static Server readFrom(SegmentStore store) {
        store.read(Set.of("k"));
        return store.server().orElseThrow();
    }

    private RedisServer replicaOf(RedisServer master) {
        RedisServer replica = closing(master.newReplica());
        RedisCommands<String, String> redis = admin(replica);
        await().atMost(PATIENT).until(() -> redis.info("replication").contains("master_link_status:up"));
        return replica;
    }

    @Test
    void readingLeavesAnEmptyStoreEmptyAndNamesTheSameServerAsWriting() {
        RedisServer server = use(RedisServer.durable());

        Server read = readFrom(store());

        assertThat(admin(server).dbsize()).isZero();
        assertThat(writeTo(store())).isEqualTo(read);
        assertThat(read.flushDelay()).isZero();
        assertThat(store().readAll()).containsOnlyKeys("k");
    }

    @Test
    void aRestartKeepsTheIdAlsoWithARewrittenLog() {
        RedisServer server = use(RedisServer.durable());
        Server before = writeTo(store());
        RedisCommands<String, String> redis = admin(server);
        redis.bgrewriteaof();
        await().atMost(PATIENT).until(() -> redis.info("persistence").contains("aof_rewrite_in_progress:0"));

        server.restart();

        Server after = readFrom(store());
        assertThat(after.id()).isEqualTo(before.id());
        assertThat(after.run()).isNotEqualTo(before.run());
    }

    @Test
    void aRestartFromASnapshotChangesTheId() {
        RedisServer server = use(RedisServer.durable("appendonly no"));
        admin(server).configSet("appendonly", "yes");
        Server before = writeTo(store());
        RedisCommands<String, String> redis = admin(server);
        await().atMost(PATIENT).ignoreExceptions().until(() -> redis.save().equals("OK"));

        server.restart();
        admin(server).configSet("appendonly", "yes");

        assertThat(store().readAll()).containsKey("k");
        assertThat(readFrom(store()).id()).isNotEqualTo(before.id());
    }

    @Test
    void aNewReplicaKeepsTheMastersIdAndGetsItsOwnWhenPromoted() {
        RedisServer master = use(RedisServer.durable("repl-diskless-sync-delay 0"));
        SegmentStore onMaster = store();
        Server before = writeTo(onMaster);

        RedisServer replica = use(replicaOf(master));
        assertThat(readFrom(onMaster).id()).isEqualTo(before.id());
        admin(replica).replicaofNoOne();

        assertThat(store().readAll()).containsKey("k");
        assertThat(readFrom(store()).id()).isNotEqualTo(before.id());
    }

    @Test
    void aMasterThatWasAReplicaInBetweenIsAnotherServerOnAnOpenConnection() {
        RedisServer master = use(RedisServer.durable("repl-diskless-sync-delay 0"));
        SegmentStore store = store();
        Server before = writeTo(store);
        RedisServer other = replicaOf(master);
        admin(other).replicaofNoOne();
        RedisCommands<String, String> redis = admin(master);

        redis.replicaof("127.0.0.1", other.port());
        await().atMost(PATIENT).until(() -> redis.info("replication").contains("master_link_status:up"));
        redis.replicaofNoOne();

        assertThat(readFrom(store).id()).isNotEqualTo(before.id());
    }

    @Test
    void nodesWithOtherRightsAgreeAfterARestart() {
        RedisServer server = use(RedisServer.durable("user narrow on >word " + NARROW_RIGHTS + " +info"));
        writeTo(store());
        server.restart();
        SegmentStore narrow = closing(RedisSegmentStore.builder("redis://narrow:word@" + server.address())
                .assumeDurable(true)
                .build());

        Server first = readFrom(narrow);

        assertThat(writeTo(store())).isEqualTo(first).isEqualTo(writeTo(narrow));
    }

    @Test
    void aMovedAddressIsFollowedToACopyWhileTheOldServerStillAnswers() {
        RedisServer old = closing(RedisServer.durable());
        RedisServer copy = closing(RedisServer.durable());
        AtomicReference<RedisURI> address = new AtomicReference<>(RedisURI.create(old.uri()));
        SegmentStore store = closing(RedisSegmentStore.create(clientOf(address::get)));
        Server before = writeTo(store);
        admin(copy).restore(HASH, 0, admin(old).dump(HASH));

        address.set(RedisURI.create(copy.uri()));

        await().atMost(PATIENT).until(() -> !writeTo(store).id().equals(before.id()));
        store.getAndUpdate("later", row -> Counter.unused(1));
        assertThat(admin(copy).hkeys(HASH)).contains("k", "later");
    }

    @Test
    void aWritableReplicaIsRefusedAlsoOnAnOpenConnection() {
        RedisServer master = closing(RedisServer.durable());
        RedisServer demoted = use(RedisServer.durable("replica-read-only no"));
        SegmentStore open = store();
        open.check();

        admin(demoted).replicaof("127.0.0.1", master.port());

        assertThatThrownBy(() -> writeTo(open)).hasMessageContaining("is a replica");
        assertThatThrownBy(() -> readFrom(store())).hasMessageContaining("is a replica");
        assertThat(admin(demoted).dbsize()).isZero();
    }
}
