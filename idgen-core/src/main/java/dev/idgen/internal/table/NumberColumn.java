package dev.idgen.internal.table;

import dev.idgen.FormattedSequence;
import dev.idgen.IdGenException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Business numbers for one physical table's key column, above those that it already holds. Thread-safe. */
public final class NumberColumn {
    private static final int ROWS_TO_LOOK_AT = 1000;

    private final KeyColumn column;
    private final FormattedSequence numbers;
    private final int width;
    private volatile @Nullable Taken taken;

    /** {@code highest} has a number of zeros if the table had no value with that prefix. */
    private record Taken(String prefix, String highest) {}

    public NumberColumn(KeyColumn column, FormattedSequence numbers) {
        this.column = column;
        this.numbers = numbers;
        this.width = numbers.format().width();
    }

    /** Reads the table once for each date, on the caller's own {@code connection}, which it leaves open. */
    public String[] next(int count, Supplier<Connection> connection) throws SQLException {
        String[] values = numbers.next(count);
        while (values.length > 0) {
            String prefix = values[0].substring(0, values[0].length() - width);
            Taken known = taken;
            if (known == null || !known.prefix.equals(prefix)) {
                known = new Taken(prefix, prefix + highestNumber(connection.get(), prefix));
                taken = known;
            }
            if (values[0].compareTo(known.highest) > 0) {
                break;
            }
            numbers.startAbove(known.highest);
            values = numbers.next(count);
        }
        return values;
    }

    private String highestNumber(Connection connection, String prefix) throws SQLException {
        String name = column.column();
        String sql = "select " + name + " from " + column.table() + " where rtrim(" + name + ") like ? escape '!' and "
                + name + " between ? and ? order by " + name + " desc";
        requireRoom(connection, prefix.length() + width);
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, prefix.replaceAll("[!%_\\[]", "!$0") + "_".repeat(width));
            statement.setString(2, prefix + "0".repeat(width));
            statement.setString(3, prefix + "9".repeat(width));
            statement.setMaxRows(ROWS_TO_LOOK_AT);
            try (ResultSet rows = statement.executeQuery()) {
                for (int seen = 1; rows.next(); seen++) {
                    // Values of other shapes may sort in between, and a CHAR column pads with spaces.
                    String number = rows.getString(1).substring(prefix.length()).stripTrailing();
                    if (number.matches("[0-9]{" + width + "}")) {
                        return number;
                    }
                    if (seen == ROWS_TO_LOOK_AT) {
                        throw new IdGenException(
                                "Cannot find the highest number after \"" + prefix + "\" in " + column.table()
                                        + ": too many other values of the same length start that way. Choose another prefix.");
                    }
                }
            }
        }
        return "0".repeat(width);
    }

    /** MySQL outside strict mode would cut the value, and the row would differ from its object. */
    private void requireRoom(Connection connection, int length) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(column.selectNothing());
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData type = none.getMetaData();
            boolean tooShort = type.getPrecision(1) > 0 && type.getPrecision(1) < length;
            if (!ColumnType.read(connection, column).text() || tooShort) {
                throw new IdGenException("The column " + column.table() + "." + column.column() + " cannot hold the"
                        + " format " + numbers.format() + ". Make it a text column of at least " + length
                        + " characters.");
            }
        }
    }
}
