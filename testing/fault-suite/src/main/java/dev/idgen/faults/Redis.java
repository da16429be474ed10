package dev.idgen.faults;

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
final class Redis implements Server {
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
        return counters(HASH);
    }

    @Override
    public Map<String, Long> backUp() {
        on(server, redis -> redis.copy(HASH, BACKUP, CopyArgs.Builder.replace(true)));
        return counters(BACKUP);
    }

    @Override
    public void restore() {
        on(server, redis -> redis.rename(BACKUP, HASH));
    }

    /** The script's answer ends with the value that it found. It wrote if the request expected that one. */
    @Override
    public boolean confirmsCommit(String request, String reply) {
        int found = reply.lastIndexOf("*1\r\n$");
        return request.contains("HSET") && found > 0 && request.contains(reply.substring(found + "*1\r\n".length()));
    }

    @Override
    public Proxy startReplica() {
        Proxy replication = new Proxy(server::port);
        RedisServer started = RedisServer.durable(SYNC_AT_ONCE);
        replica = started;
        // Not in its configuration, or it would be a replica again after a restart.
        on(started, redis -> redis.replicaof("127.0.0.1", replication.port()));
        Waits.await("the replica to be in step and durable", () -> {
            String state = on(started, RedisCommands::info);
            return state.contains("master_link_status:up")
                    && state.contains("aof_enabled:1")
                    && state.contains("aof_rewrite_scheduled:0")
                    && state.contains("aof_rewrite_in_progress:0");
        });
        return replication;
    }

    @Override
    public OldPrimary promoteReplica() {
        RedisServer old = server;
        RedisServer promoted = Objects.requireNonNull(replica);
        on(promoted, RedisCommands::replicaofNoOne);
        server = promoted;
        replica = null;
        return new OldPrimary(old.port(), old::close);
    }

    /** Reads the fields itself, because the store would record in a backup which server it has found. */
    private Map<String, Long> counters(String hash) {
        Map<String, String> fields = on(server, redis -> redis.hgetall(hash));
        return Node.KEYS.stream()
                .collect(Collectors.toMap(
                        key -> key,
                        key -> Long.parseLong(fields.getOrDefault(key, "0").split(" ", -1)[0])));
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
