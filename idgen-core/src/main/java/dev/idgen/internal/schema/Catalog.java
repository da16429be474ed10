package dev.idgen.internal.schema;

import static dev.idgen.internal.schema.CatalogRow.readAndClose;
import static dev.idgen.internal.schema.CatalogRow.values;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.sql.MySqlRights;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists tables and reads their shapes, on the caller's connection. {@link #read} asks only the catalog, so it needs no
 * right on the table, and a missing table does not abort a PostgreSQL transaction.
 *
 * <p>JDBC's metadata is all that it needs. {@link ProductQueries} only add to that.
 */
public final class Catalog {
    private static final List<String> TABLES = List.of("TABLE", "BASE TABLE", "PARTITIONED TABLE");
    private static final List<String> VIEWS = List.of("VIEW", "FOREIGN TABLE");

    // MySQL shows a constant text default without its quotes. An expression has parentheses, back-quotes or an @.
    private static final Pattern BARE_TEXT = Pattern.compile("(?!NULL$)[^'(`@]+");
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
            "select 1 from pg_class where relname = ?::name and relkind in ('r', 'p', 'v', 'f')";
    private static final String MYSQL_INVISIBLE_COLUMNS = """
            select column_name from information_schema.columns
            where table_schema = ? and table_name = ? and extra like '%INVISIBLE%'""";
    // JDBC metadata leaves out a default that a column has from its domain.
    private static final String POSTGRESQL_DOMAIN_DEFAULT = """
            select typdefault from pg_attribute join pg_type t on t.oid = atttypid
            where attrelid = to_regclass(format('%I.%I', ?::text, ?::text)) and attname = ?""";

    private final SqlRunner sql;
    private final DatabaseMetaData metadata;
    private final SqlDialect dialect;
    /** MySQL's driver calls MariaDB, TiDB and Vitess "MySQL" too, so the version tells them apart. */
    private final String version;

    private final boolean sharded;
    private final ProductQueries product;

    private record Location(
            @Nullable String catalog, @Nullable String schema, String table) {
        /**
         * The metadata's look-ups take names as patterns, in which _ is any character. Escaping it fails on a MySQL with
         * NO_BACKSLASH_ESCAPES, so the rows of other tables are dropped instead.
         */
        boolean owns(CatalogRow row) {
            return table.equalsIgnoreCase(row.get("TABLE_NAME")) && ownsSchemaOf(row);
        }

        boolean ownsSchemaOf(CatalogRow row) {
            String found = row.get("TABLE_SCHEM");
            return found.isEmpty() || schema == null || found.equalsIgnoreCase(schema);
        }
    }

    public Catalog(Connection connection) throws SQLException {
        this.sql = SqlRunner.on(connection, Duration.ZERO);
        this.product = new ProductQueries(sql);
        this.metadata = connection.getMetaData();
        this.dialect = sql.dialect();
        this.version = metadata.getDatabaseProductVersion();
        this.sharded = DataSources.isSharded(connection);
    }

    /** The tables of the current schema, quoted, in the order of their names. */
    public List<SqlName> tables() throws SQLException {
        return namesIn(inSchema(null, "%"), TABLES);
    }

    /**
     * The tables and views of the current schema, and with their schemas, those of {@code otherSchemas}.
     *
     * @param otherSchemas in lower case
     */
    public List<SqlName> tablesAndViews(Set<String> otherSchemas) throws SQLException {
        List<String> types = Stream.concat(TABLES.stream(), VIEWS.stream()).toList();
        List<SqlName> names = new ArrayList<>(namesIn(inSchema(null, "%"), types));
        for (CatalogRow row :
                otherSchemas.isEmpty() ? List.<CatalogRow>of() : list(new Location(null, null, "%"), types)) {
            String schema = row.get(row.get("TABLE_SCHEM").isEmpty() ? "TABLE_CAT" : "TABLE_SCHEM");
            if (otherSchemas.contains(schema.toLowerCase(Locale.ROOT))) {
                names.add(new SqlName(List.of(part(schema), part(row.get("TABLE_NAME")))));
            }
        }
        return names;
    }

