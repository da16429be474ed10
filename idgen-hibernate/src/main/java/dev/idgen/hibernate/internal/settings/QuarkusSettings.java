package dev.idgen.hibernate.internal.settings;

import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.hibernate.internal.Reflection;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code idgen.*} entries of Quarkus's configuration, which passes Hibernate only the settings that it knows itself.
 * MicroProfile Config is called by reflection, because its jar has no module name that idgen could require.
 */
final class QuarkusSettings {
    private static final Logger LOG = LoggerFactory.getLogger(QuarkusSettings.class);

    private static final String API = "org.eclipse.microprofile.config.";
    private static final Reflection CONFIG = new Reflection("idgen cannot read the configuration of this Quarkus.");

    private static final List<String> KNOWN = Stream.concat(
                    Stream.of(CoreSettings.ALL, HibernateSettings.ALL)
                            .flatMap(List::stream)
                            .map(Setting::name),
                    CounterLocation.SETTINGS.stream())
            .toList();

    /** How Quarkus lists an environment variable: in lower case, with a dot for each underscore. */
    private static final Pattern VARIABLE = Pattern.compile("[a-z0-9.]+");

    private static final Pattern KEY_VARIABLE =
            Pattern.compile("idgen\\.keys\\.(.+?)\\.(max\\.value|start\\.above|[a-z]+)");
    private static final Pattern SECTION = Pattern.compile("idgen\\.(keys|jdbc|datasource|hibernate)\\..*");

    private QuarkusSettings() {}

    /** Empty outside Quarkus. Profiles, expressions and the order of the sources are Quarkus's own. */
    static Map<String, String> read(Predicate<String> wanted) {
        if (!Reflection.isPresent("io.quarkus.runtime.Application")) {
            return Map.of();
        }
        Object config = Objects.requireNonNull(CONFIG.call(API + "ConfigProvider", "getConfig", null));
        Map<String, String> settings = new HashMap<>();
        for (Object each :
                (Iterable<?>) Objects.requireNonNull(CONFIG.call(API + "Config", "getPropertyNames", config))) {
            String listed = each.toString();
            if (!listed.toLowerCase(Locale.ROOT).startsWith("idgen.")) {
                continue;
            }
            Optional<String> name = isVariable(config, listed) ? settingOfVariable(listed) : Optional.of(listed);
            if (name.isEmpty() && wanted.test(listed)) {
                // Kubernetes sets IDGEN_SERVICE_HOST and others for a service that is called idgen.
                LOG.warn(
                        "The environment variable {} is no setting of idgen, and is ignored.",
                        listed.toUpperCase(Locale.ROOT).replace('.', '_'));
            }
            name.filter(wanted).ifPresent(setting -> settings.put(setting, valueOf(config, setting)));
        }
        // In Quarkus an empty value takes back what a lower source has set.
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    private static boolean isVariable(Object config, String listed) {
        return VARIABLE.matcher(listed).matches()
                && String.valueOf(describe(config, listed, "getSourceName")).contains("EnvConfigSource");
    }

    /** Puts back the dashes and a key's underscores. A misspelt name in a section stays, so that it is refused. */
    private static Optional<String> settingOfVariable(String listed) {
        Matcher ofKey = KEY_VARIABLE.matcher(listed);
        if (ofKey.matches()) {
            return Optional.of("idgen.keys." + ofKey.group(1).replace('.', '_') + "."
                    + ofKey.group(2).replace('.', '-'));
        }
        return KNOWN.stream()
                .filter(name -> name.replace('-', '.').equals(listed))
                .findFirst()
                .or(() -> Optional.of(listed).filter(SECTION.asMatchPredicate()));
    }

    /** An expression that cannot be expanded has no value. {@code Config.getValue} then throws, and says why. */
    private static String valueOf(Object config, String name) {
        Object value = describe(config, name, "getValue");
        return String.valueOf(
                value != null ? value : CONFIG.call(API + "Config", "getValue", config, name, String.class));
    }

    private static @Nullable Object describe(Object config, String name, String getter) {
        return CONFIG.call(API + "ConfigValue", getter, CONFIG.call(API + "Config", "getConfigValue", config, name));
    }
}
