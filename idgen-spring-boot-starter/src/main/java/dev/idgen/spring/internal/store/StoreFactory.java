package dev.idgen.spring.internal.store;

import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.redis.internal.RedisSettings;
import dev.idgen.spring.internal.config.IdgenProperties.Stripe;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.stripe.StripedSegmentStore;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Builds the store that the properties describe. No message shows a URL, since it may hold a password. */
final class StoreFactory {

    private static final String LETTUCE = "io.lettuce.core.RedisClient";
    private static final String JDBC = "idgen.jdbc.";
    private static final String REDIS = "idgen.redis.";
    private static final String REDIS_URL = REDIS + "url";

    private final StarterSettings settings;
    private final DataSourceBeans dataSources;
    private final Set<String> unused;

    StoreFactory(StarterSettings settings, DataSourceBeans dataSources) {
        this.settings = settings;
        this.dataSources = dataSources;
        this.unused = new TreeSet<>(namesIn(settings));
    }

    /** The names given that say where the counters are. */
    static Set<String> namesIn(StarterSettings settings) {
        return settings.under(JDBC, CounterLocation.DATA_SOURCE, REDIS, StarterSettings.STRIPES)
                .keySet();
    }

    SegmentStore create() {
        SegmentStore store = SetupException.checking(this::describedStore);
        if (!unused.isEmpty()) {
            store.close();
            throw new SetupException(
                    String.join(", ", unused) + " would have no effect: the counters are in " + store + ".",
                    "Remove them. Only " + REDIS_URL + " or a stripe's url moves counters to Redis.");
        }
        return store;
    }

    private SegmentStore describedStore() {
        List<Stripe> stripes = settings.properties().stripes();
        if (!stripes.isEmpty()) {
            List<SegmentStore> stores = IntStream.range(0, stripes.size())
                    .mapToObj(i -> stripe(StarterSettings.STRIPES + "[" + i + "].", stripes.get(i)))
                    .toList();
            return StripedSegmentStore.of(stores);
        }
        String redisUrl = settings.properties().redis().url();
        return redisUrl == null ? defaultDatabaseIfNeeded() : redis(REDIS_URL, redisUrl, settings.core());
    }

    /** Without settings, it is known only after the start whether the application needs counters at all. */
    private SegmentStore defaultDatabaseIfNeeded() {
        try {
            return defaultDatabase(settings.core());
        } catch (StoreSetupException e) {
            if (settings.asksForIds()) {
                throw e;
            }
            return new MissingStore(() -> new StoreSetupException(e.problem(), e.remedy(), null), false);
        }
    }

    private SegmentStore stripe(String prefix, Stripe stripe) {
        String url = stripe.url();
        boolean isRedis = url != null && url.strip().startsWith("redis");
        Set<String> given = settings.under(prefix).keySet();
        List<String> options = isRedis ? List.of("url", "hash") : List.of("url", "username", "password", "table");
        List<String> misplaced = given.stream()
                .filter(name -> !options.contains(name.substring(prefix.length())))
                .toList();
        if (!misplaced.isEmpty()) {
            throw new SetupException(
                    String.join(", ", misplaced) + " does not apply to this kind of stripe.",
                    "A database has url, username, password and table. Redis has hash, and a url that holds the login.");
        }
        unused.removeAll(given);
        if (url != null && isRedis) {
            return redis(prefix + "url", url, overriding(RedisSettings.HASH, prefix + "hash", stripe.hash()));
        }
        Settings own = overriding(CoreSettings.TABLE, prefix + "table", stripe.table());
        return given.equals(Set.of(prefix + "table"))
                ? defaultDatabase(own)
                : jdbc(
                        dataSources.location(settings).onUrl(prefix + "url", url, stripe.username(), stripe.password()),
                        own);
    }

    /** The general settings, with a stripe's own value for one of them. */
    private Settings overriding(Setting<String> general, String name, @Nullable String value) {
        return value == null
                ? settings.core()
                : settings.coreWith(general, general.renamed(name).parse(value));
    }

    private SegmentStore defaultDatabase(Settings own) {
        CounterLocation location = dataSources.location(settings);
        unused.removeIf(name -> name.startsWith(JDBC) || name.startsWith(CounterLocation.DATA_SOURCE));
        return dataSources
                .database(location)
                .map(database -> jdbc(database, own))
                .orElseGet(() -> new MissingStore(() -> location.unknown("the application has no DataSource"), true));
    }

    private SegmentStore jdbc(JdbcSegmentStore.Builder database, Settings own) {
        unused.removeIf(name -> name.startsWith(JDBC));
        return own.store(database);
    }

    private SegmentStore redis(String name, String url, Settings own) {
        if (!ClassUtils.isPresent(LETTUCE, getClass().getClassLoader())) {
            throw new SetupException(
                    name + " names Redis, but Lettuce is not on the class path.",
                    "Add the dependency dev.idgen:idgen-redis, which brings it.");
        }
        unused.remove(name);
        RedisSettings.ALL.forEach(setting -> unused.remove(setting.name()));
        try {
            return RedisSegmentStore.builder(url)
                    .hash(own.get(RedisSettings.HASH))
                    .commandTimeout(own.get(RedisSettings.COMMAND_TIMEOUT))
                    .assumeDurable(own.get(RedisSettings.ASSUME_DURABLE))
                    .build();
        } catch (IllegalArgumentException e) {
            throw new SetupException(name + " cannot be read.", String.valueOf(e.getMessage()), e);
        }
    }
}
