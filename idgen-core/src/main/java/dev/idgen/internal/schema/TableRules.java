package dev.idgen.internal.schema;

import dev.idgen.IdFormat;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.KeyTables;
import dev.idgen.internal.table.TableBindings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which tables get ids from MyBatis and Spring Data JDBC, and from which counters. A {@code table} is always a name as
 * {@link SqlName#folded} gives it.
 *
 * <p>A table that is {@linkplain #names named} gets ids for every insert. Any other gets them only for an insert that
 * asks, and only if it passes the test of {@link UnnamedTable}. Once a table is listed, asking for a generated key no
 * longer counts.
 *
 * @param formats the first that matches a table counts
 * @param entityKeys the tables of entities whose ids come from idgen, with their keys
 */
public record TableRules(
        List<TablePattern> listed,
        List<TablePattern> excluded,
        List<TableRule<String>> keys,
        List<TableRule<IdFormat>> formats,
        Map<String, String> entityKeys) {
    private static final String NAMES =
            "table names with commas between them, where * stands for any text and ? for one character";

    public static final Setting<List<TablePattern>> TABLES = list("idgen.mybatis.tables", NAMES, TablePattern::of);
    public static final Setting<List<TablePattern>> EXCLUDE_TABLES =
            list("idgen.mybatis.exclude-tables", NAMES, TablePattern::of);
    public static final Setting<List<TableRule<String>>> TABLE_KEYS = list(
            "idgen.mybatis.table-keys",
            "pairs of table and key, such as orders_*=orders, bill=invoice",
            TableRule::ofKey);
    public static final List<Setting<?>> SETTINGS = List.of(TABLES, EXCLUDE_TABLES, TABLE_KEYS);

    /**
     * Reads the {@link #SETTINGS} and the tables' formats, and passes over all other properties.
     *
     * @throws IllegalArgumentException naming a bad value
     */
    public static TableRules parse(Map<?, ?> properties) {
        Settings settings = Settings.parse(
                properties,
                SETTINGS,
                name -> SETTINGS.stream().noneMatch(own -> own.name().equals(name)));
        return new TableRules(
                settings.get(TABLES),
                settings.get(EXCLUDE_TABLES),
                settings.get(TABLE_KEYS),
                TableFormats.parse(properties),
                Map.of());
    }

    /** Whether {@link #parse} reads a property of that name. */
    public static boolean reads(String name) {
        return name.startsWith(TableFormats.PREFIX)
                || SETTINGS.stream().anyMatch(own -> own.name().equals(name));
    }

    private static <T> Setting<List<T>> list(String name, String expected, Function<String, T> parser) {
        Function<String, List<T>> items = text -> Stream.of(text.split("[,;\\r\\n]"))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(parser)
                .toList();
        return new Setting<>(name, List.of(), expected, items, value -> true);
    }

    public TableRules withEntityKeys(Map<String, String> keysByTable) {
        Map<String, String> all = new HashMap<>(entityKeys);
        keysByTable.forEach((table, key) -> all.put(Keys.ofTable(table), Keys.check(key)));
        return new TableRules(listed, excluded, keys, formats, all);
    }

    public TableRules withEntityFormats(Map<String, IdFormat> formatsByTable) {
        List<TableRule<IdFormat>> all = new ArrayList<>(formats);
        formatsByTable.forEach((table, format) -> all.add(0, new TableRule<>(TablePattern.exactly(table), format)));
        return new TableRules(listed, excluded, keys, all, entityKeys);
    }

    /** Whether the list, a format or an entity names the table. */
    public boolean names(String table) {
        return (entityKeys.containsKey(table) || matches(listed, table) || formatOf(table) != null) && !excludes(table);
    }

    /** Whether idgen may look at the table at all. If so, and it is not named, {@link UnnamedTable} decides. */
    public boolean mayServe(String table, IdRequest request) {
        return switch (request) {
            case NONE -> names(table);
            case GENERATED_KEY -> listed.isEmpty() ? !excludes(table) : names(table);
            case ASSIGN_ID -> !excludes(table);
        };
    }

    public boolean excludes(String table) {
        return matches(excluded, table);
    }

    public @Nullable IdFormat formatOf(String table) {
        return TableRule.apply(formats, table).orElse(null);
    }

    public String keyOf(String table) {
        return entityKeys.getOrDefault(table, TableRule.apply(keys, table).orElse(table));
    }

    /** A table's key, in lower case, or else its format. A format's letter case shows in its values. */
    public String counterOf(String table) {
        IdFormat format = formatOf(table);
        return format == null ? keyOf(table).toLowerCase(Locale.ROOT) : format.toString();
    }

    /** For messages, such as {@code the key "orders"}. */
    public String describeCounterOf(String table) {
        IdFormat format = formatOf(table);
        return format == null ? describeKey(keyOf(table)) : describeFormat(format);
    }

    public static String describeKey(String key) {
        return "the key \"" + key + "\"";
    }

    public static String describeFormat(IdFormat format) {
        return "the format " + format;
    }

    /**
     * The ids of a table that is served. They start above the rows of all tables on its counter.
     *
     * @param database any value that tells tenants apart
     * @param column as it stands in SQL
     */
    public IdSource bind(TableBindings bindings, Object database, SqlName table, String column) {
        String name = table.folded();
        IdFormat format = formatOf(name);
        KeyColumn ids = new KeyColumn(table.toString(), column);
        return format == null
                ? bindings.ids(database, ids, keyOf(name), othersOnCounterOf(table))
                : bindings.numbers(database, ids, format, othersOnCounterOf(table));
    }

    /** False if each table has a counter of its own. */
    public boolean mayShareCounters() {
        return !keys.isEmpty() || !entityKeys.isEmpty() || !formats.isEmpty();
    }

    private KeyTables othersOnCounterOf(SqlName table) {
        if (!mayShareCounters()) {
            return KeyTables.NONE;
        }
        String counter = counterOf(table.folded());
        Predicate<String> shares =
                other -> !other.equals(table.folded()) && !excludes(other) && counter.equals(counterOf(other));
        return connection -> new Catalog(connection).idColumnsBeside(table, shares);
    }

    private static boolean matches(List<TablePattern> patterns, String table) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(table));
    }
}
