package dev.idgen.internal.table;

import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.jdbc.sql.UnquotedName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What a key column can hold.
 *
 * @param length a text column's, or 0 for no limit
 * @param generatesKeys whether it is AUTO_INCREMENT, serial or identity
 */
public record ColumnType(boolean text, int length, long maxValue, boolean generatesKeys) {
    private static final Set<Integer> TEXT_TYPES =
            Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR);

    public static ColumnType read(Connection connection, KeyColumn column) throws SQLException {
        SqlDialect dialect = SqlDialect.of(connection.getMetaData());
        // Not every driver tells of an identity column in a query's metadata.
        boolean listedAsGenerated = (dialect == SqlDialect.ORACLE || dialect == SqlDialect.STANDARD)
                && isListedAsGenerated(connection, column);
        // Not prepared: PostgreSQL refuses a prepared query once its column has been widened.
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(column.selectNothing())) {
            ResultSetMetaData type = none.getMetaData();
            // SQLite stores any value in any column, whatever its declared size.
            boolean unlimited = dialect == SqlDialect.SQLITE;
            return new ColumnType(
                    TEXT_TYPES.contains(type.getColumnType(1)),
                    type.getPrecision(1),
                    unlimited ? Long.MAX_VALUE : maxValueOf(type),
                    listedAsGenerated || type.isAutoIncrement(1));
        }
    }

    private static boolean isListedAsGenerated(Connection connection, KeyColumn column) throws SQLException {
        UnquotedName table = UnquotedName.of(column.table());
        String schema = table.qualifier() == null ? connection.getSchema() : table.qualifier();
        String id = UnquotedName.of(column.column()).name();
        List<Boolean> generated = table.lookUp(
                spelling -> connection.getMetaData().getColumns(connection.getCatalog(), null, spelling, "%"), row -> {
                    String home = row.getString("TABLE_SCHEM");
                    return (home == null || home.equalsIgnoreCase(schema))
                                    && id.equalsIgnoreCase(row.getString("COLUMN_NAME"))
                            ? Optional.of("YES".equals(row.getString("IS_AUTOINCREMENT")))
                            : Optional.empty();
                });
        return !generated.isEmpty() && generated.get(0);
    }

    private static long maxValueOf(ResultSetMetaData column) throws SQLException {
        String name = column.getColumnTypeName(1).toUpperCase(Locale.ROOT);
        int type = column.getColumnType(1);
        if (TEXT_TYPES.contains(type)) {
            return maxValueOfDigits(column.getPrecision(1));
        }
        if (type == Types.DECIMAL || type == Types.NUMERIC) {
            return maxValueOfDigits(column.getPrecision(1) - Math.max(0, column.getScale(1)));
        }
        // MySQL's drivers report an unsigned type as the next wider one, so the name decides first.
        int bits = switch (name.split(" ", -1)[0]) {
            case "TINYINT" -> 8;
            case "SMALLINT" -> 16;
            case "MEDIUMINT" -> 24;
            case "INT", "INTEGER" -> 32;
            default -> type == Types.SMALLINT ? 16 : type == Types.INTEGER ? 32 : 64;
        };
        return bits == 64 ? Long.MAX_VALUE : (1L << (column.isSigned(1) ? bits - 1 : bits)) - 1;
    }

    /** A precision of 0 stands for no limit. */
    static long maxValueOfDigits(int digits) {
        return digits <= 0 || digits > 18
                ? Long.MAX_VALUE
                : BigInteger.TEN.pow(digits).longValue() - 1;
    }
}
