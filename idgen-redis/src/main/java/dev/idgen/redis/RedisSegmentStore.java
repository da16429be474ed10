package dev.idgen.redis;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.redis.internal.RedisSettings;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the counters in one hash of a standalone Redis server, or of the master that Sentinel names.
 *
 * <p>A server that can forget a confirmed write would repeat ids, and is refused. It needs {@code appendonly yes},
 * {@code appendfsync always}, {@code no-appendfsync-on-rewrite no}, and no {@code allkeys} eviction policy.
 */
public final class RedisSegmentStore implements SegmentStore {
    private static final Logger log = LoggerFactory.getLogger(RedisSegmentStore.class);

    /** Returns what it found. It writes also when nothing changes, which a replica refuses. */
    private static final String COMPARE_AND_SET = """
            local found = redis.call('HGET', KEYS[1], ARGV[1]) or ''
            if found == ARGV[2] then
              if ARGV[3] == '' then
                redis.call('HDEL', KEYS[1], ARGV[1])
              else
                redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
              end
              redis.call('PERSIST', KEYS[1])
            end
            return found
            """;

    private static final int MOST_RACES = 200;

    private final String hash;
    private final String name;
    private final boolean assumeDurable;
    private final Link link;
    private final AtomicBoolean announced = new AtomicBoolean();

    private RedisSegmentStore(Builder builder) {
        Server server = builder.server.apply(builder.commandTimeout);
        this.hash = builder.hash;
        this.name = hash + " (" + server + ")";
        this.assumeDurable = builder.assumeDurable;
        this.link = new Link(server, builder.commandTimeout, this::inspect);
    }

    /**
     * A store with the default settings and a client of its own. Does not connect yet.
     *
     * @param uri such as {@code redis://localhost:6379} or {@code redis-sentinel://host:26379,other:26379#master}
     */
    public static RedisSegmentStore create(String uri) {
        return builder(uri).build();
    }

    /** A store with the default settings. It opens one connection to the client's URI, and never shuts it down. */
    public static RedisSegmentStore create(RedisClient client) {
        return builder(client).build();
    }

    /** See {@link #create(String)}. */
    public static Builder builder(String uri) {
        Server.Owned.parse(Objects.requireNonNull(uri, "uri"));
        return new Builder(timeout -> new Server.Owned(uri, timeout));
    }

    /** See {@link #create(RedisClient)}. */
    public static Builder builder(RedisClient client) {
        Objects.requireNonNull(client, "client");
        return new Builder(timeout -> new Server.Borrowed(client));
    }

    @Override
    public @Nullable Counter getAndUpdate(String key, Change change) {
        String seen = Objects.requireNonNullElse(run(redis -> redis.hget(hash, key)), CounterText.ABSENT);
        for (int race = 0; race < MOST_RACES; race++) {
            String expected = seen;
            Counter before = expected.equals(CounterText.ABSENT) ? null : parse(key, expected);
            String after = CounterText.of(change.apply(before));
            seen = run(redis ->
                    redis.eval(COMPARE_AND_SET, ScriptOutputType.VALUE, new String[] {hash}, key, expected, after));
            if (seen.equals(expected)) {
                return before;
            }
        }
        throw new IdGenException("Others changed " + Keys.quote(key) + " in " + this + " first, " + MOST_RACES
                + " times in a row. Raise its step.");
    }

    @Override
    public Map<String, Counter> read(Set<String> keys) {
        return readOnMaster(redis -> {
            Map<String, String> found = new HashMap<>();
            if (!keys.isEmpty()) {
                redis.hmget(hash, keys.toArray(String[]::new))
                        .forEach(field -> field.ifHasValue(text -> found.put(field.getKey(), text)));
            }
            return found;
        });
    }

    @Override
    public Map<String, Counter> readAll() {
        return readOnMaster(redis -> redis.hgetall(hash));
    }

