package dev.idgen.internal.schema;

import dev.idgen.IdFormat;
import dev.idgen.internal.config.FormatSettings;
import dev.idgen.internal.config.Keys;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads the settings of tables whose ids are business numbers. */
final class TableFormats {

    static final String PREFIX = "idgen.mybatis.formats.";

    private static final Set<String> OPTIONS = Set.of("format", "zone", "step");

    /** A plain name comes before any pattern, and a longer pattern before a shorter. */
    private static final Comparator<String> PRECEDENCE = Comparator.comparing(
                    (String table) -> table.contains("*") || table.contains("?"))
            .thenComparing(table -> -table.length())
            .thenComparing(Comparator.naturalOrder());

    private TableFormats() {}

    /** The rules, in the order of their precedence. */
    static List<TableRule<IdFormat>> parse(Map<?, ?> properties) {
        Map<String, Map<String, String>> optionsByTable = new TreeMap<>(PRECEDENCE);
        properties.forEach((rawName, value) -> {
            String name = rawName.toString().strip();
            if (!name.startsWith(PREFIX)) {
                return;
            }
            int dot = name.lastIndexOf('.');
            if (dot <= PREFIX.length() || !OPTIONS.contains(name.substring(dot + 1))) {
                throw new IllegalArgumentException("Unknown setting " + Keys.quote(name) + ". Under " + PREFIX
                        + "<table> there are format, zone and step.");
            }
            optionsByTable
                    .computeIfAbsent(name.substring(PREFIX.length(), dot), table -> new HashMap<>())
                    .put(name, value.toString().strip());
        });
        return optionsByTable.entrySet().stream().map(TableFormats::of).toList();
    }

    private static TableRule<IdFormat> of(Map.Entry<String, Map<String, String>> options) {
        String table = options.getKey();
        IdFormat format = FormatSettings.parse(PREFIX + table + ".", options.getValue());
        try {
            return new TableRule<>(TablePattern.of(table), format);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Keys.quote(PREFIX + table) + " does not end in a table's name.", e);
        }
    }
}
