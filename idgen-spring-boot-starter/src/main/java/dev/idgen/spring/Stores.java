package dev.idgen.spring;

import dev.idgen.SegmentStore;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.redis.internal.RedisSettings;
import dev.idgen.stripe.StripedSegmentStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.util.ClassUtils;

/** Builds the store that the properties describe. No message shows a URL, since it may hold a password. */
final class Stores {
    static final String LETTUCE = "io.lettuce.core.RedisClient";

    private static final String JDBC = "idgen.jdbc.";

    private final IdgenProperties properties;
    private final DataSources dataSources;
    private final Set<String> unused;

    Stores(IdgenProperties properties, DataSources dataSources) {
        this.properties = properties;
        this.dataSources = dataSources;
        this.unused = new TreeSet<>(namesIn(properties));
    }

    /** The names given that say where the counters are. */
    static Set<String> namesIn(IdgenProperties properties) {
        return properties
                .under(JDBC, StarterSettings.DATA_SOURCE, StarterSettings.REDIS, StarterSettings.STRIPES)
                .keySet();
    }

    SegmentStore create() {
        SegmentStore store = SetupMistake.checking(this::describedStore);
        if (!unused.isEmpty()) {
            store.close();
            throw new SetupMistake(
                    String.join(", ", unused) + " would have no effect: the counters are in " + store + ".",
                    "Remove them. Only " + StarterSettings.REDIS_URL.name()
                            + " or a stripe's url moves counters to Redis.");
        }
        return store;
    }

    private SegmentStore describedStore() {
        if (!properties.under(StarterSettings.STRIPES).isEmpty()) {
            List<SegmentStore> stripes = new ArrayList<>();
            while (unused.stream().anyMatch(name -> name.startsWith(StarterSettings.STRIPES))) {
                stripes.add(stripe(StarterSettings.STRIPES + "[" + stripes.size() + "]."));
            }
            return StripedSegmentStore.of(stripes);
        }
        Optional<String> redis = take(StarterSettings.REDIS_URL.name());
        return redis.isPresent()
                ? redis(StarterSettings.REDIS_URL.name(), redis.get(), properties.settings())
                : jdbc(defaultDatabase(), properties.settings());
    }

    private SegmentStore stripe(String prefix) {
        Map<String, String> given = properties.under(prefix);
        if (given.isEmpty()) {
            throw new SetupMistake(
                    "The list of stripes has no " + prefix + "*.",
                    "Number them from 0 without a gap, and give the whole list in one file or in variables alone.");
        }
        String url = given.getOrDefault(prefix + "url", "").strip();
        SegmentStore store;
        if (url.startsWith("redis")) {
            store = redis(
                    prefix + "url",
                    take(prefix + "url").orElseThrow(),
                    overriding(RedisSettings.HASH, prefix + "hash"));
        } else {
            Settings settings = overriding(CoreSettings.TABLE, prefix + "table");
            store = jdbc(
                    given.keySet().equals(Set.of(prefix + "table")) ? defaultDatabase() : database(prefix), settings);
        }
        List<String> foreign =
                unused.stream().filter(name -> name.startsWith(prefix)).toList();
        if (!foreign.isEmpty()) {
            store.close();
            throw new SetupMistake(
                    String.join(", ", foreign) + " does not apply to this kind of stripe.",
                    "A database has url, username, password and table. Redis has hash, and a url that holds the login.");
        }
        return store;
    }

    /** The general settings, with a stripe's own value for one of them. */
    private Settings overriding(Setting<String> general, String name) {
        return take(name)
                .map(value ->
                        properties.settingsWith(general, general.renamed(name).parse(value)))
                .orElse(properties.settings());
    }

    private SegmentStore jdbc(JdbcSegmentStore.Builder database, Settings settings) {
        unused.removeIf(name -> name.startsWith(JDBC));
        return settings.store(database);
    }

    private JdbcSegmentStore.Builder defaultDatabase() {
        Set<String> names = properties.under(StarterSettings.DATA_SOURCE).keySet();
        if (names.isEmpty()) {
            return JdbcSegmentStore.builder(dataSources.choose());
        }
        if (dataSources.isOneMarked()) {
            IdgenProperties.refuseIdle(names, "a bean with @IdgenDataSource");
        }
        return database(StarterSettings.DATA_SOURCE);
    }

    private JdbcSegmentStore.Builder database(String prefix) {
        String url = take(prefix + "url").orElse("").strip();
        if (!url.startsWith("jdbc:")) {
            throw new SetupMistake(
                    prefix + "url is missing or does not start with jdbc:.",
                    "Set it to the URL of the counters' database, or remove "
                            + String.join(", ", properties.under(prefix).keySet()) + ".");
        }
        Properties login = new Properties();
        take(prefix + "username").ifPresent(user -> login.put("user", user.strip()));
        take(prefix + "password").ifPresent(password -> login.put("password", password));
        return JdbcSegmentStore.builder(url, login);
    }

    private SegmentStore redis(String name, String url, Settings settings) {
        if (!ClassUtils.isPresent(LETTUCE, getClass().getClassLoader())) {
            throw new SetupMistake(
                    name + " names Redis, but Lettuce is not on the class path.",
                    "Add the dependency io.lettuce:lettuce-core.");
        }
        RedisSettings.ALL.forEach(setting -> unused.remove(setting.name()));
        try {
            return RedisSegmentStore.builder(url)
                    .hash(settings.get(RedisSettings.HASH))
                    .commandTimeout(settings.get(RedisSettings.COMMAND_TIMEOUT))
                    .assumeDurable(settings.get(RedisSettings.ASSUME_DURABLE))
                    .build();
        } catch (IllegalArgumentException e) {
            throw new SetupMistake(name + " cannot be read.", String.valueOf(e.getMessage()), e);
        }
    }

    private Optional<String> take(String name) {
        unused.remove(name);
        return Optional.ofNullable(properties.under(name).get(name));
    }
}
