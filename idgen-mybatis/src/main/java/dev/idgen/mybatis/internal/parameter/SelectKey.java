package dev.idgen.mybatis.internal.parameter;

import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.reflection.MetaObject;
import org.jspecify.annotations.Nullable;

/**
 * A statement's {@code selectKey}.
 *
 * @param before whether it runs before the INSERT
 * @param sql empty if it cannot be rendered without a parameter
 */
public record SelectKey(List<KeyProperty> properties, boolean before, String sql) {
    private static final Pattern LAST_KEY = Pattern.compile(
            "(?i)@@identity|\\b(?:(?:last_insert_id|last_insert_rowid|scope_identity|identity_val_local|identity|lastval)"
                    + "\\s*\\(\\s*\\)|ident_current\\b|currval\\b|lastval\\b|(?:previous|current)\\s+value\\s+for\\b)");
    private static final Pattern NEXT_KEY = Pattern.compile("(?i)\\b(?:nextval|next\\s+value\\s+for)\\b");
    private static final Pattern HIGHEST_KEY =
            Pattern.compile("(?i)\\s*select\\s+max\\s*\\([^()]+\\)[^(),]*?\\bfrom\\s+([^\\s,;()]+)[\\s;]*");

    /** Null if there is none. tk.mybatis has a generator class of its own, with the same fields as that of MyBatis. */
    public static @Nullable SelectKey of(MappedStatement statement) {
        MetaObject generator = statement.getConfiguration().newMetaObject(statement.getKeyGenerator());
        if (!generator.hasGetter("keyStatement")
                || !generator.hasGetter("executeBefore")
                || !(generator.getValue("keyStatement") instanceof MappedStatement query)) {
            return null;
        }
        boolean before = Boolean.TRUE.equals(generator.getValue("executeBefore"));
        return new SelectKey(KeyProperty.allOf(query, before), before, sqlOf(query));
    }

    private static String sqlOf(MappedStatement query) {
        try {
            return query.getBoundSql(null).getSql();
        } catch (RuntimeException e) {
            return "";
        }
    }

    /** False if it is certain, before the table is known, that it must run. */
    public boolean mayBeReplaced() {
        return properties.size() == 1
                && (!before || drawsFromSequence() || LAST_KEY.matcher(sql).find());
    }

    /** Whether it asks which key the database has just generated for {@code table}. */
    public boolean asksForLastKey(SqlName table, Dialect dialect) {
        Matcher highest = HIGHEST_KEY.matcher(sql);
        return LAST_KEY.matcher(sql).find()
                || (!before
                        && highest.matches()
                        && SqlName.parse(highest.group(1), dialect).folded().equals(table.folded()));
    }

    public boolean drawsFromSequence() {
        return before && NEXT_KEY.matcher(sql).find();
    }

    /** Whether it may look the new row up by the parameter's values, which works wherever the id came from. */
    public boolean looksUpTheRow() {
        return sql.isEmpty() || sql.contains("?");
    }
}
