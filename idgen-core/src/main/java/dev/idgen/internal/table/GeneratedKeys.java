package dev.idgen.internal.table;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads how far a column's AUTO_INCREMENT or sequence has counted. It remembers rows that are deleted or hidden. */
public final class GeneratedKeys {
    private static final Logger LOG = LoggerFactory.getLogger(GeneratedKeys.class);

    private static final Pattern AUTO_INCREMENT = Pattern.compile("(?m)^\\) ENGINE=\\w+ AUTO_INCREMENT=(\\d+)");
    private static final String MYSQL =
            "select auto_increment - 1 from information_schema.tables where table_schema = ? and table_name = ?";
    // The view shows null for a sequence that the user may not read. Reading that itself would end the transaction.
    private static final String POSTGRESQL = "select coalesce(last_value, start_value - 1) from pg_sequences"
            + " where format('%I.%I', schemaname, sequencename) = pg_get_serial_sequence(to_regclass(?)::text, ?)";
    private static final String H2 = "select identity_base - 1 from information_schema.columns"
            + " where table_schema = ? and table_name = ? and column_name = ?";
    private static final String SQLITE = "select seq from sqlite_sequence where name = ? collate nocase";

    private GeneratedKeys() {}

    /** The last key that the column has generated, or 0 if the database does not tell. */
    public static long last(Connection connection, KeyColumn column) {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(column.selectNothing())) {
            ResultSetMetaData names = none.getMetaData();
            String table = names.getTableName(1);
            return switch (Product.of(connection)) {
                // MySQL 8 may answer from a day-old cache in information_schema, and ANSI mode hides the other.
                case MYSQL ->
                    Math.max(
                            fromDefinition(connection, column),
                            KeyColumn.queryHighest(connection, MYSQL, names.getCatalogName(1), table));
                case POSTGRESQL ->
                    KeyColumn.queryHighest(connection, POSTGRESQL, column.table(), names.getColumnName(1));
                case H2 ->
                    KeyColumn.queryHighest(connection, H2, names.getSchemaName(1), table, names.getColumnName(1));
                case SQLITE -> KeyColumn.queryHighest(connection, SQLITE, table);
                case OTHER -> 0;
            };
        } catch (SQLException | RuntimeException e) {
            // ShardingSphere refuses catalogue queries with unchecked exceptions.
            LOG.warn(
                    "Cannot read how far {} has counted by itself: {}. If its newest rows were deleted and their ids"
                            + " must not return, set the key's start-above.",
                    column,
                    e.toString());
            return 0;
        }
    }

    private static long fromDefinition(Connection connection, KeyColumn column) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("show create table " + column.table());
                ResultSet definition = statement.executeQuery()) {
            Matcher next = AUTO_INCREMENT.matcher(definition.next() ? definition.getString(2) : "");
            return next.find() ? KeyColumn.clamp(new BigDecimal(next.group(1)).subtract(BigDecimal.ONE)) : 0;
        }
    }
}
