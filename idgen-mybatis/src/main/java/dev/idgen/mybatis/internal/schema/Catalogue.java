package dev.idgen.mybatis.internal.schema;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.mybatis.internal.schema.TableShape.Column;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's shape on the caller's connection. It asks only the catalogue, so it needs no right on the table, and
 * a missing table does not abort a PostgreSQL transaction.
 */
public final class Catalogue {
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

    private static final String POSTGRESQL_NAMESAKES =
            "select count(*) from pg_class where relname = ?::name and relkind in ('r', 'p', 'v', 'f')";
    private static final String MYSQL_INVISIBLE_COLUMNS = """
            select column_name from information_schema.columns
            where table_schema = ? and table_name = ? and extra like '%INVISIBLE%'""";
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
    private final boolean sharded;

    private record Location(
            @Nullable String catalog, @Nullable String schema, String table) {
        // The metadata's look-ups take names as patterns, in which _ is any character. Escaping it fails on a MySQL
        // with
        // NO_BACKSLASH_ESCAPES, so these filters drop the rows of other tables instead.
        RowFilter inSchema() {
            return row -> {
                String found = row.getString("TABLE_SCHEM");
                return found == null || schema == null || found.equalsIgnoreCase(schema);
            };
        }

        RowFilter inTable() {
            return row -> inSchema().test(row) && table.equalsIgnoreCase(row.getString("TABLE_NAME"));
        }
    }

    private interface RowFilter {
        boolean test(ResultSet row) throws SQLException;
    }

    public Catalogue(Connection connection) throws SQLException {
        this.connection = connection;
        this.metadata = connection.getMetaData();
        this.dialect = Dialect.of(metadata.getDatabaseProductName());
        this.sharded = DataSources.isSharded(connection);
    }

    /** A table's one numeric primary key column, if nothing generates it and it is no foreign key. */
    public @Nullable KeyColumn ungeneratedKey(String table) throws SQLException {
        TableShape shape = showsKeyGeneration() ? read(SqlName.parse(table, dialect)) : null;
        Column key = shape == null ? null : shape.ungeneratedKey().orElse(null);
        return key == null ? null : new KeyColumn(table, quote(key.name()));
    }

    /** The key columns of the current schema's tables whose names, in lower case, are {@code wanted}. */
    public List<KeyColumn> keyColumns(Predicate<String> wanted) throws SQLException {
        return keyColumns(null, wanted);
    }

    /** As {@link #keyColumns(Predicate)}, in the schema of the table {@code beside}. */
    List<KeyColumn> keyColumns(@Nullable SqlName beside, Predicate<String> wanted) throws SQLException {
        List<Location> found = beside == null || sharded ? List.of() : candidates(beside);
        Location home = found.isEmpty() ? inSchema(null, "%") : found.get(0);
        String[] types = {"TABLE", "BASE TABLE", "PARTITIONED TABLE"};
        // ShardingSphere names a logical table once for each shard, and with the shard's own schema.
        RowFilter atHome = sharded ? row -> true : home.inSchema();
        Set<String> names =
                new TreeSet<>(values(metadata.getTables(home.catalog, home.schema, "%", types), "TABLE_NAME", atHome));
        boolean qualify =
                !found.isEmpty() && (dialect == Dialect.POSTGRESQL || (beside != null && beside.qualifier() != null));
        List<KeyColumn> keys = new ArrayList<>();
        for (String name : names) {
            if (wanted.test(name.toLowerCase(Locale.ROOT))) {
                Location table = new Location(home.catalog, home.schema, name);
                String written = (qualify && home.schema != null ? quote(home.schema) + "." : "") + quote(name);
                TableShape shape = sharded
                        ? query(SqlName.parse(written, dialect))
                        : new TableShape(columns(table), primaryKey(table), List.of(), List.of(), null, null);
                Column key =
                        shape.keyColumn(null, null).filter(Column::holdsIds).orElse(null);
                if (key != null) {
                    keys.add(new KeyColumn(written, quote(key.name())));
                }
            }
        }
        return keys;
    }

    /** ShardingSphere and Vitess keep their key generators in their own configuration. */
    boolean showsKeyGeneration() throws SQLException {
        return dialect.showsKeyGeneration() && !sharded && !isVersionOf("Vitess");
    }

    /** Null if the catalogue does not show the table. */
    @Nullable
    TableShape read(SqlName name) throws SQLException {
        for (Location table : sharded ? List.<Location>of() : candidates(name)) {
            List<Column> columns = columns(table);
            if (!columns.isEmpty()) {
                return describe(table, columns);
            }
        }
        return null;
    }

    private TableShape describe(Location table, List<Column> columns) throws SQLException {
        List<List<String>> uniqueKeys = uniqueKeys(table);
        List<String> primaryKey = primaryKey(table);
        List<String> visible = columns.stream().map(Column::name).toList();
        if (!visible.containsAll(primaryKey)) {
            // The application knows nothing of an invisible primary key, so a unique "id" takes its place.
            primaryKey = visible.stream()
                    .filter(name -> name.equalsIgnoreCase("id") && uniqueKeys.contains(List.of(name)))
                    .toList();
        }
        List<String> foreignKeys = values(
                metadata.getImportedKeys(table.catalog, table.schema, table.table), "FKCOLUMN_NAME", row -> true);
        String interference = interference(table);
        String doubt = interference == null && hidesTriggers(table)
                ? "MySQL hides any trigger from a user without the TRIGGER privilege"
                : doubt(interference);
        return new TableShape(columns, primaryKey, uniqueKeys, foreignKeys, interference, doubt);
    }

