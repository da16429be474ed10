package dev.idgen.internal.config;

import static dev.idgen.internal.config.CoreSettings.MAX_VALUE;
import static dev.idgen.internal.config.CoreSettings.RUNWAY;
import static dev.idgen.internal.config.CoreSettings.START_ABOVE;
import static dev.idgen.internal.config.CoreSettings.STEP;
import static dev.idgen.internal.config.CoreSettings.TIMEOUT;

import dev.idgen.IdAllocator;
import dev.idgen.KeyOptions;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A framework's {@code idgen.*} properties, checked, and the allocator and store that they describe. */
public final class Settings {
    private static final String PREFIX = "idgen.";
    private static final String KEY_PREFIX = "idgen.keys.";

    /** Each may also be set for one key, as {@code idgen.keys.orders.step}. */
    private static final List<Setting<?>> KEY_OPTIONS = List.of(STEP, RUNWAY, TIMEOUT, MAX_VALUE, START_ABOVE);

    /** By name, with any key in the form in which it is stored. */
    private final Map<String, Object> values = new TreeMap<>();

    private String defaultApplication = CoreSettings.APPLICATION.defaultValue();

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
        settings.keys().forEach(settings::requireRoom);
        return settings;
    }

    private void add(String name, Object value, Map<String, Setting<?>> known) {
        Setting<?> setting =
                keyIn(name).<Setting<?>>map(key -> keyOption(key, name)).orElse(known.get(name));
        if (setting == null) {
            throw new IllegalArgumentException("Unknown setting " + Keys.quote(name) + ". idgen knows "
                    + String.join(", ", new TreeSet<>(known.keySet())) + " and " + KEY_PREFIX + "<key>.*.");
        }
        setting.renamed(name).parse(value);
        values.put(setting.name(), value);
    }

    private static Optional<String> keyIn(String name) {
        int dot = name.lastIndexOf('.');
        return name.startsWith(KEY_PREFIX) && dot > KEY_PREFIX.length()
                ? Optional.of(Keys.normalize(name.substring(KEY_PREFIX.length(), dot)))
                : Optional.empty();
    }

    private static Setting<?> keyOption(String key, String name) {
        for (Setting<?> option : KEY_OPTIONS) {
            if (lastPart(option.name()).equals(lastPart(name))) {
                return ofKey(key, option);
            }
        }
        throw new IllegalArgumentException("Unknown setting " + Keys.quote(name)
                + ". A key has step, runway, timeout, max-value and start-above.");
    }

    private static <T> Setting<T> ofKey(String key, Setting<T> option) {
        return option.renamed(KEY_PREFIX + key.toLowerCase(Locale.ROOT) + "." + lastPart(option.name()));
    }

    private static String lastPart(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private Stream<String> keys() {
        return values.keySet().stream().flatMap(name -> keyIn(name).stream()).distinct();
    }

    private void requireRoom(String key) {
        Setting<Long> start = ofKey(key, START_ABOVE);
        Setting<Long> limit = maxValueOf(key).isPresent() ? ofKey(key, MAX_VALUE) : MAX_VALUE;
        if (get(start) >= get(limit)) {
            throw new IllegalArgumentException(start.name() + " is " + get(start) + " and " + limit.name() + " is "
                    + get(limit) + ", which leaves the key no ids.");
        }
    }

    private <T> Optional<T> given(Setting<T> setting) {
        return Optional.ofNullable(values.get(setting.name())).map(setting::parse);
    }

    public <T> T get(Setting<T> setting) {
        return given(setting).orElse(setting.defaultValue());
    }

    /** These settings, with the framework's own name for the application in case {@code idgen.application} has none. */
    public Settings inApplication(String name) {
        Settings named = new Settings();
        named.values.putAll(values);
        named.defaultApplication = name;
        return named;
    }

    public boolean isSet(Setting<?> setting) {
        return values.containsKey(setting.name());
    }

    /** The key's {@code start-above}, or 0. */
    public long startAboveOf(String key) {
        return get(ofKey(key, START_ABOVE));
    }

    /** The key's own {@code max-value}, never the general one. */
    public Optional<Long> maxValueOf(String key) {
        return given(ofKey(key, MAX_VALUE));
    }

    /** The names under {@code idgen.keys} whose key, in lower case, is not {@code known}. */
    List<String> strayKeySettings(Predicate<String> known) {
        return values.keySet().stream()
                .filter(name -> keyIn(name).filter(known.negate()).isPresent())
                .toList();
    }

    /** The names given that shape an allocator or its store. They do nothing where a finished allocator is passed. */
    public Set<String> allocatorNames() {
        Set<String> names = new TreeSet<>(strayKeySettings(key -> false));
        CoreSettings.ALL.stream().filter(this::isSet).forEach(setting -> names.add(setting.name()));
        return names;
    }

    /** Applies {@code idgen.jdbc.*}. */
    public JdbcSegmentStore store(JdbcSegmentStore.Builder builder) {
        given(CoreSettings.TABLE).ifPresent(builder::table);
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
                .timeout(get(TIMEOUT))
                .firstTimeout(get(CoreSettings.FIRST_TIMEOUT))
                .runway(get(RUNWAY))
                .checkInterval(get(CoreSettings.CHECK_INTERVAL))
                .application(given(CoreSettings.APPLICATION).orElse(defaultApplication))
                .maxValue(get(MAX_VALUE));
        given(STEP).ifPresent(builder::step);
        keys().forEach(key -> builder.key(key, general -> optionsOf(key, general)));
        return builder;
    }

    private KeyOptions optionsOf(String key, KeyOptions general) {
        KeyOptions options = given(ofKey(key, STEP)).map(general::step).orElse(general);
        options = given(ofKey(key, RUNWAY)).map(options::runway).orElse(options);
        options = given(ofKey(key, TIMEOUT)).map(options::timeout).orElse(options);
        options = given(ofKey(key, MAX_VALUE)).map(options::maxValue).orElse(options);
        return given(ofKey(key, START_ABOVE)).map(options::startAbove).orElse(options);
    }
}
