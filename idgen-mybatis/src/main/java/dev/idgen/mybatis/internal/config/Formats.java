package dev.idgen.mybatis.internal.config;

import dev.idgen.IdFormat;
import dev.idgen.internal.config.FormatSettings;
import dev.idgen.internal.config.Keys;
import dev.idgen.mybatis.internal.config.MyBatisSettings.Glob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tables whose ids are business numbers. The first entry that matches a table counts. */
record Formats(List<Entry> entries) {
    static final String PREFIX = "idgen.mybatis.formats.";
    private static final Set<String> OPTIONS = Set.of("format", "zone", "step");

    /** A plain name comes before any pattern, and a longer pattern before a shorter. */
    private static final Comparator<String> PRECEDENCE = Comparator.comparing(
                    (String table) -> table.contains("*") || table.contains("?"))
            .thenComparing(table -> -table.length())
            .thenComparing(Comparator.naturalOrder());

    record Entry(Glob tables, IdFormat format) {}

    static Formats parse(Map<?, ?> properties) {
        Map<String, Map<String, String>> optionsByTable = new TreeMap<>(PRECEDENCE);
        properties.forEach((rawName, value) -> {
            String name = rawName.toString().strip();
            if (!name.startsWith(PREFIX)) {
                return;
            }
            int dot = name.lastIndexOf('.');
            String option = name.substring(dot + 1);
            if (dot <= PREFIX.length() || !OPTIONS.contains(option)) {
                throw new IllegalArgumentException("Unknown setting " + Keys.quote(name) + ". Under " + PREFIX
                        + "<table> there are format, zone and step.");
            }
            optionsByTable
                    .computeIfAbsent(name.substring(PREFIX.length(), dot), table -> new HashMap<>())
                    .put(name, value.toString().strip());
        });
        return new Formats(optionsByTable.entrySet().stream()
                .map(table -> entry(table.getKey(), table.getValue()))
                .toList());
    }

    private static Entry entry(String table, Map<String, String> options) {
        String name = PREFIX + table;
        IdFormat format = FormatSettings.parse(name + ".", options);
        try {
            return new Entry(Glob.of(table), format);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Keys.quote(name) + " does not end in a table's name.", e);
        }
    }

    static Formats of(Map<String, IdFormat> formatsByTable) {
        return new Formats(formatsByTable.entrySet().stream()
                .map(table -> new Entry(Glob.exactly(table.getKey()), table.getValue()))
                .toList());
    }

    Formats before(Formats others) {
        List<Entry> all = new ArrayList<>(entries);
        all.addAll(others.entries);
        return new Formats(all);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    @Nullable
    IdFormat find(String table) {
        for (Entry entry : entries) {
            if (entry.tables.matches(table)) {
                return entry.format;
            }
        }
        return null;
    }
}
