package dev.idgen.internal.table;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The column that receives a key's ids.
 *
 * @param table as it stands in SQL, quoted and qualified as the database wants, or a subquery with an alias
 * @param column as it stands in SQL
 */
public record KeyColumn(String table, String column) {
    /** A query whose metadata describes the column. */
    String selectNothing() {
        return "select " + column + " from " + table + " where 1 = 0";
    }

    long highestId(Connection connection) throws SQLException {
        return queryHighest(connection, Product.of(connection).onPrimary(selectMax()));
    }

    long highestIdUpTo(Connection connection, long ceiling) throws SQLException {
        return queryHighest(
                connection, Product.of(connection).onPrimary(selectMax() + " where " + column + " <= " + ceiling));
    }

    /**
     * Unlike the other reads, this one sees rows that were committed after a MySQL transaction took its snapshot. It
     * keeps others from inserting above them until that transaction ends, so it is only for healing a collision.
     */
    long lockHighestIdUpTo(Connection connection, long ceiling) throws SQLException {
        return queryHighest(connection, selectMax() + " where " + column + " <= " + ceiling + " for update");
    }

    boolean hasRows(Connection connection) throws SQLException {
        return hasValue(connection, selectMax());
    }

    boolean contains(Connection connection, Object id) throws SQLException {
        return hasValue(connection, selectMax() + " where " + column + " = ?", id);
    }

    /** ShardingSphere needs the alias to merge the shards' answers. */
    private String selectMax() {
        return "select max(" + column + ") as highest from " + table;
    }

    private static boolean hasValue(Connection connection, String query, Object... parameters) throws SQLException {
        try (PreparedStatement statement =
                        connection.prepareStatement(Product.of(connection).onPrimary(query));
                ResultSet rows = execute(statement, parameters)) {
            while (rows.next()) {
                if (rows.getObject(1) != null) {
                    return true;
                }
            }
            return false;
        }
    }

    /** The highest number in the result, or 0. A sharding layer may answer with a row from each shard. */
    public static long queryHighest(Connection connection, String query, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet rows = execute(statement, parameters)) {
            long highest = 0;
            while (rows.next()) {
                if (rows.getObject(1) != null) {
                    highest = Math.max(highest, clamp(rows.getBigDecimal(1)));
                }
            }
            return highest;
        }
    }

    static ResultSet execute(PreparedStatement statement, Object... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement.executeQuery();
    }

    static long clamp(BigDecimal value) {
        return value.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    @Override
    public String toString() {
        return table + "." + column;
    }
}