    /** The id columns of the tables in the schema of {@code beside} whose names, in lower case, are {@code wanted}. */
    List<KeyColumn> idColumnsBeside(SqlName beside, Predicate<String> wanted) throws SQLException {
        List<Location> found = candidates(beside);
        Location home = found.isEmpty() ? inSchema(null, "%") : found.get(0);
        List<KeyColumn> keys = new ArrayList<>();
        for (SqlName name : namesIn(new Location(home.catalog, home.schema, "%"), TABLES)) {
            SqlName table = name.in(found.isEmpty() ? null : beside.qualifier());
            if (wanted.test(table.folded())) {
                shapeOf(table)
                        .idColumn()
                        .filter(Column::holdsIds)
                        .ifPresent(id -> keys.add(new KeyColumn(table.toString(), id.quotedName())));
            }
        }
        return keys;
    }

    private List<SqlName> namesIn(Location schema, List<String> types) throws SQLException {
        List<SqlName> names = new ArrayList<>();
        for (CatalogRow row : list(schema, types)) {
            if (sharded || schema.ownsSchemaOf(row)) {
                names.add(new SqlName(List.of(part(row.get("TABLE_NAME")))));
            }
        }
        // ShardingSphere names a logical table once for each shard.
        return names.stream()
                .distinct()
                .sorted(Comparator.comparing(SqlName::folded))
                .toList();
    }

    private List<CatalogRow> list(Location pattern, List<String> types) throws SQLException {
        return readAndClose(
                metadata.getTables(pattern.catalog, pattern.schema, pattern.table, types.toArray(String[]::new)));
    }

    /** Whether the statements go through ShardingSphere or Vitess, which keep their key generators to themselves. */
    boolean isBehindShardingLayer() {
        return sharded || version.contains("Vitess");
    }

    /** Whether the catalog shows every way in which a key may be generated. */
    boolean showsKeyGeneration() {
        return isKnownProduct() && !isBehindShardingLayer();
    }

    private boolean isKnownProduct() {
        return !product.wereRefused()
                && (dialect.isMySqlOrMariaDb() || dialect == SqlDialect.POSTGRESQL || dialect == SqlDialect.H2);
    }

    /** The shape of any table that can be queried, such as a synonym or ShardingSphere's logical table. */
    public TableShape shapeOf(SqlName name) throws SQLException {
        Optional<TableShape> shown = read(name);
        return shown.isPresent() ? shown.get() : query(name);
    }

    /** Empty if the catalog does not show the table. */
    public Optional<TableShape> read(SqlName name) throws SQLException {
        for (Location table : candidates(name)) {
            List<Column> columns = columns(table);
            if (!columns.isEmpty()) {
                return Optional.of(describe(table, columns));
            }
        }
        return Optional.empty();
    }

    private TableShape describe(Location table, List<Column> columns) throws SQLException {
        List<List<String>> uniqueKeys = uniqueKeys(table);
        List<String> primaryKey = primaryKey(table);
        List<String> visible = columns.stream().map(Column::name).toList();
        if (!visible.containsAll(primaryKey)) {
            // The application knows nothing of an invisible primary key, so a unique "id" takes its place.
            Stream<String> ids = visible.stream().filter("id"::equalsIgnoreCase);
            primaryKey = ids.filter(name -> uniqueKeys.contains(List.of(name))).toList();
        }
        List<String> foreignKeys =
                values(metadata.getImportedKeys(table.catalog, table.schema, table.table), "FKCOLUMN_NAME");
        return new TableShape(
                dialect, columns, primaryKey, uniqueKeys, foreignKeys, otherKeySource(table), showsKeyGeneration());
    }

