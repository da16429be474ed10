package dev.idgen.mybatis;

import dev.idgen.mybatis.TableShape.Column;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's shape on the caller's connection. It asks only the catalogue, so it needs no right on the table, and
 * a missing table does not abort a PostgreSQL transaction.
 */
final class Catalogue {
    private static final Set<Integer> ID_TYPES = Set.of(
            Types.TINYINT,
            Types.SMALLINT,
            Types.INTEGER,
            Types.BIGINT,
            Types.NUMERIC,
            Types.DECIMAL,
            Types.CHAR,
            Types.VARCHAR,
            Types.NCHAR,
            Types.NVARCHAR);

    // MySQL shows a constant text default without its quotes. An expression has parentheses, back-quotes or an @.
    private static final Pattern BARE_TEXT = Pattern.compile("[^'(`@]*");

    private static final String STANDARD_TRIGGERS = """
            select trigger_name from information_schema.triggers
            where event_object_schema = ? and event_object_table = ?
              and event_manipulation = 'INSERT' and action_timing <> 'AFTER'""";

    // In tgtype, 4 is INSERT, 2 is BEFORE and 64 is INSTEAD OF. The triggers of partitions fire too.
    private static final String POSTGRESQL_TRIGGERS = """
            with recursive family(id) as (
              select to_regclass(format('%I.%I', ?::text, ?::text))::oid
              union select inhrelid from pg_inherits join family on inhparent = id)
            select tgname from pg_trigger join family on tgrelid = id where tgtype & 4 > 0 and tgtype & 66 > 0""";

    private static final String POSTGRESQL_LOCATION = """
            select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace
            where c.oid = to_regclass(?)""";

    private static final String POSTGRESQL_SECOND_SCHEMA = """
            select 1 from pg_namespace where nspname !~ '^pg_' and nspname <> 'information_schema' offset 1 limit 1""";

    // JDBC metadata leaves out a default that a column has from its domain.
    private static final String POSTGRESQL_DOMAIN_DEFAULT = """
            select typdefault from pg_attribute join pg_type t on t.oid = atttypid
            where attrelid = to_regclass(format('%I.%I', ?::text, ?::text)) and attname = ?""";

    // A privilege that comes through a role is not listed here, which errs on the safe side.
    private static final String MYSQL_TRIGGER_PRIVILEGE = """
            select 1 from (
              select grantee, privilege_type from information_schema.user_privileges
              union all select grantee, privilege_type from information_schema.schema_privileges
                where ? like table_schema
              union all select grantee, privilege_type from information_schema.table_privileges
                where table_schema = ? and table_name = ?) granted
            where privilege_type = 'TRIGGER' and replace(grantee, '''', '') = current_user()""";

    private final Connection connection;
    private final DatabaseMetaData metadata;
    private final Dialect dialect;

    private record Location(
            @Nullable String catalog, @Nullable String schema, String table) {}

    Catalogue(Connection connection, Dialect dialect) throws SQLException {
        this.connection = connection;
        this.metadata = connection.getMetaData();
        this.dialect = dialect;
    }

    /** Null if the catalogue does not show the table. */
    @Nullable
    TableShape read(SqlName name) throws SQLException {
        for (Location location : candidates(name)) {
            List<Column> columns = columns(location);
            if (!columns.isEmpty()) {
                String interference = interference(location);
                String doubt = interference == null && hidesTriggers(location)
                        ? "MySQL hides any trigger from a user without the TRIGGER privilege"
                        : doubt(interference);
                return new TableShape(columns, primaryKey(location), uniqueKeys(location), interference, doubt);
            }
        }
        return null;
    }

    Dialect dialect() {
        return dialect;
    }

    /** Whether a change of schema could lead a table's name to another table. */
    boolean hasSeveralSchemas() throws SQLException {
        return dialect != Dialect.POSTGRESQL
                || !firstRow(POSTGRESQL_SECOND_SCHEMA).isEmpty();
    }

    /** The reason to doubt that a table keeps a given id, except on SQLite, whose triggers cannot change a new row. */
    @Nullable
    String doubt(@Nullable String reason) throws SQLException {
        return metadata.getDatabaseProductName().equals("SQLite") ? null : reason;
    }

    /** MySQL's driver calls MariaDB "MySQL" too, so the version tells them apart. */
    private boolean hidesTriggers(Location table) throws SQLException {
        return dialect == Dialect.MYSQL
                && !metadata.getDatabaseProductVersion().contains("MariaDB")
                && firstRow(MYSQL_TRIGGER_PRIVILEGE, table.schema, table.schema, table.table)
                        .isEmpty();
    }

    /** Fails unless a table that the catalogue does not show can be read all the same. */
    void requireColumn(SqlName table, String column) throws SQLException {
        firstRow("select " + column + " from " + table + " where 1 = 0");
    }

    String quote(String identifier) throws SQLException {
        String quote = metadata.getIdentifierQuoteString().trim();
        return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
    }

