package dev.idgen.spring.internal.config;

import dev.idgen.internal.config.Keys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/**
 * Puts the names that users choose for map entries in brackets, so that Boot binds them as they were written. Without
 * brackets Boot drops the star of {@code orders_*}, takes {@code order_items} and {@code orderitems} for the same key,
 * and splits {@code IDGEN_KEYS_ORDER_ITEMS_STEP} into one name too many.
 */
final class MapEntries {

    static final String TABLE_KEYS = "idgen.mybatis.table-keys";

    private static final List<ConfigurationPropertyName> MAPS = Stream.of(
                    "idgen.keys", "idgen.formats", "idgen.mybatis.formats", TABLE_KEYS)
            .map(ConfigurationPropertyName::of)
            .toList();

    private static final String ENTRY = "(?:\\.?\\[(?<bracketed>.+)]|\\.(?<plain>.+))";
    private static final Pattern OPTION = Pattern.compile("(?i)idgen\\.(?<map>keys|formats|mybatis\\.formats)" + ENTRY
            + "\\.(?<option>step|runway|timeout|max[-_.]?value|start[-_.]?above|format|zone)");
    private static final Pattern FORMAT_WITHOUT_OPTION =
            Pattern.compile("(?i)idgen\\.(mybatis\\.)?formats(\\.?\\[[^]]+]|\\.[^.\\[]+)");
    private static final String TABLE_KEYS_NAME = "(?i)idgen\\.mybatis\\.table[-_.]?keys";
    private static final Pattern TABLE_KEY = Pattern.compile(TABLE_KEYS_NAME + ENTRY);
    private static final Pattern TABLE_KEY_PAIRS = Pattern.compile(TABLE_KEYS_NAME + "(?:\\[\\d+]|\\.\\d+\\.?)?");
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[_.]");

    private MapEntries() {}

    static boolean isInMap(ConfigurationPropertyName name) {
        return MAPS.stream().anyMatch(map -> map.equals(name) || map.isAncestorOf(name));
    }

    /**
     * The entries that one property gives, under bracketed names. Empty if it gives none.
     *
     * @param variable whether {@code written} is the name of an environment variable
     * @param placeholders resolves those in a value
     */
    static Optional<Map<String, String>> of(
            String written, String value, boolean variable, UnaryOperator<String> placeholders) {
        String name = variable ? written.toLowerCase(Locale.ROOT).replace('_', '.') : written;
        if (TABLE_KEY_PAIRS.matcher(name).matches()) {
            return Optional.of(pairs(placeholders.apply(value)));
        }
        Matcher tableKey = TABLE_KEY.matcher(name);
        if (tableKey.matches()) {
            return Optional.of(Map.of(tableKeyName(entry(tableKey, variable)), value));
        }
        if (FORMAT_WITHOUT_OPTION.matcher(name).matches()) {
            throw new SetupException(
                    Keys.quote(written) + " is a heading, which takes no value.",
                    "Write the format as " + written + (variable ? "_FORMAT." : ".format."));
        }
        Matcher option = OPTION.matcher(name);
        if (!option.matches()) {
            return Optional.empty();
        }
        String map = option.group("map").toLowerCase(Locale.ROOT);
        String entry = entry(option, variable);
        // A format's name is that of a bean, which may be written in camel case or with dashes.
        String key =
                Keys.normalize(map.equals("formats") ? WORD_BREAK.matcher(entry).replaceAll("-") : entry);
        return Optional.of(Map.of(
                "idgen." + map + "[" + key + "]." + option.group("option").replace(".", ""), value));
    }

    private static String entry(Matcher name, boolean variable) {
        String entry = Objects.requireNonNullElse(name.group("bracketed"), name.group("plain"));
        return variable ? entry.replace('.', '_') : entry;
    }

    /** The form that the setting has outside Spring: {@code orders_*=orders, bill=invoice}. */
    private static Map<String, String> pairs(String text) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String pair : text.split("[,;\\r\\n]", -1)) {
            String[] sides = pair.split("=", -1);
            if (sides.length == 2 && !sides[0].isBlank()) {
                entries.putIfAbsent(tableKeyName(sides[0]), sides[1].strip());
            } else if (!pair.isBlank()) {
                throw new IllegalArgumentException(TABLE_KEYS + " is " + Keys.quote(text)
                        + ". It must be pairs of table and key, such as orders_*=orders, bill=invoice.");
            }
        }
        return entries;
    }

    private static String tableKeyName(String table) {
        return TABLE_KEYS + "[" + table.strip().toLowerCase(Locale.ROOT) + "]";
    }
}