    private TableShape query(SqlName name) throws SQLException {
        List<Column> columns = sql.query("select * from " + name + " where 1 = 0", none -> {
            ResultSetMetaData row = none.getMetaData();
            List<Column> found = new ArrayList<>();
            for (int i = 1; i <= row.getColumnCount(); i++) {
                String column = row.getColumnName(i);
                found.add(new Column(
                        column, quote(column), i - 1, row.getColumnType(i), row.isAutoIncrement(i), false, ""));
            }
            return found;
        });
        List<String> primaryKey = sharded ? primaryKey(locate(name, false)) : List.of();
        // The empty unique key stands for those that are not known.
        List<List<String>> uniqueKeys = List.of(List.of());
        OtherKeySource unknown =
                new OtherKeySource(true, !sharded && triggersCanChangeRows(), "the catalog does not show it");
        return new TableShape(dialect, columns, primaryKey, uniqueKeys, List.of(), unknown, showsKeyGeneration());
    }

    /** Whether a change of schema could lead a table's name to another table. */
    public boolean dependsOnSchema(SqlName name) throws SQLException {
        if (sharded || dialect != SqlDialect.POSTGRESQL) {
            return !sharded;
        }
        return product.firstColumn(POSTGRESQL_NAMESAKES, stored(name.last(), false))
                        .size()
                != 1;
    }

    private String quote(String identifier) throws SQLException {
        return SqlName.quote(identifier, metadata);
    }

    private SqlName.Part part(String identifier) throws SQLException {
        return new SqlName.Part(quote(identifier));
    }

    private List<Location> candidates(SqlName name) throws SQLException {
        // PostgreSQL rejects a name in another dialect's quotes.
        if (sharded || (dialect == SqlDialect.POSTGRESQL && name.toString().matches("(.*\\.)?`.*"))) {
            return List.of();
        }
        // Only the server knows its search path.
        Optional<List<Location>> found = dialect != SqlDialect.POSTGRESQL
                ? Optional.empty()
                : product.ask(same -> same.rows(
                        POSTGRESQL_LOCATION,
                        row -> new Location(null, row.getString(1), row.getString(2)),
                        name.toString()));
        // Some databases fold even a quoted name.
        return found.isPresent() ? found.get() : List.of(locate(name, false), locate(name, true));
    }

    private Location locate(SqlName name, boolean foldQuoted) throws SQLException {
        SqlName.Part qualifier = name.qualifier();
        return inSchema(qualifier == null ? null : stored(qualifier, foldQuoted), stored(name.last(), foldQuoted));
    }

    private Location inSchema(@Nullable String schema, String table) throws SQLException {
        // MySQL's drivers call a database a catalog or a schema, as they are configured.
        String catalog = sql.connection().getCatalog();
        String current = dialect.isMySqlOrMariaDb() && catalog != null
                ? catalog
                : sql.connection().getSchema();
        String home = schema == null ? current : schema;
        return new Location(dialect.isMySqlOrMariaDb() ? home : catalog, home, table);
    }

