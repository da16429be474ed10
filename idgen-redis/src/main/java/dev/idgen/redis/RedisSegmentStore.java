package dev.idgen.redis;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.redis.CounterHash.Reply;
import dev.idgen.redis.internal.RedisSettings;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

    private static final int MOST_RACES = 200;

    private static final Duration CONNECTION_AGE = Duration.ofSeconds(30);

    /** After a switch-over, a busy key that went on reserving from the old server would soon catch up with the leap. */
    private static final Duration CONNECTION_AGE_TO_RESERVE = Duration.ofSeconds(1);

    private final CounterHash hash;
    private final String name;
    private final Duration commandTimeout;
    private final boolean assumeDurable;
    private final ManagedConnection connection;
    private final AtomicBoolean announced = new AtomicBoolean();
    private volatile @Nullable Server server;

    private RedisSegmentStore(Builder builder) {
        RedisConnector source = builder.source.apply(builder.commandTimeout);
        this.hash = new CounterHash(builder.hash);
        this.name = builder.hash + " (" + source + ")";
        this.commandTimeout = builder.commandTimeout;
        this.assumeDurable = builder.assumeDurable;
        this.connection = new ManagedConnection(source, commandTimeout, this::inspect);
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
        RedisConnector.Owned.parse(Objects.requireNonNull(uri, "uri"));
        return new Builder(timeout -> new RedisConnector.Owned(uri, timeout));
    }

    /** See {@link #create(RedisClient)}. */
    public static Builder builder(RedisClient client) {
        Objects.requireNonNull(client, "client");
        return new Builder(timeout -> new RedisConnector.Borrowed(client));
    }

    @Override
    public @Nullable Counter getAndUpdate(String key, Change change) {
        Duration maxAge = Keys.isOwn(key) ? CONNECTION_AGE : CONNECTION_AGE_TO_RESERVE;
        String seen = Objects.requireNonNullElse(run(maxAge, redis -> redis.hget(hash.key(), key)), CounterText.ABSENT);
        for (int race = 0; race < MOST_RACES; race++) {
            String expected = seen;
            Counter before = expected.equals(CounterText.ABSENT) ? null : parse(key, expected);
            String after = CounterText.of(change.apply(before));
            boolean fillsHash = !after.equals(CounterText.ABSENT);
            seen = ask(redis -> hash.compareAndSet(redis, key, expected, after), fillsHash)
                    .value();
            if (seen.equals(expected)) {
                return before;
            }
        }
        throw new IdGenException("Others changed " + Keys.quote(key) + " in " + this + " first, " + MOST_RACES
                + " times in a row. Raise its step.");
    }

    @Override
    public Map<String, Counter> read(Set<String> keys) {
        List<String> all = List.copyOf(keys);
        Map<String, Counter> counters = new HashMap<>();
        for (int from = 0; from < all.size(); from += CounterHash.MOST_FIELDS) {
            List<String> chunk = all.subList(from, Math.min(all.size(), from + CounterHash.MOST_FIELDS));
            counters.putAll(parse(ask(redis -> hash.get(redis, chunk), false).value()));
        }
        return counters;
    }

    @Override
    public Map<String, Counter> readAll() {
        Map<String, Counter> counters = new HashMap<>();
        String cursor = null;
        do {
            Page page = scan("", cursor);
            counters.putAll(page.counters());
            cursor = page.next();
        } while (cursor != null);
        return counters;
    }

    @Override
    public Page scan(String prefix, @Nullable String cursor) {
        CounterHash.Fields page =
                ask(redis -> hash.scan(redis, prefix, cursor), false).value();
        return new Page(parse(page.texts()), page.next());
    }

    @Override
    public Optional<Server> server() {
        return Optional.ofNullable(server);
    }

    @Override
    public Duration requestTimeout() {
        return commandTimeout;
    }

    private Map<String, Counter> parse(Map<String, String> texts) {
        Map<String, Counter> counters = new HashMap<>();
        texts.forEach((key, text) -> counters.put(key, parse(key, text)));
        counters.remove(CounterHash.SERVER_FIELD);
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
        run(CONNECTION_AGE, redis -> {
            inspect(redis);
            return hash.scan(redis, Keys.STRIPE, null);
        });
        read(Set.of(Keys.STRIPE));
    }

    private void inspect(RedisCommands<String, String> redis) {
        Durability.require(redis, name, assumeDurable);
        if (hash.get(redis, List.of(Keys.STRIPE)).replicationId().isEmpty() && !assumeDurable) {
            throw new StoreSetupException(
                    "The server of " + this + " does not answer INFO, so idgen could not notice a failover.",
                    "Allow INFO or, if the service never loses a confirmed write, set "
                            + RedisSettings.ASSUME_DURABLE.name() + " to true.",
                    null);
        }
        if (announced.compareAndSet(false, true)) {
            log.info("The id counters are in {}. Services that write the same table must share them.", this);
        }
    }

    /** Runs a request, and notes which server answered it. */
    private <T> Reply<T> ask(Function<RedisCommands<String, String>, Reply<T>> request, boolean fillsHash) {
        return run(CONNECTION_AGE, redis -> {
            Reply<T> reply = request.apply(redis);
            server = reply.replicationId().isEmpty() ? null : ServerIdentity.of(redis, hash, reply, fillsHash);
            return reply;
        });
    }

    private <T> T run(Duration maxAge, Function<RedisCommands<String, String>, T> commands) {
        try {
            return connection.run(maxAge, commands);
        } catch (RedisException e) {
            throw RedisErrors.translate(e, name);
        }
    }

    @Override
    public void disconnect() {
        connection.disconnect();
    }

    @Override
    public void close() {
        connection.close();
    }

    @Override
    public String toString() {
        return name;
    }

    /** Each method refuses a value outside its limits with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Function<Duration, RedisConnector> source;
        private String hash = RedisSettings.HASH.defaultValue();
        private Duration commandTimeout = RedisSettings.COMMAND_TIMEOUT.defaultValue();
        private boolean assumeDurable = RedisSettings.ASSUME_DURABLE.defaultValue();

        private Builder(Function<Duration, RedisConnector> source) {
            this.source = source;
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
         * Vouches that a server which hides its settings or its INFO never loses or evicts a confirmed write, also in a
         * failover. Settings that it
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
