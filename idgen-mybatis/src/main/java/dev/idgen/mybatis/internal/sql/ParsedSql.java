package dev.idgen.mybatis.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SQL text and the INSERTs in it, of which a {@code <foreach separator=";">} makes several.
 *
 * @param tables those of the INSERTs, each once
 * @param target the table of the first INSERT that is no part of another statement, as one in a {@code WITH} is
 * @param parameters how many parameter markers the text has
 */
public record ParsedSql(
        String sql,
        List<Insert> inserts,
        List<SqlName> tables,
        @Nullable SqlName target,
        int parameters) {
    /** The table of the last INSERT, whose key a later statement can ask for. */
    public @Nullable SqlName lastTable() {
        return inserts.isEmpty() ? null : inserts.get(inserts.size() - 1).table();
    }
}
