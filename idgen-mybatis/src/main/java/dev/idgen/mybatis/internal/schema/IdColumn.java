package dev.idgen.mybatis.internal.schema;

import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.mybatis.internal.schema.TableShape.Column;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column whose ids come from idgen, in one physical table.
 *
 * @param table as it stands in SQL
 * @param listed whether no insert may leave this key to the database
 * @param format null unless the ids are business numbers
 * @param counter the key, or the format. Tables with the same one may share a draw.
 */
public record IdColumn(
        String table,
        TableShape shape,
        Column definition,
        boolean listed,
        @Nullable IdFormat format,
        String counter,
        ReadBack readBack,
        ColumnIds ids) {
    private static final int IDS_PER_QUERY = 500;

    /** The lowest id in the table from {@code id} on, or else the largest long. */
    public long nextTaken(long id, Connection connection) {
        String taken =
                select(connection, "min(" + quotedName() + ")", ">= ?", id).get(0);
        return taken.isEmpty()
                ? Long.MAX_VALUE
                : new BigDecimal(taken).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    /**
     * Those of {@code wanted} that no row has.
     *
     * @param lock a clause to end the query with, or nothing
     */
    public List<Object> missing(List<Object> wanted, Connection connection, String lock) {
        boolean numbers = definition.holdsNumbers();
        Set<String> found = new HashSet<>();
        for (int from = 0; from < wanted.size(); from += IDS_PER_QUERY) {
            Object[] some = wanted.stream()
                    .skip(from)
                    .limit(IDS_PER_QUERY)
                    .map(id -> numbers ? id : id.toString())
                    .toArray();
            String condition = "in (?" + ", ?".repeat(some.length - 1) + ")" + lock;
            for (String id : select(connection, quotedName(), condition, some)) {
                found.add(numbers ? new BigDecimal(id).toBigInteger().toString() : id.stripTrailing());
            }
        }
        return wanted.stream().filter(id -> !found.contains(id.toString())).toList();
    }

    private List<String> select(Connection connection, String value, String condition, Object... arguments) {
        String query = "select " + value + " from " + table + " where " + quotedName() + " " + condition;
        try {
            return Queries.firstColumn(connection, query, arguments);
        } catch (SQLException e) {
            throw new IdGenException("Cannot look for ids in " + table + ": " + e.getMessage(), e);
        }
    }

    private String quotedName() {
        return definition.place().quotedName();
    }
}