    private Map<String, Counter> readOnMaster(Function<RedisCommands<String, String>, Map<String, String>> reading) {
        Map<String, String> texts = run(redis -> {
            Map<String, String> found = reading.apply(redis);
            // No counter has this name. A replica, whose reading may be stale, refuses even such a write.
            redis.hdel(hash, "");
            return found;
        });
        Map<String, Counter> counters = new HashMap<>();
        texts.forEach((key, text) -> counters.put(key, parse(key, text)));
        return counters;
    }

    private Counter parse(String key, String text) {
        try {
            return CounterText.parse(text);
        } catch (IllegalArgumentException e) {
            throw new StoreSetupException(
                    "The field " + Keys.quote(key) + " of " + this + " is not a counter: " + Keys.quote(text) + ".",
                    "Write it as \"max_id floor step stride residue birth\", or give idgen a hash of its own with "
                            + RedisSettings.HASH.name() + ".",
                    e);
        }
    }

    /** Also inspects the server's settings anew. */
    @Override
    public void check() {
        run(redis -> {
            inspect(redis);
            return redis.eval("return 1", ScriptOutputType.INTEGER, hash);
        });
        read(Set.of(Keys.STRIPE));
    }

    private void inspect(RedisCommands<String, String> redis) {
        Durability.require(redis, name, assumeDurable);
        if (announced.compareAndSet(false, true)) {
            log.info("The id counters are in {}. Services that write the same table must share them.", this);
        }
    }

    private <T> T run(Function<RedisCommands<String, String>, T> commands) {
        try {
            return link.run(commands);
        } catch (RedisException e) {
            throw translate(e);
        }
    }

    private IdGenException translate(RedisException e) {
        Throwable root = e;
        while (root.getCause() != null && root.getCause().getMessage() != null) {
            root = root.getCause();
        }
        String reason = String.valueOf(root.getMessage());
        String problem = "Cannot use " + this + ": " + reason + (reason.endsWith(".") ? "" : ".");
        String remedy = switch (reason.split(" ", 2)[0]) {
            case "NOAUTH", "WRONGPASS" -> "Check the user and the password.";
            case "NOPERM" -> "Allow the user EVAL, HGET, HMGET, HGETALL, HSET, HDEL and PERSIST on the hash.";
            case "WRONGTYPE" -> "Give idgen a key of its own with " + RedisSettings.HASH.name() + ".";
            case "MOVED", "CLUSTERDOWN" -> "Redis Cluster is not supported: use a standalone server or Sentinel.";
            default -> null;
        };
        return remedy == null ? new IdGenException(problem, e) : new StoreSetupException(problem, remedy, e);
    }

    @Override
    public void disconnect() {
        link.disconnect();
    }

    @Override
    public void close() {
        link.close();
    }

    @Override
    public String toString() {
        return name;
    }

    /** Each method refuses a value outside its limits with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Function<Duration, Server> server;
        private String hash = RedisSettings.HASH.defaultValue();
        private Duration commandTimeout = RedisSettings.COMMAND_TIMEOUT.defaultValue();
        private boolean assumeDurable = RedisSettings.ASSUME_DURABLE.defaultValue();

        private Builder(Function<Duration, Server> server) {
            this.server = server;
        }

        /** The key of the hash. Stores with different hashes are independent. Default {@code idgen:counters}. */
        public Builder hash(String key) {
            hash = RedisSettings.HASH.parse(key);
            return this;
        }

        /** How long one command may take; a new connection gets three times as long. Default 2 s; up to a day. */
        public Builder commandTimeout(Duration time) {
            commandTimeout = RedisSettings.COMMAND_TIMEOUT.check(time);
            return this;
        }

        /**
         * Vouches that a server which hides its settings never loses or evicts a confirmed write. Settings that it
         * does show are still checked. Default false.
         */
        public Builder assumeDurable(boolean assume) {
            assumeDurable = assume;
            return this;
        }

        /** Does not connect yet. */
        public RedisSegmentStore build() {
            return new RedisSegmentStore(this);
        }
    }
}
