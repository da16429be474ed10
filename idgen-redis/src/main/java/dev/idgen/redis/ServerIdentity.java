package dev.idgen.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore.Server;
import dev.idgen.redis.CounterHash.Reply;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives a Redis server an id that survives a restart, which Redis itself does not have.
 *
 * <p>The id is kept in the hash, with what was known of the server that wrote it. The first node that finds another
 * replication id there decides whether this is still that server, and records the answer. So all nodes agree, whatever
 * their rights and by whichever address they connect. In doubt it is another server, which costs only a leap.
 *
 * @param place a digest of the server's own address and its directory
 */
record ServerIdentity(String id, String replicationId, String runId, String place) {
    private static final Pattern STORED = Pattern.compile(".* idgen-redis/1 (\\S+) (\\S+) (\\S+) (\\S+)");

    /**
     * The server that gave {@code reply}, on the same connection.
     *
     * @param fillsHash whether the request wrote a counter. Reading alone must leave an empty store empty
     */
    static Server of(RedisCommands<String, String> redis, CounterHash hash, Reply<?> reply, boolean fillsHash) {
        ServerIdentity stored = parse(reply.serverField());
        if (stored == null && !fillsHash) {
            return server(reply.replicationId(), reply.replicationId());
        }
        if (stored == null || !stored.replicationId.equals(reply.replicationId())) {
            ServerIdentity ours = decide(redis, stored, reply.replicationId());
            String found = hash.compareAndSet(redis, CounterHash.SERVER_FIELD, reply.serverField(), ours.text())
                    .value();
            stored = found.equals(reply.serverField()) ? ours : parse(found);
        }
        if (stored == null || !stored.replicationId.equals(reply.replicationId())) {
            throw new IdGenException("The Redis server of " + hash.key() + " changed during a request.");
        }
        return server(stored.id, stored.replicationId);
    }

    /** A server that does not sync each write is refused, so none has a flush delay. */
    private static Server server(String id, String run) {
        return new Server(id, run, Duration.ZERO);
    }

    private static ServerIdentity decide(
            RedisCommands<String, String> redis, @Nullable ServerIdentity earlier, String replicationId) {
        String info = redis.info();
        String runId = Objects.requireNonNullElse(field(info, "run_id"), replicationId);
        String place = place(redis, runId);
        boolean promoted = !"-1".equals(field(info, "second_repl_offset"));
        // A server that started from a snapshot, and had its log switched on later, has written that log anew.
        boolean startedFromLog = "-1".equals(field(info, "aof_last_rewrite_time_sec"))
                && "0".equals(field(info, "aof_rewrite_in_progress"));
        // The replication id also changes within a run, when a first replica arrives or the last has long gone.
        if (earlier != null
                && !promoted
                && (earlier.runId.equals(runId) || (earlier.place.equals(place) && startedFromLog))) {
            return new ServerIdentity(earlier.id, replicationId, runId, place);
        }
        return new ServerIdentity(replicationId, replicationId, runId, place);
    }

    /** A server that hides its address is taken to be in a new place in each run. */
    private static String place(RedisCommands<String, String> redis, String runId) {
        String client = RedisErrors.unlessHidden(redis::clientInfo);
        String address = client == null ? null : field(client, "laddr");
        String place = address == null ? runId : address + " " + Durability.valueOf("dir", redis);
        return UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).toString();
    }

    /** INFO writes {@code name:value}, and CLIENT INFO {@code name=value}. */
    private static @Nullable String field(String info, String name) {
        Matcher field = Pattern.compile("\\b" + name + "[:=](\\S+)").matcher(info);
        return field.find() ? field.group(1) : null;
    }

    private static @Nullable ServerIdentity parse(String text) {
        Matcher parts = STORED.matcher(text);
        return parts.matches()
                ? new ServerIdentity(parts.group(1), parts.group(2), parts.group(3), parts.group(4))
                : null;
    }

    /** In the form of a counter, because older nodes read every field as one. */
    private String text() {
        return CounterText.of(
                new Counter(0, 0, 1, 0, 0, 0, String.join(" ", "idgen-redis/1", id, replicationId, runId, place)));
    }
}
