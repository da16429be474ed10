package dev.idgen.spring.internal.table;

import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or view that the database's catalogue shows.
 *
 * @param name as the catalogue stores it
 * @param sql as it stands in SQL
 */
record FoundTable(@Nullable String catalog, @Nullable String schema, String name, String sql) {

    private static final String[] TYPES = {"TABLE", "BASE TABLE", "PARTITIONED TABLE", "FOREIGN TABLE", "VIEW"};

    /** Those of the current schema, and of {@code otherSchemas}, which are in lower case. */
    static Set<FoundTable> all(Connection connection, Set<String> otherSchemas) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String catalog = connection.getCatalog();
        String schema = connection.getSchema();
        if (metadata.getDatabaseProductName().matches("MySQL|MariaDB")) {
            // The drivers call a database a catalogue or a schema, as they are configured.
            catalog = catalog == null ? schema : catalog;
            schema = catalog;
        }
        // ShardingSphere names a logical table once for each shard.
        Set<FoundTable> found = new LinkedHashSet<>();
        try (ResultSet rows = metadata.getTables(catalog, schema, "%", TYPES)) {
            while (rows.next()) {
                String name = rows.getString("TABLE_NAME");
                found.add(new FoundTable(catalog, schema, name, quote(name, metadata)));
            }
        }
        if (!otherSchemas.isEmpty()) {
            found.addAll(inSchemas(otherSchemas, metadata));
        }
        return found;
    }

    private static List<FoundTable> inSchemas(Set<String> wanted, DatabaseMetaData metadata) throws SQLException {
        List<FoundTable> found = new ArrayList<>();
        try (ResultSet rows = metadata.getTables(null, null, "%", TYPES)) {
            while (rows.next()) {
                String catalog = rows.getString("TABLE_CAT");
                String schema = rows.getString("TABLE_SCHEM");
                String name = rows.getString("TABLE_NAME");
                String owner = schema == null ? catalog : schema;
                if (owner != null && wanted.contains(owner.toLowerCase(Locale.ROOT))) {
                    String sql = quote(owner, metadata) + "." + quote(name, metadata);
                    found.add(new FoundTable(catalog, schema, name, sql));
                }
            }
        }
        return found;
    }

    private static String quote(String identifier, DatabaseMetaData metadata) throws SQLException {
        String quote = metadata.getIdentifierQuoteString().strip();
        return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
    }

    String lowerCaseName() {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The column that generates keys, or else the one primary key column, or else "id". Empty if that holds text. */
    Optional<KeyColumn> idColumn(Connection connection) throws SQLException {
        List<String> columns = new ArrayList<>();
        List<String> generating = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("select * from " + sql + " where 1 = 0");
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData row = none.getMetaData();
            for (int i = 1; i <= row.getColumnCount(); i++) {
                columns.add(row.getColumnLabel(i));
                if (row.isAutoIncrement(i)) {
                    generating.add(row.getColumnLabel(i));
                }
            }
        }
        Set<String> primaryKey = primaryKey(connection);
        Optional<String> id = Stream.of(
                        generating.stream().filter(primaryKey::contains),
                        generating.stream(),
                        columns.stream().filter(column -> primaryKey.equals(Set.of(column))),
                        columns.stream().filter("id"::equalsIgnoreCase))
                .flatMap(candidates -> candidates)
                .findFirst();
        if (id.isEmpty()) {
            return Optional.empty();
        }
        KeyColumn column = new KeyColumn(sql, quote(id.get(), connection.getMetaData()));
        return ColumnType.read(connection, column).text() ? Optional.empty() : Optional.of(column);
    }

    private Set<String> primaryKey(Connection connection) throws SQLException {
        Set<String> columns = new HashSet<>();
        try (ResultSet rows = connection.getMetaData().getPrimaryKeys(catalog, schema, name)) {
            while (rows.next()) {
                columns.add(rows.getString("COLUMN_NAME"));
            }
        }
        return columns;
    }

    boolean hasRows(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("select * from " + sql)) {
            statement.setMaxRows(1);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }
}