    /** What a query tells of a table that the catalogue does not show, such as a synonym or a logical table. */
    TableShape query(SqlName name) throws SQLException {
        List<Column> columns = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("select * from " + name + " where 1 = 0");
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData row = none.getMetaData();
            for (int i = 1; i <= row.getColumnCount(); i++) {
                columns.add(
                        new Column(row.getColumnName(i), row.getColumnType(i), row.isAutoIncrement(i), false, null));
            }
        }
        String hidden = "the catalogue does not show it";
        List<String> primaryKey = sharded ? primaryKey(locate(name, false)) : List.of();
        // The empty unique key stands for those that are not known.
        return new TableShape(
                columns, primaryKey, List.of(List.of()), List.of(), hidden, sharded ? null : doubt(hidden));
    }

    /** Whether a change of schema could lead a table's name to another table. */
    boolean dependsOnSchema(SqlName name) throws SQLException {
        return !sharded
                && (dialect != Dialect.POSTGRESQL
                        || !firstRow(POSTGRESQL_NAMESAKES, stored(name.last(), false))
                                .equals(List.of("1")));
    }

    /** The reason to doubt that a table keeps a given id, except on SQLite, whose triggers cannot change a new row. */
    private @Nullable String doubt(@Nullable String reason) throws SQLException {
        return metadata.getDatabaseProductName().equals("SQLite") ? null : reason;
    }

    /** MySQL's driver calls MariaDB, TiDB and Vitess "MySQL" too, so the version tells them apart. */
    private boolean isVersionOf(String product) throws SQLException {
        return metadata.getDatabaseProductVersion().contains(product);
    }

    private boolean hidesTriggers(Location table) throws SQLException {
        return dialect == Dialect.MYSQL
                && !isVersionOf("MariaDB")
                && !isVersionOf("TiDB")
                && firstRow(MYSQL_TRIGGER_PRIVILEGE, table.schema, table.schema, table.table)
                        .isEmpty();
    }

    String identifierQuote() throws SQLException {
        return metadata.getIdentifierQuoteString().trim();
    }

    private String quote(String identifier) throws SQLException {
        return quote(identifier, identifierQuote());
    }

    static String quote(String identifier, String quote) {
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
        return inSchema(qualifier == null ? null : stored(qualifier, foldQuoted), stored(name.last(), foldQuoted));
    }

    private Location inSchema(@Nullable String schema, String table) throws SQLException {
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
        List<String> invisible =
                dialect == Dialect.MYSQL ? firstColumn(MYSQL_INVISIBLE_COLUMNS, table.schema, table.table) : List.of();
        try (ResultSet rows = metadata.getColumns(table.catalog, table.schema, table.table, "%")) {
            while (rows.next()) {
                if (!table.inTable().test(rows)) {
                    continue;
                }
                String name = rows.getString("COLUMN_NAME");
                int type = rows.getInt("DATA_TYPE");
                String defaultValue = rows.getString("COLUMN_DEF");
                boolean domain = type == Types.DISTINCT;
                if (domain && defaultValue == null && dialect == Dialect.POSTGRESQL) {
                    defaultValue = firstRow(POSTGRESQL_DOMAIN_DEFAULT, table.schema, table.table, name)
                            .get(0);
                }
                int baseType = domain ? rows.getInt("SOURCE_DATA_TYPE") : type;
                boolean automatic = "YES".equals(rows.getString("IS_AUTOINCREMENT"));
                boolean computed = dialect.showsKeyGeneration() && "YES".equals(rows.getString("IS_GENERATEDCOLUMN"));
                if (dialect == Dialect.MYSQL
                        && defaultValue != null
                        && BARE_TEXT.matcher(defaultValue).matches()) {
                    defaultValue = "'" + defaultValue + "'";
                }
                columns.add(new Column(name, baseType, automatic, computed, defaultValue));
            }
        }
        columns.removeIf(column -> invisible.contains(column.name()));
        return columns;
    }

    private List<String> primaryKey(Location table) throws SQLException {
        return values(metadata.getPrimaryKeys(table.catalog, table.schema, table.table), "COLUMN_NAME", row -> true);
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
        if (!showsKeyGeneration()) {
            return "it may have a trigger";
        }
        String[] views = {"VIEW", "FOREIGN TABLE"};
        if (!values(metadata.getTables(table.catalog, table.schema, table.table, views), "TABLE_NAME", table.inTable())
                .isEmpty()) {
            return "it is a view of a table that may generate the keys";
        }
        if (isVersionOf("TiDB")) {
            String show = "show create table " + quote(String.valueOf(table.schema)) + "." + quote(table.table);
            return firstRow(show).get(1).contains("AUTO_RANDOM") ? "the database generates its AUTO_RANDOM key" : null;
        }
        String query = dialect == Dialect.POSTGRESQL ? POSTGRESQL_TRIGGERS : STANDARD_TRIGGERS;
        List<String> trigger = firstRow(query, table.schema, table.table);
        return trigger.isEmpty() ? null : "it has the before-insert trigger " + trigger.get(0);
    }

    /** One column of the wanted rows of a look-up, which this closes. */
    private static List<String> values(ResultSet rows, String column, RowFilter wanted) throws SQLException {
        try (rows) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                if (wanted.test(rows)) {
                    values.add(rows.getString(column));
                }
            }
            return values;
        }
    }

    private List<String> firstColumn(String query, @Nullable Object... arguments) throws SQLException {
        return Queries.firstColumn(connection, query, Arrays.asList(arguments));
    }

    private List<String> firstRow(String query, @Nullable Object... arguments) throws SQLException {
        return Queries.rows(connection, query, Arrays.asList(arguments)).stream()
                .findFirst()
                .orElse(List.of());
    }
}
