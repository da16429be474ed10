package dev.idgen.internal.table;

import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Locale;
import java.util.Set;

/**
 * The column that receives a key's ids.
 *
 * @param table as it stands in SQL, quoted and qualified as the database wants
 * @param column likewise
 */
public record KeyColumn(String table, String column) {
    static final Set<Integer> TEXT_TYPES =
            Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR);

    /**
     * Fits {@code sequence} to this column: above its rows and within its type. Call it before the table's first id
     * in a process, on the caller's own connection so that it sees the caller's rows. It is a plain read, and calling it
     * twice does no harm.
     *
     * @param hasStartValue whether the mapping says where to start; a text column cannot tell, as "9" sorts after "10"
     */
    public void adopt(Connection connection, IdSequence sequence, boolean hasStartValue) throws SQLException {
        boolean text;
        try (Statement statement = connection.createStatement()) {
            try (ResultSet none = statement.executeQuery(selectNothing())) {
                text = TEXT_TYPES.contains(none.getMetaData().getColumnType(1));
                // SQLite stores any value in any column, whatever its declared size.
                if (!connection.getMetaData().getDatabaseProductName().equals("SQLite")) {
                    sequence.limitTo(largestValue(none.getMetaData()));
                }
            }
            try (ResultSet max = statement.executeQuery("select max(" + column + ") from " + table)) {
                if (!max.next() || max.getObject(1) == null) {
                    return;
                }
                if (!text) {
                    sequence.startAbove(clamp(max.getBigDecimal(1)));
                    return;
                }
            }
        }
        if (!hasStartValue && !sequence.hasStart()) {
            throw new IdGenException("The text column " + table + "." + column + " has rows, but \"" + sequence.key()
                    + "\" has no counter yet, and idgen cannot tell which numbers are taken. Set idgen.keys."
                    + sequence.key() + ".start-above to the highest number in use, or to 1 if there is none.");
        }
    }

    /** A query whose metadata gives the column's type. */
    String selectNothing() {
        return "select " + column + " from " + table + " where 1 = 0";
    }

    private static long largestValue(ResultSetMetaData column) throws SQLException {
        String name = column.getColumnTypeName(1).toUpperCase(Locale.ROOT);
        int type = column.getColumnType(1);
        if (TEXT_TYPES.contains(type)) {
            return largestOfDigits(column.getPrecision(1));
        }
        if (type == Types.DECIMAL || type == Types.NUMERIC) {
            return largestOfDigits(column.getPrecision(1) - Math.max(0, column.getScale(1)));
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
    private static long largestOfDigits(int digits) {
        return digits <= 0 || digits > 18
                ? Long.MAX_VALUE
                : BigInteger.TEN.pow(digits).longValue() - 1;
    }

    private static long clamp(BigDecimal value) {
        return value.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }
}
