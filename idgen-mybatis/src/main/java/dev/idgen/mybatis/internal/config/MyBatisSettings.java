package dev.idgen.mybatis.internal.config;

import dev.idgen.IdFormat;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code idgen.mybatis.*} settings. Tables are named as keys are: unquoted, without schema, in lower case.
 *
 * @param added further listed tables, with their keys
 * @param addedFormats further tables with business numbers
 */
public record MyBatisSettings(
        Settings settings,
        CounterLocation counters,
        List<Glob> listed,
        List<Glob> excluded,
        List<Mapping> keys,
        boolean allowUpserts,
        Formats formats,
        Map<String, String> added,
        Formats addedFormats) {
    private static final String NAMES =
            "table names with commas between them, where * stands for any text and ? for one character";
    public static final Setting<List<Glob>> TABLES = list("idgen.mybatis.tables", NAMES, Glob::of);
    public static final Setting<List<Glob>> EXCLUDE_TABLES = list("idgen.mybatis.exclude-tables", NAMES, Glob::of);
    public static final Setting<List<Mapping>> TABLE_KEYS = list(
            "idgen.mybatis.table-keys", "pairs of table and key, such as orders_*=orders, bill=invoice", Mapping::of);
    public static final Setting<Boolean> ALLOW_UPSERTS = Setting.flag("idgen.mybatis.allow-upserts", false);

    record Glob(Pattern pattern) {
        private static final Pattern NAME =
                Pattern.compile("(?:[\\p{L}\\p{N}_$*?.-]++|\"[^\"]++\"|`[^`]++`|\\[[^]]++])++");

        static Glob of(String name) {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(name);
            }
            return new Glob(Pattern.compile(
                    Pattern.quote(Keys.ofTable(name)).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q")));
        }

        static Glob exactly(String name) {
            return new Glob(Pattern.compile(Keys.ofTable(name), Pattern.LITERAL));
        }

        boolean matches(String table) {
            return pattern.matcher(table).matches();
        }
    }

    record Mapping(Glob tables, String key) {
        static Mapping of(String pair) {
            String[] sides = pair.split("=", -1);
            if (sides.length != 2) {
                throw new IllegalArgumentException(pair);
            }
            return new Mapping(Glob.of(sides[0].strip()), Keys.check(sides[1]));
        }
    }

    public static MyBatisSettings parse(Map<?, ?> properties) {
        for (Object name : properties.keySet()) {
            if (!name.toString().strip().toLowerCase(Locale.ROOT).startsWith("idgen.")) {
                throw new IllegalArgumentException("Unknown property " + Keys.quote(name.toString())
                        + " of SegmentIdInterceptor. Its settings begin with \"idgen.\", such as " + TABLES.name()
                        + ".");
            }
        }
        Settings settings = Settings.parse(
                properties,
                List.of(TABLES, EXCLUDE_TABLES, TABLE_KEYS, ALLOW_UPSERTS),
                name -> name.startsWith(Formats.PREFIX) || CounterLocation.SETTINGS.contains(name));
        return new MyBatisSettings(
                settings,
                CounterLocation.from(properties, "create the plugin with new SegmentIdInterceptor(allocator)"),
                settings.get(TABLES),
                settings.get(EXCLUDE_TABLES),
                settings.get(TABLE_KEYS),
                settings.get(ALLOW_UPSERTS),
                Formats.parse(properties),
                Map.of(),
                new Formats(List.of()));
    }

    private static <T> Setting<List<T>> list(String name, String expected, Function<String, T> parser) {
        Function<String, List<T>> items = text -> Pattern.compile("[,;\\r\\n]")
                .splitAsStream(text)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(parser)
                .toList();
        return new Setting<>(name, List.of(), expected, items, value -> true);
    }

    public MyBatisSettings adding(Map<String, String> keysByTable) {
        Map<String, String> all = new HashMap<>(added);
        keysByTable.forEach((table, key) -> all.put(Keys.ofTable(table), Keys.check(key)));
        return new MyBatisSettings(
                settings, counters, listed, excluded, keys, allowUpserts, formats, all, addedFormats);
    }

    public MyBatisSettings addingFormats(Map<String, IdFormat> formatsByTable) {
        return adding(Formats.of(formatsByTable));
    }

    /** These settings, with the tables that were added to {@code earlier} from code. */
    public MyBatisSettings keeping(MyBatisSettings earlier) {
        return adding(earlier.added).adding(earlier.addedFormats);
    }

    private MyBatisSettings adding(Formats more) {
        return new MyBatisSettings(
                settings, counters, listed, excluded, keys, allowUpserts, formats, added, more.before(addedFormats));
    }

    public boolean formatsAny() {
        return !formats.isEmpty() || !addedFormats.isEmpty();
    }

    public @Nullable IdFormat formatOf(String table) {
        IdFormat fromCode = addedFormats.find(table);
        return fromCode == null ? formats.find(table) : fromCode;
    }

    public boolean lists(String table) {
        return (added.containsKey(table) || matches(listed, table) || formatOf(table) != null) && !excludes(table);
    }

    public boolean excludes(String table) {
        return matches(excluded, table);
    }

    public String keyOf(String table) {
        String mapped = keys.stream()
                .filter(mapping -> mapping.tables.matches(table))
                .map(Mapping::key)
                .findFirst()
                .orElse(table);
        return added.getOrDefault(table, mapped);
    }

    /** A table's key, in lower case, or else its format. A format's letter case shows in its values. */
    public String counterOf(String table) {
        IdFormat format = formatOf(table);
        return format == null ? keyOf(table).toLowerCase(Locale.ROOT) : format.toString();
    }

    /** False if each table has a counter of its own. */
    public boolean mayShareCounters() {
        return !keys.isEmpty() || !added.isEmpty() || formatsAny();
    }

    private static boolean matches(List<Glob> globs, String table) {
        return !globs.isEmpty() && globs.stream().anyMatch(glob -> glob.matches(table));
    }
}