    private List<Location> candidates(SqlName name) throws SQLException {
        if (dialect == Dialect.POSTGRESQL) {
            // Only the server knows its search path. It rejects a name in another dialect's quotes.
            List<String> found =
                    name.parts().stream().anyMatch(part -> part.written().startsWith("`"))
                            ? List.of()
                            : firstRow(POSTGRESQL_LOCATION, name.toString());
            return found.isEmpty() ? List.of() : List.of(new Location(null, found.get(0), found.get(1)));
        }
        // Some databases fold even a quoted name.
        return List.of(locate(name, false), locate(name, true));
    }

    private Location locate(SqlName name, boolean foldQuoted) throws SQLException {
        SqlName.Part qualifier = name.qualifier();
        String schema = qualifier == null ? null : stored(qualifier, foldQuoted);
        String table = stored(name.last(), foldQuoted);
        if (dialect == Dialect.MYSQL) {
            // The drivers call a database a catalogue or a schema, as they are configured.
            String current = connection.getCatalog() == null ? connection.getSchema() : connection.getCatalog();
            String database = schema == null ? current : schema;
            return new Location(database, database, table);
        }
        return new Location(connection.getCatalog(), schema == null ? connection.getSchema() : schema, table);
    }

    private String stored(SqlName.Part part, boolean foldQuoted) throws SQLException {
        String name = part.unquoted();
        if (part.quoted() && !foldQuoted) {
            return name;
        }
        if (metadata.storesUpperCaseIdentifiers()) {
            return name.toUpperCase(Locale.ROOT);
        }
        return metadata.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private List<Column> columns(Location table) throws SQLException {
        List<Column> columns = new ArrayList<>();
        try (ResultSet rows = metadata.getColumns(table.catalog, literal(table.schema), literal(table.table), "%")) {
            while (rows.next()) {
                String name = rows.getString("COLUMN_NAME");
                int type = rows.getInt("DATA_TYPE");
                String defaultValue = rows.getString("COLUMN_DEF");
                boolean domain = type == Types.DISTINCT;
                if (domain && defaultValue == null && dialect == Dialect.POSTGRESQL) {
                    defaultValue = firstRow(POSTGRESQL_DOMAIN_DEFAULT, table.schema, table.table, name)
                            .get(0);
                }
                boolean holdsIds = ID_TYPES.contains(domain ? rows.getInt("SOURCE_DATA_TYPE") : type);
                boolean automatic = "YES".equals(rows.getString("IS_AUTOINCREMENT"));
                boolean computed = dialect.showsKeyGeneration() && "YES".equals(rows.getString("IS_GENERATEDCOLUMN"));
                if (dialect == Dialect.MYSQL
                        && defaultValue != null
                        && BARE_TEXT.matcher(defaultValue).matches()) {
                    defaultValue = "'" + defaultValue + "'";
                }
                columns.add(new Column(name, holdsIds, automatic, computed, defaultValue));
            }
        }
        return columns;
    }

    private @Nullable String literal(@Nullable String name) throws SQLException {
        String escape = metadata.getSearchStringEscape();
        return name == null
                ? null
                : name.replace(escape, escape + escape)
                        .replace("_", escape + "_")
                        .replace("%", escape + "%");
    }

    private List<String> primaryKey(Location table) throws SQLException {
        List<String> names = new ArrayList<>();
        try (ResultSet rows = metadata.getPrimaryKeys(table.catalog, table.schema, table.table)) {
            while (rows.next()) {
                names.add(rows.getString("COLUMN_NAME"));
            }
        }
        return names;
    }

    private List<List<String>> uniqueKeys(Location table) throws SQLException {
        Map<String, List<String>> columnsByIndex = new HashMap<>();
        try (ResultSet rows = metadata.getIndexInfo(table.catalog, table.schema, table.table, true, true)) {
            while (rows.next()) {
                String index = rows.getString("INDEX_NAME");
                if (index != null && !rows.getBoolean("NON_UNIQUE")) {
                    columnsByIndex
                            .computeIfAbsent(index, same -> new ArrayList<>())
                            .add(rows.getString("COLUMN_NAME"));
                }
            }
        }
        return List.copyOf(columnsByIndex.values());
    }

    private @Nullable String interference(Location table) throws SQLException {
        if (!dialect.showsKeyGeneration()) {
            return "it may have a trigger";
        }
        String[] views = {"VIEW", "FOREIGN TABLE"};
        try (ResultSet rows = metadata.getTables(table.catalog, literal(table.schema), literal(table.table), views)) {
            if (rows.next()) {
                return "it is a view of a table that may generate the keys";
            }
        }
        String query = dialect == Dialect.POSTGRESQL ? POSTGRESQL_TRIGGERS : STANDARD_TRIGGERS;
        List<String> trigger = firstRow(query, table.schema, table.table);
        return trigger.isEmpty() ? null : "it has the before-insert trigger " + trigger.get(0);
    }

    /** Empty if the query finds no row. */
    private List<String> firstRow(String query, @Nullable String... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setString(i + 1, arguments[i]);
            }
            List<String> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                int width = rows.next() ? rows.getMetaData().getColumnCount() : 0;
                for (int i = 1; i <= width; i++) {
                    values.add(rows.getString(i));
                }
            }
            return values;
        }
    }
}
