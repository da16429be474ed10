package dev.idgen.spring.internal.table;

import dev.idgen.internal.config.Keys;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.spring.internal.config.IdgenProperties;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code idgen.mybatis.*} says about tables, without the entities. All names are in lower case.
 *
 * @param listed the names and patterns in {@code tables}, without their schemas
 * @param sharedKeys the keys that {@code table-keys} gives
 * @param schemas those that either setting names
 */
public record NamedTables(MyBatisSettings rules, Set<String> listed, Set<String> sharedKeys, Set<String> schemas) {

    public static NamedTables of(StarterSettings settings) {
        MyBatisSettings rules =
                SetupException.checking(() -> MyBatisSettings.parse(settings.under(StarterSettings.MYBATIS)));
        IdgenProperties.Mybatis written = settings.properties().mybatis();
        List<String> tables = Stream.ofNullable(written.tables())
                .flatMap(List::stream)
                .flatMap(names -> Stream.of(names.split("[,;\\r\\n]", -1)))
                .filter(table -> !table.isBlank())
                .toList();
        return new NamedTables(
                rules,
                tables.stream().map(Keys::ofTable).collect(Collectors.toSet()),
                written.tableKeys().values().stream().map(Keys::normalize).collect(Collectors.toSet()),
                Stream.concat(tables.stream(), written.tableKeys().keySet().stream())
                        .flatMap(NamedTables::schemaOf)
                        .collect(Collectors.toSet()));
    }

    private static Stream<String> schemaOf(String table) {
        String name = table.strip();
        String last = "(?:\"[^\"]+\"|`[^`]+`|\\[[^]]+]|[^.\"`\\]]+)";
        String qualifier = name.replaceFirst("\\." + last + "$", "");
        return qualifier.equals(name) || qualifier.isBlank() ? Stream.empty() : Stream.of(Keys.ofTable(qualifier));
    }

    /** Whether the settings put this table on the key: it is listed under that name, or {@code table-keys} maps it. */
    boolean assigns(String table, String key) {
        return mayUse(table, key) && (rules.lists(table) || isMapped(table));
    }

    /** Whether the key is the one that the table has if its ids come from idgen at all. */
    boolean mayUse(String table, String key) {
        return takesPlainIds(table) && rules.keyOf(table).equalsIgnoreCase(key);
    }

    /** Whether {@code table-keys} gives the table a key other than its name. */
    boolean isMapped(String table) {
        return takesPlainIds(table) && !rules.keyOf(table).equalsIgnoreCase(table);
    }

    /** Whether the settings say that the key has a table. A pattern does not say so. */
    boolean promisesTable(String key) {
        return sharedKeys.contains(key) || (listed.contains(key) && mayUse(key, key));
    }

    private boolean takesPlainIds(String table) {
        return !rules.excludes(table) && rules.formatOf(table) == null;
    }
}
