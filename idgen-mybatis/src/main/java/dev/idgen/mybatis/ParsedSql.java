package dev.idgen.mybatis;

import java.util.List;

/**
 * A SQL text and the INSERTs in it, of which a {@code <foreach separator=";">} makes several.
 *
 * @param parameters how many parameter markers the text has
 */
record ParsedSql(String sql, List<Insert> inserts, int parameters) {}
