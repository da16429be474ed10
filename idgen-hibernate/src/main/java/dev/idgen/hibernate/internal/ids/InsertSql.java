package dev.idgen.hibernate.internal.ids;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the table in an INSERT statement. */
final class InsertSql {
    private static final String NAME = "(?:\"[^\"]++\"|`[^`]++`|\\[[^]]++]|[^\\s.(\"`\\[]++)";
    private static final Pattern TABLE =
            Pattern.compile("(?i)\\binsert\\s++(?:/\\*.*?\\*/\\s*+)?into\\s++(" + NAME + "(?:\\." + NAME + ")*+)");

    private InsertSql() {}

    /** As it stands in the statement; empty for any other kind of statement. */
    static Optional<String> tableOf(@Nullable String sql) {
        return sql == null
                ? Optional.empty()
                : TABLE.matcher(sql).results().findFirst().map(match -> match.group(1));
    }

    /** Whether two tables' names are the same, apart from quotes and letter case. */
    static boolean isSameTable(String one, String other) {
        return unquoted(one).equalsIgnoreCase(unquoted(other));
    }

    private static String unquoted(String name) {
        return name.replaceAll("[\"`\\[\\]]", "");
    }
}