    private String stored(SqlName.Part part, boolean foldQuoted) throws SQLException {
        String name = part.unquoted();
        boolean folds = foldQuoted || !part.quoted();
        if (folds && metadata.storesUpperCaseIdentifiers()) {
            return name.toUpperCase(Locale.ROOT);
        }
        return folds && metadata.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private List<Column> columns(Location table) throws SQLException {
        List<String> invisible = dialect.isMySqlOrMariaDb()
                ? product.firstColumn(MYSQL_INVISIBLE_COLUMNS, table.schema, table.table)
                : List.of();
        List<Column> columns = new ArrayList<>();
        for (CatalogRow row : readAndClose(metadata.getColumns(table.catalog, table.schema, table.table, "%"))) {
            if (table.owns(row) && !invisible.contains(row.get("COLUMN_NAME"))) {
                columns.add(column(table, row, columns.size()));
            }
        }
        return columns;
    }

    private Column column(Location table, CatalogRow row, int position) throws SQLException {
        String name = row.get("COLUMN_NAME");
        int type = Integer.parseInt(row.get("DATA_TYPE"));
        String defaultValue = row.get("COLUMN_DEF");
        if (type == Types.DISTINCT && dialect == SqlDialect.POSTGRESQL) {
            type = Integer.parseInt(row.get("SOURCE_DATA_TYPE"));
            List<String> inherited = product.firstColumn(POSTGRESQL_DOMAIN_DEFAULT, table.schema, table.table, name);
            defaultValue = defaultValue.isEmpty() ? String.join("", inherited) : defaultValue;
        } else if (row.get("TYPE_NAME").matches("(?i)(numeric|decimal)\\b.*")) {
            // SQLite's driver calls these FLOAT.
            type = Types.NUMERIC;
        }
        if (dialect.isMySqlOrMariaDb() && BARE_TEXT.matcher(defaultValue).matches()) {
            defaultValue = "'" + defaultValue + "'";
        }
        boolean automatic = row.get("IS_AUTOINCREMENT").equals("YES");
        boolean computed = isKnownProduct() && row.get("IS_GENERATEDCOLUMN").equals("YES");
        return new Column(name, quote(name), position, type, automatic, computed, defaultValue);
    }

    private List<String> primaryKey(Location table) throws SQLException {
        return values(metadata.getPrimaryKeys(table.catalog, table.schema, table.table), "COLUMN_NAME").stream()
                .distinct()
                .toList();
    }

    private List<List<String>> uniqueKeys(Location table) throws SQLException {
        List<CatalogRow> rows =
                readAndClose(metadata.getIndexInfo(table.catalog, table.schema, table.table, true, true));
        rows.removeIf(
                row -> row.get("INDEX_NAME").isEmpty() || row.get("NON_UNIQUE").matches("(?i)1|t|true"));
        Map<String, List<String>> byIndex = rows.stream()
                .collect(groupingBy(row -> row.get("INDEX_NAME"), mapping(row -> row.get("COLUMN_NAME"), toList())));
        return List.copyOf(byIndex.values());
    }

    private OtherKeySource otherKeySource(Location table) throws SQLException {
        Optional<OtherKeySource> shown =
                showsKeyGeneration() ? product.ask(same -> shownKeySource(table)) : Optional.empty();
        return shown.orElse(new OtherKeySource(true, triggersCanChangeRows(), "it may have a trigger"));
    }

    private OtherKeySource shownKeySource(Location table) throws SQLException {
        if (list(table, VIEWS).stream().anyMatch(table::owns)) {
            return new OtherKeySource(true, true, "it is a view of a table that may generate the keys");
        } else if (version.contains("TiDB")) {
            String show = "show create table " + quote(String.valueOf(table.schema)) + "." + quote(table.table);
            return sql.rows(show, row -> row.getString(2)).get(0).contains("AUTO_RANDOM")
                    ? new OtherKeySource(true, true, "the database generates its AUTO_RANDOM key")
                    : OtherKeySource.NONE;
        }
        String query = dialect == SqlDialect.POSTGRESQL ? POSTGRESQL_TRIGGERS : STANDARD_TRIGGERS;
        List<String> triggers = sql.rows(query, row -> row.getString(1), table.schema, table.table);
        if (!triggers.isEmpty()) {
            return new OtherKeySource(true, true, "it has the before-insert trigger " + triggers.get(0));
        }
        return hidesTriggers(table)
                ? new OtherKeySource(false, true, "MySQL hides any trigger from a user without the TRIGGER privilege")
                : OtherKeySource.NONE;
    }

    private boolean triggersCanChangeRows() {
        return dialect != SqlDialect.SQLITE;
    }

    /** MySQL shows a table's triggers only to users who have the TRIGGER right on it. */
    private boolean hidesTriggers(Location table) throws SQLException {
        return dialect.isMySqlOrMariaDb()
                && !version.contains("MariaDB")
                && !MySqlRights.has(sql, "TRIGGER", String.valueOf(table.schema), table.table);
    }
}
