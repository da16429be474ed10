package dev.idgen.mybatis.internal.parameter;

import dev.idgen.internal.config.Keys;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.sql.LastKey;
import dev.idgen.mybatis.internal.sql.Syntax;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ResultMap;
import org.apache.ibatis.reflection.MetaObject;
import org.jspecify.annotations.Nullable;

/**
 * A statement's {@code selectKey}.
 *
 * @param query its statement
 * @param before whether it runs before the INSERT
 * @param sql without comments; empty if it cannot be rendered without a parameter
 */
public record SelectKey(MappedStatement query, List<KeyProperty> properties, boolean before, String sql) {
    private static final String ARGUMENTS = "\\s*\\((?:[^()]|\\([^()]*\\))*\\)";
    private static final String LAST_KEY =
            "@@identity|[\\w.\"]+\\.currval|(?:previous|current)\\s+value\\s+for\\s+[\\w.\"`]+"
                    + "|(?:last_insert_id|last_insert_rowid|scope_identity|identity_val_local|identity)\\s*\\(\\s*\\)"
                    + "|(?:ident_current|currval|lastval)" + ARGUMENTS;
    private static final String NEXT_KEY =
            "[\\w.\"]+\\.nextval|nextval" + ARGUMENTS + "|next\\s+value\\s+for\\s+[\\w.\"`]+";
    private static final String ALIAS = "(?:\\s+(?:as\\s+)?[\\w\"'`]+)?";

    private static final Pattern SELECTS_LAST_KEY = selecting(LAST_KEY);
    private static final Pattern SELECTS_NEXT_KEY = selecting(NEXT_KEY);
    private static final Pattern SELECTS_HIGHEST = Pattern.compile(
            "(?i)select\\s+max\\s*\\(\\s*(?<column>[^\\s()]+)\\s*\\)" + ALIAS + "\\s+from\\s+(?<table>\\S+)");
    private static final Pattern SELECTS_LAST_ROWS_KEY = Pattern.compile("(?i)select\\s+(?<column>[^\\s,()]+)" + ALIAS
            + "\\s+from\\s+(?<table>\\S+)\\s+where\\s+\\k<column>\\s*=\\s*(?:" + LAST_KEY + ")");

    /** A query whose only result is that value, perhaps cast or named, from no table or from any. */
    private static Pattern selecting(String value) {
        return Pattern.compile("(?i)(?:select|values|call)\\s*(?:distinct\\s+)?(?:cast\\s*)?\\(?\\s*(?:" + value + ")"
                + "(?:\\s+as\\s+[\\w ]+(?=\\)))?\\s*\\)?(?:::\\w+)?" + ALIAS
                + "(?:\\s+from\\s+\\S+)?(?:\\s+limit\\s+1)?");
    }

    /** Null if there is none. tk.mybatis has a generator class of its own, with the same fields as that of MyBatis. */
    public static @Nullable SelectKey of(MappedStatement statement) {
        MetaObject generator = statement.getConfiguration().newMetaObject(statement.getKeyGenerator());
        boolean selects = generator.hasGetter("keyStatement") && generator.hasGetter("executeBefore");
        if (!selects || !(generator.getValue("keyStatement") instanceof MappedStatement query)) {
            return null;
        }
        boolean before = Boolean.TRUE.equals(generator.getValue("executeBefore"));
        List<ResultMap> results = query.getResultMaps();
        IdType type = results.isEmpty() ? null : IdType.of(results.get(0).getType());
        KeyProperty.Selected selected = new KeyProperty.Selected(before, type == null ? IdType.LONG : type);
        return new SelectKey(query, KeyProperty.allOf(statement, query, selected), before, sqlOf(query));
    }

    private static String sqlOf(MappedStatement query) {
        try {
            String sql = query.getBoundSql(null).getSql();
            return sql.replaceAll("(?s)/\\*.*?\\*/|--[^\\n]*|;", " ").strip();
        } catch (RuntimeException e) {
            return "";
        }
    }

    /** False if it must run whatever the table. Before the INSERT, the last key can only be another row's. */
    public boolean mayBeReplaced() {
        return properties.size() == 1
                && (!before || SELECTS_NEXT_KEY.matcher(sql).matches());
    }

    /** Whether it asks for the key that the INSERT has generated in a table's column "id". */
    public boolean asksForIdOf(SqlName table) {
        return !before && properties.size() == 1 && selectsLastKey(table, "id");
    }

    /** Whether its very result is the key that the database has just generated for that column. */
    public boolean selectsLastKey(SqlName table, String column) {
        return SELECTS_LAST_KEY.matcher(sql).matches()
                || Stream.of(SELECTS_HIGHEST.matcher(sql), SELECTS_LAST_ROWS_KEY.matcher(sql))
                        .anyMatch(query -> query.matches()
                                && Keys.ofTable(query.group("table")).equals(table.folded())
                                && Keys.ofTable(query.group("column")).equalsIgnoreCase(column));
    }

    /** Whether it runs before the INSERT, and puts its value where that {@code #{...}} reads. */
    public boolean supplies(String expression) {
        return before && properties.stream().anyMatch(key -> key.expression().equals(expression));
    }

    /** Whether it needs the last key in any way. */
    public boolean usesLastKey(Syntax syntax) {
        return !LastKey.in(sql, syntax).uses().isEmpty();
    }

    /** Whether it may look the new row up by the parameter's values, which works wherever the id came from. */
    public boolean looksUpTheRow() {
        return sql.isEmpty() || sql.contains("?");
    }
}
