package dev.idgen.mybatis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SQL text and the INSERTs in it, of which a {@code <foreach separator=";">} makes several.
 *
 * @param target the table of the first INSERT that is no part of another statement, as one in a {@code WITH} is
 * @param parameters how many parameter markers the text has
 */
record ParsedSql(String sql, List<Insert> inserts, @Nullable SqlName target, int parameters) {}
