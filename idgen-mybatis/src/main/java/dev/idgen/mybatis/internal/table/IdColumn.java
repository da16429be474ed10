package dev.idgen.mybatis.internal.table;

import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.mybatis.internal.sql.Syntax;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column whose ids come from idgen, in one physical table.
 *
 * @param named whether the settings or an entity name the table, so that no insert may leave this key to the database
 * @param format null unless the ids are business numbers
 * @param counter the key, or the format. Tables with the same one may share a draw.
 */
public record IdColumn(
        SqlName table,
        TableShape shape,
        Syntax syntax,
        Column definition,
        boolean named,
        @Nullable IdFormat format,
        String counter,
        ReadBack readBack,
        ColumnIds ids) {

    private static final int IDS_PER_QUERY = 500;

    /** The {@code min} or {@code max} of the table's ids from {@code id} on; the largest long if there are none. */
    public long taken(String aggregate, long id, Reader reader) {
        List<String> taken = select(reader, aggregate + "(" + definition.quotedName() + ")", ">= ?", id);
        BigDecimal largest = BigDecimal.valueOf(Long.MAX_VALUE);
        return (taken.get(0).isEmpty() ? largest : largest.min(new BigDecimal(taken.get(0)))).longValue();
    }

    /**
     * Those of {@code wanted} that no row has.
     *
     * @param lock a clause to end the query with, or nothing
     */
    public List<Object> missing(List<Object> wanted, Reader reader, String lock) {
        boolean numbers = definition.holdsNumbers();
        Set<String> found = new HashSet<>();
        for (int from = 0; from < wanted.size(); from += IDS_PER_QUERY) {
            List<Object> some = wanted.subList(from, Math.min(from + IDS_PER_QUERY, wanted.size()));
            Object[] values =
                    some.stream().map(id -> numbers ? id : id.toString()).toArray();
            String condition = "in (?" + ", ?".repeat(values.length - 1) + ")" + lock;
            for (String id : select(reader, definition.quotedName(), condition, values)) {
                found.add(numbers ? new BigDecimal(id).toBigInteger().toString() : id.stripTrailing());
            }
        }
        return wanted.stream().filter(id -> !found.contains(id.toString())).toList();
    }

    private List<String> select(Reader reader, String value, String condition, Object... arguments) {
        String query = "select " + value + " from " + table + " where " + definition.quotedName() + " " + condition;
        try {
            return reader.firstColumn(query, arguments);
        } catch (SQLException e) {
            throw new IdGenException("Cannot look for ids in " + table + ": " + e.getMessage(), e);
        }
    }
}
