package dev.idgen.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.AclSetuserArgs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetUpTest extends RedisFixture {
    private static String traceOf(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    @FullTier
    @Test
    void redisAsItComesIsRefusedAndNothingIsWritten() {
        RedisServer server = use(RedisServer.withDefaults());

        assertThatThrownBy(node().sequence("k")::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("it has appendonly no, appendfsync everysec.")
                .hasMessageContaining("Set appendonly yes, appendfsync always");
        assertThatThrownBy(closing(RedisSegmentStore.builder(server.uri())
                        .assumeDurable(true)
                        .build())::check)
                .hasMessageContaining("appendonly no");
        assertThat(admin(server).dbsize()).isZero();
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({
        "appendfsync, everysec",
        "no-appendfsync-on-rewrite, yes",
        "maxmemory-policy, allkeys-lru",
        "maxmemory-policy, allkeys-random"
    })
    void eachUnsafeSettingIsNamed(String name, String value) {
        RedisServer server = use(RedisServer.durable("maxmemory-policy volatile-lru"));
        SegmentStore store = store();
        store.check();

        admin(server).configSet(name, value);

        assertThatThrownBy(store::check)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("it has " + name + " " + value + ".");
    }

    @FullTier
    @ParameterizedTest
    @ValueSource(
            strings = {
                "rename-command CONFIG \"\"",
                "user default on nopass " + NARROW_RIGHTS,
                "user default on nopass +config|get " + NARROW_RIGHTS
            })
    void hiddenSettingsNeedTheUsersWord(String hiding) {
        RedisServer server = use(RedisServer.durable(hiding));

        assertThatThrownBy(store()::check)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("idgen.redis.assume-durable");

        SegmentStore vouched =
                RedisSegmentStore.builder(server.uri()).assumeDurable(true).build();
        vouched.check();
        assertThat(node(vouched, b -> b).sequence("k").next()).isEqualTo(1);
    }

    @FullTier
    @Test
    void theManualsRightsAreEnoughAndAMissingOneIsNamed() {
        String rights = NARROW_RIGHTS + " +info +config|get";
        RedisServer server =
                use(RedisServer.durable("user default on nopass " + rights, "user old on >word " + rights + " -hscan"));

        store().check();
        assertThat(node().sequence("k").next()).isEqualTo(1);
        assertThatThrownBy(closing(RedisSegmentStore.create("redis://old:word@" + server.address()))::check)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("HSCAN");
    }

    @FullTier
    @ParameterizedTest
    @CsvSource({"s3cret, true", "s3cret, false", "idgen:s3cret, false"})
    void aSentinelGetsThePasswordIfItAsksForOne(String login, boolean sentinelAsks) {
        RedisServer master = use(RedisServer.durable("requirepass s3cret", "user idgen on >s3cret ~* +@all"));
        RedisServer sentinel = closing(master.newSentinel());
        if (sentinelAsks) {
            admin(sentinel).aclSetuser("default", AclSetuserArgs.Builder.addPassword("s3cret"));
        }
        String place = "@" + sentinel.address() + "#" + RedisServer.MASTER;

        SegmentStore right = RedisSegmentStore.create("redis-sentinel://" + login + place);
        Throwable wrong = catchThrowable(closing(RedisSegmentStore.create("redis-sentinel://s3cret2" + place))::check);

        assertThat(node(right, b -> b).sequence("k").next()).isEqualTo(1);
        assertThat(wrong).isInstanceOf(StoreSetupException.class).hasMessageContaining("Check the user");
        assertThat(traceOf(wrong)).doesNotContain("s3cret");
    }

    @FullTier
    @Test
    void aPasswordThatTheServerEchoesIsNotShown() {
        RedisServer server = use(RedisServer.durable("rename-command HELLO \"\"", "rename-command AUTH \"\""));

        Throwable failure =
                catchThrowable(closing(RedisSegmentStore.create("redis://:s3cret@" + server.address()))::check);

        assertThat(traceOf(failure)).contains("unknown command").doesNotContain("s3cret");
    }

    @FullTier
    @Test
    void aReplicaAnswersNothing() {
        RedisServer master = use(RedisServer.durable());
        use(master.newReplica());

        assertThatThrownBy(store()::readAll).isInstanceOf(IdGenException.class).hasMessageContaining("READONLY");
        assertThatThrownBy(() -> store().getAndUpdate("k", row -> row)).hasMessageContaining("READONLY");
    }

    @FullTier
    @Test
    void aClusterIsRefused() throws IOException {
        use(RedisServer.durable("cluster-enabled yes", "cluster-port " + freePort()));

        assertThatThrownBy(store()::check).hasMessageContaining("Cluster is not supported");
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @FullTier
    @Test
    void aPasswordWorksAndIsNeverShown() {
        RedisServer server = use(RedisServer.durable("requirepass \"s3cret/@#\""));
        SegmentStore right = RedisSegmentStore.create(" redis://:s3cret%2F%40%23@" + server.address() + "/2 ");
        SegmentStore wrong = closing(RedisSegmentStore.create("redis://default:s3cret@" + server.address()));

        assertThat(node(right, b -> b).sequence("k").next()).isEqualTo(1);
        assertThat(right).hasToString(HASH + " (Redis " + server.address() + "/2)");
        for (SegmentStore refused : new SegmentStore[] {wrong, store()}) {
            Throwable failure = catchThrowable(refused::check);
            assertThat(failure).isInstanceOf(StoreSetupException.class).hasMessageContaining("Check the user");
            assertThat(traceOf(failure)).doesNotContain("s3cret");
        }
    }

    @FullTier
    @Test
    void anUnescapedAtSignInThePasswordWorks() {
        RedisServer server = use(RedisServer.durable("requirepass s3@cret"));

        SegmentStore store = RedisSegmentStore.create("redis://:s3@cret@" + server.address());

        assertThat(node(store, b -> b).sequence("k").next()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost:6379",
                "http://:s3cret@localhost",
                "redis://:s3cret word@localhost",
                "redis://:s3cret/1@localhost",
                "redis://s3cret#x@localhost",
                "redis://s3cret?x@localhost",
                "redis://:s3cret@localhost:port",
                "redis://:s3cret@localhost:1,localhost:2",
                "redis://:s3cret@localhost/one",
                "redis://localhost:6379,password=s3cret",
                "redis-sentinel://localhost:1,password=s3cret#main",
                "redis-sentinel://localhost:1#main,password=s3cret",
                "redis-sentinel://s3cret@localhost"
            })
    void aBadUriIsRefusedWithoutBeingQuoted(String uri) {
        Throwable failure = catchThrowable(() -> RedisSegmentStore.builder(uri));

        assertThat(failure).isInstanceOf(IllegalArgumentException.class).hasMessageContaining("URI is not valid");
        assertThat(traceOf(failure)).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "redis://localhost | localhost:6379/0",
                "rediss://user:s3cret@localhost:7000/3 | localhost:7000/3",
                "redis://:s3@cret@localhost:7000 | localhost:7000/0",
                "redis://:s3cret%40localhost | localhost:6379/0",
                "redis://[::1]:7000 | [::1]:7000/0",
                "redis://my_redis:7000 | my_redis:7000/0",
                "redis-sentinel://my_sentinel:1#main | master main/0",
                "redis-sentinel://[::1]:1#main | master main/0",
                "redis-sentinel://s3cret@localhost:1,localhost:2#main | master main/0"
            })
    void theNameShowsTheAddressAlone(String uri, String address) {
        assertThat(closing(RedisSegmentStore.create(uri))).hasToString(HASH + " (Redis " + address + ")");
    }
}
