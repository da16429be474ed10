package dev.idgen.internal.config;

import dev.idgen.IdAllocator;
import dev.idgen.KeyOptions;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A framework's {@code idgen.*} properties, checked, and the allocator and store that they describe. */
public final class Settings {
    private static final String PREFIX = "idgen.";
    private static final String KEY_PREFIX = "idgen.keys.";

    private final Map<String, Object> values = new HashMap<>();
    private final List<KeyOverride> overrides = new ArrayList<>();

    private record KeyOverride(String key, String option, Object value, UnaryOperator<KeyOptions> change) {
        String name() {
            return KEY_PREFIX + key + "." + option;
        }
    }

    private Settings() {}

    /**
     * Reads the entries whose names start with {@code idgen.}, and ignores the rest.
     *
     * @param own the adapter's further settings
     * @param readElsewhere names that the adapter reads itself, such as those whose values are objects
     * @throws IllegalArgumentException naming a bad value or an unknown setting
     */
    public static Settings parse(
            Map<?, ?> properties, Collection<? extends Setting<?>> own, Predicate<String> readElsewhere) {
        Map<String, Setting<?>> known = new HashMap<>();
        CoreSettings.ALL.forEach(setting -> known.put(setting.name(), setting));
        own.forEach(setting -> known.put(setting.name(), setting));
        Settings settings = new Settings();
        properties.forEach((rawName, value) -> {
            String name = String.valueOf(rawName).strip();
            if (value != null && name.toLowerCase(Locale.ROOT).startsWith(PREFIX) && !readElsewhere.test(name)) {
                settings.add(name, value, known);
            }
        });
        settings.overrides.forEach(override -> settings.requireRoom(override.key()));
        return settings;
    }

    private void requireRoom(String key) {
        OptionalLong own = maxValueOf(key);
        long largest = own.orElse(get(CoreSettings.MAX_VALUE));
        long start = startAboveOf(key);
        if (start >= largest) {
            String limit = own.isPresent() ? KEY_PREFIX + key + ".max-value" : CoreSettings.MAX_VALUE.name();
            throw new IllegalArgumentException(KEY_PREFIX + key + ".start-above is " + start + " and " + limit + " is "
                    + largest + ", which leaves the key no ids.");
        }
    }

    private void add(String name, Object value, Map<String, Setting<?>> known) {
        Setting<?> setting = known.get(name);
        if (setting != null) {
            setting.parse(value);
            values.put(name, value);
        } else if (name.startsWith(KEY_PREFIX) && name.lastIndexOf('.') > KEY_PREFIX.length()) {
            overrides.add(keyOverride(name, value));
        } else {
            throw unknown(name, known.keySet());
        }
    }

    private static KeyOverride keyOverride(String name, Object value) {
        int dot = name.lastIndexOf('.');
        String option = name.substring(dot + 1);
        UnaryOperator<KeyOptions> change = switch (option) {
            case "step" -> change(CoreSettings.STEP, name, value, KeyOptions::step);
            case "runway" -> change(CoreSettings.RUNWAY, name, value, KeyOptions::runway);
            case "timeout" -> change(CoreSettings.TIMEOUT, name, value, KeyOptions::timeout);
            case "max-value" -> change(CoreSettings.MAX_VALUE, name, value, KeyOptions::maxValue);
            case "start-above" -> change(CoreSettings.START_ABOVE, name, value, KeyOptions::startAbove);
            default ->
                throw new IllegalArgumentException("Unknown setting " + Keys.quote(name)
                        + ". A key has step, runway, timeout, max-value and start-above.");
        };
        return new KeyOverride(Keys.normalize(name.substring(KEY_PREFIX.length(), dot)), option, value, change);
    }

    private static <T> UnaryOperator<KeyOptions> change(
            Setting<T> setting, String name, Object value, BiFunction<KeyOptions, T, KeyOptions> setter) {
        T parsed = setting.renamed(name).parse(value);
        return options -> setter.apply(options, parsed);
    }

    private static IllegalArgumentException unknown(String name, Set<String> known) {
        return new IllegalArgumentException("Unknown setting " + Keys.quote(name) + ". idgen knows "
                + String.join(", ", new TreeSet<>(known)) + " and " + KEY_PREFIX + "<key>.*.");
    }

    public <T> T get(Setting<T> setting) {
        Object value = values.get(setting.name());
        return value == null ? setting.defaultValue() : setting.parse(value);
    }

    public boolean isSet(Setting<?> setting) {
        return values.containsKey(setting.name());
    }

    /** The key's {@code start-above}, or 0. */
    public long startAboveOf(String key) {
        return numberOf(key, "start-above", CoreSettings.START_ABOVE).orElse(0);
    }

    /** The key's own {@code max-value}, never the general one. */
    public OptionalLong maxValueOf(String key) {
        return numberOf(key, "max-value", CoreSettings.MAX_VALUE);
    }

    private OptionalLong numberOf(String key, String option, Setting<Long> setting) {
        String folded = key.toLowerCase(Locale.ROOT);
        return overrides.stream()
                .filter(override ->
                        override.key().equals(folded) && override.option().equals(option))
                .mapToLong(override -> setting.parse(override.value()))
                .reduce((earlier, later) -> later);
    }

    /** The names under {@code idgen.keys} whose key, in lower case, is not {@code known}. */
    public List<String> strayKeySettings(Predicate<String> known) {
        return overrides.stream()
                .filter(override -> !known.test(override.key()))
                .map(KeyOverride::name)
                .sorted()
                .toList();
    }

    /** The names given that shape an allocator or its store. They do nothing where a finished allocator is passed. */
    public Set<String> allocatorNames() {
        Set<String> names = new TreeSet<>();
        CoreSettings.ALL.stream().filter(this::isSet).forEach(setting -> names.add(setting.name()));
        overrides.forEach(override -> names.add(override.name()));
        return names;
    }

    /** Applies {@code idgen.jdbc.*}. */
    public JdbcSegmentStore store(JdbcSegmentStore.Builder builder) {
        if (isSet(CoreSettings.TABLE)) {
            builder.table(get(CoreSettings.TABLE));
        }
        return builder.layout(get(CoreSettings.LAYOUT))
                .createTable(get(CoreSettings.CREATE_TABLE))
                .createRows(get(CoreSettings.CREATE_ROWS))
                .statementTimeout(get(CoreSettings.STATEMENT_TIMEOUT))
                .build();
    }

    public IdAllocator allocator(SegmentStore store) {
        return allocatorBuilder(store).build();
    }

    public IdAllocator.Builder allocatorBuilder(SegmentStore store) {
        IdAllocator.Builder builder = IdAllocator.builder(store)
                .timeout(get(CoreSettings.TIMEOUT))
                .firstTimeout(get(CoreSettings.FIRST_TIMEOUT))
                .runway(get(CoreSettings.RUNWAY))
                .checkInterval(get(CoreSettings.CHECK_INTERVAL))
                .maxValue(get(CoreSettings.MAX_VALUE));
        if (isSet(CoreSettings.STEP)) {
            builder.step(get(CoreSettings.STEP));
        }
        overrides.forEach(override -> builder.key(override.key(), override.change()));
        return builder;
    }
}
