package dev.idgen.spring.internal.config;

import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.redis.internal.RedisSettings;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ReflectionUtils;

/** The application's {@link IdgenProperties}, checked, and as the text that core and the adapters read. */
public final class StarterSettings {

    public static final String FORMATS = "idgen.formats.";
    public static final String MYBATIS = "idgen.mybatis.";
    public static final String HIBERNATE = "idgen.hibernate.";
    public static final String STRIPES = "idgen.stripes";

    private static final List<Setting<?>> OF_ADAPTERS = Stream.concat(
                    HibernateSettings.ALL.stream(), RedisSettings.ALL.stream())
            .toList();

    private final IdgenProperties properties;
    private final Map<String, String> values = new TreeMap<>();
    private final Settings core;
    private final Set<String> ignoredVariables;

    private StarterSettings(ConfigurableEnvironment environment) {
        PropertyBinder binder = new PropertyBinder(environment);
        this.properties = binder.bind();
        this.ignoredVariables = binder.ignoredVariables();
        flatten(IdgenProperties.PREFIX, properties);
        this.core = parse(values).inApplication(environment.getProperty("spring.application.name", ""));
    }

    public static StarterSettings of(ConfigurableEnvironment environment) {
        return SetupException.checking(() -> new StarterSettings(environment));
    }

    private void flatten(String name, @Nullable Object value) {
        if (value instanceof Record section) {
            for (RecordComponent part : section.getClass().getRecordComponents()) {
                flatten(
                        name + "." + DataObjectPropertyName.toDashedForm(part.getName()),
                        ReflectionUtils.invokeMethod(part.getAccessor(), section));
            }
        } else if (value instanceof Map<?, ?> pairs && name.equals(MapEntries.TABLE_KEYS)) {
            // One value, since the order of the pairs counts.
            if (!pairs.isEmpty()) {
                values.put(name, join(pairs.entrySet().stream().map(pair -> pair.getKey() + "=" + pair.getValue())));
            }
        } else if (value instanceof Map<?, ?> entries) {
            entries.forEach((key, entry) -> flatten(name + "." + key, entry));
        } else if (value instanceof List<?> stripes && name.equals(STRIPES)) {
            for (int i = 0; i < stripes.size(); i++) {
                flatten(name + "[" + i + "]", stripes.get(i));
            }
        } else if (value != null) {
            values.put(name, value instanceof List<?> items ? join(items.stream()) : value.toString());
        }
    }

    private static String join(Stream<?> items) {
        return items.map(String::valueOf).collect(Collectors.joining(","));
    }

    /** The binder has refused unknown names, so those that core does not know are read elsewhere. */
    private static Settings parse(Map<String, String> values) {
        Set<String> known = Stream.concat(CoreSettings.ALL.stream(), OF_ADAPTERS.stream())
                .map(Setting::name)
                .collect(Collectors.toSet());
        return Settings.parse(values, OF_ADAPTERS, name -> !known.contains(name) && !name.startsWith("idgen.keys."));
    }

    public IdgenProperties properties() {
        return properties;
    }

    /** Whether any setting is given, other than those that only keep idgen away. */
    public boolean asksForIds() {
        return !Set.of("idgen.enabled", TableRules.EXCLUDE_TABLES.name()).containsAll(values.keySet());
    }

    Set<String> ignoredVariables() {
        return ignoredVariables;
    }

    public Settings core() {
        return core;
    }

    public Settings coreWith(Setting<?> setting, String value) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.put(setting.name(), value);
        return parse(changed);
    }

    /** The properties whose names start with one of {@code prefixes}, with their whole names. */
    public Map<String, String> under(String... prefixes) {
        Map<String, String> found = new TreeMap<>(values);
        found.keySet().removeIf(name -> Arrays.stream(prefixes).noneMatch(name::startsWith));
        return found;
    }

    /** Stops start-up unless {@code names} is empty. {@code reason} completes "... would have no effect beside". */
    public static void refuseIneffective(Set<String> names, String reason) {
        if (!names.isEmpty()) {
            throw new SetupException(
                    String.join(", ", names) + " would have no effect beside " + reason + ".",
                    "Remove one or the other.");
        }
    }
}
