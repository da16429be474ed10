package dev.idgen.faults;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.CopyArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The hash of the counters stands for the table, and its fields for rows. */
final class Redis implements Server.Replicated {
    private static final String HASH = "idgen:counters";
    private static final String BACKUP = "backup";
    private static final String SYNC_AT_ONCE = "repl-diskless-sync-delay 0";

    private volatile RedisServer server = RedisServer.durable(SYNC_AT_ONCE);
    private final RedisClient client = RedisClient.create();
    private @Nullable RedisServer replica;

    @Override
    public int port() {
        return server.port();
    }

    @Override
    public Endpoint endpoint(int port) {
        return new Endpoint.Redis("redis://127.0.0.1:" + port);
    }

    @Override
    public Controls controls() {
        return new Controls(server::kill, server::restart, server::freeze, server::thaw);
    }

    @Override
    public void refuseWrites(boolean refuse) {
        on(server, redis -> redis.configSet("min-replicas-to-write", refuse ? "1" : "0"));
    }

    @Override
    public void deleteRow(String key) {
        on(server, redis -> redis.hdel(HASH, key));
    }

    @Override
    public void dropTable() {
        on(server, redis -> redis.del(HASH));
    }

    @Override
    public Map<String, Long> counters() {
        return counters(server, HASH);
    }

    @Override
    public Map<String, Long> backUp() {
        on(server, redis -> redis.copy(HASH, BACKUP, CopyArgs.Builder.replace(true)));
        return counters(server, BACKUP);
    }

    @Override
    public void restore() {
        on(server, redis -> redis.rename(BACKUP, HASH));
    }

    /** The script answers with the value that it found, and wrote if that is the one which the request expects. */
    @Override
    public boolean confirmsCommit(String request, String reply) {
        return request.contains("EVAL") && reply.startsWith("$") && request.contains(reply);
    }

    @Override
    public void startReplica(int port) {
        RedisServer started = RedisServer.durable(SYNC_AT_ONCE);
        replica = started;
        // Not in its configuration, or it would be a replica again after a restart.
        on(started, redis -> redis.replicaof("127.0.0.1", port));
        Patience.await("the replica to be in step and durable", () -> {
            String state = on(started, RedisCommands::info);
            return state.contains("master_link_status:up")
                    && state.contains("aof_enabled:1")
                    && state.contains("aof_rewrite_scheduled:0")
                    && state.contains("aof_rewrite_in_progress:0");
        });
    }

    @Override
    public Map<String, Long> failOver() {
        RedisServer promoted = Objects.requireNonNull(replica);
        server.close();
        on(promoted, RedisCommands::replicaofNoOne);
        Map<String, Long> counters = counters(promoted, HASH);
        server = promoted;
        replica = null;
        return counters;
    }

    private static Map<String, Long> counters(RedisServer source, String hash) {
        try (SegmentStore store = RedisSegmentStore.builder(source.uri())
                .commandTimeout(Patience.LIMIT)
                .hash(hash)
                .build()) {
            Map<String, Counter> all = store.readAll();
            return Node.KEYS.stream()
                    .collect(Collectors.toMap(
                            key -> key,
                            key -> all.getOrDefault(key, Counter.unused(1)).top()));
        }
    }

    private <T> T on(RedisServer target, Function<RedisCommands<String, String>, T> command) {
        try (StatefulRedisConnection<String, String> connection = client.connect(RedisURI.create(target.uri()))) {
            return command.apply(connection.sync());
        }
    }

    @Override
    public void close() {
        try (RedisServer unused = replica;
                client) {
            server.close();
        }
    }
}
