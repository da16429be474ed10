package dev.idgen.spring;

import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** Builds the store that the properties describe. */
final class Stores {
    private final IdgenProperties properties;
    private final DataSources dataSources;

    Stores(IdgenProperties properties, DataSources dataSources) {
        this.properties = properties;
        this.dataSources = dataSources;
    }

    /** The names given that say where the counters are. */
    static Set<String> namesIn(IdgenProperties properties) {
        return properties.under("idgen.jdbc.", StarterSettings.DATA_SOURCE).keySet();
    }

    SegmentStore create() {
        Map<String, String> database = properties.under(StarterSettings.DATA_SOURCE);
        if (dataSources.isOneMarked()) {
            IdgenProperties.refuseIdle(database.keySet(), "a bean with @IdgenDataSource");
        }
        return properties.settings().store(database(StarterSettings.DATA_SOURCE, database));
    }

    private JdbcSegmentStore.Builder database(String prefix, Map<String, String> values) {
        if (values.isEmpty()) {
            return JdbcSegmentStore.builder(dataSources.choose());
        }
        String url = values.getOrDefault(prefix + "url", "").strip();
        if (!url.startsWith("jdbc:")) {
            // The value stays out of the message, since a URL may hold a password.
            throw new SetupMistake(
                    prefix + "url is missing or does not start with jdbc:.",
                    "Set it to the JDBC URL of the counters' database, or remove " + String.join(", ", values.keySet())
                            + ".");
        }
        Properties login = new Properties();
        Optional.ofNullable(values.get(prefix + "username")).ifPresent(user -> login.put("user", user.strip()));
        Optional.ofNullable(values.get(prefix + "password")).ifPresent(password -> login.put("password", password));
        return JdbcSegmentStore.builder(url, login);
    }
}
