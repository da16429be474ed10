package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SQL text and the INSERTs in it, of which a {@code <foreach separator=";">} makes several.
 *
 * @param tables those of the INSERTs, each once
 * @param main the table of the first INSERT that is no part of another statement, as one in a {@code WITH} is
 * @param parameters how many parameter markers the text has
 * @param schemaSwitch where it first switches to another database or schema; the largest int if it does not
 */
public record ParsedSql(
        String sql,
        List<Insert> inserts,
        List<SqlName> tables,
        @Nullable SqlName main,
        int parameters,
        int schemaSwitch) {

    /** The text of a value, without the quotes of a string. */
    public String text(Value value) {
        String text = sql.substring(value.start(), value.end());
        boolean quoted = value.kind() == ValueKind.LITERAL && text.length() > 1 && text.startsWith("'");
        return quoted ? text.substring(1, text.length() - 1).replace("''", "'") : text;
    }

    /** The table of the last INSERT that ends before that position, whose key the SQL can ask for there. */
    public @Nullable SqlName lastTableBefore(int position) {
        int last = inserts.size() - 1;
        while (last >= 0 && inserts.get(last).end() > position) {
            last--;
        }
        return last < 0 ? null : inserts.get(last).table();
    }
}
