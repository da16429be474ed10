package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.table.KeyColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** AUTO_INCREMENT on MySQL and MariaDB, and MariaDB's sequences. */
record MySqlDatabase(SqlRunner sql, boolean mariaDb) implements TargetDatabase {
    static final String IN_CATALOG = " from information_schema.tables where table_schema = ? and table_name = ?";

    /** Otherwise MySQL's catalog answers from a cache that may be a day old. */
    static final String NO_CACHED_STATISTICS = "set session information_schema_stats_expiry = 0";

    private static final String UPPER_BOUNDS = """
            select partition_description from information_schema.partitions
            where table_schema = ? and table_name = ?
                and partition_method like 'RANGE%' and replace(partition_expression, '`', '') = ?""";

    private static final String NARROW_COLUMNS_OF_SEQUENCE = """
            select table_name, column_name from information_schema.columns
            where table_schema = ? and column_default = ? and data_type <> 'bigint' and privileges like '%select%'""";

    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)");
    private static final Pattern NEXT_VALUE = Pattern.compile("nextval\\((`.+`)\\)");

    /** How some versions of Galera, and Percona's cluster in its strict mode, refuse GET_LOCK. */
    private static final List<Integer> NO_USER_LOCKS = List.of(1235, 1105);

    static MySqlDatabase of(SqlRunner sql) throws SQLException {
        String version = sql.rows("select version()", row -> row.getString(1)).get(0);
        boolean mariaDb = version.contains("MariaDB");
        if (!keepsAutoIncrement(version)) {
            throw new CommandException("A takeover needs MySQL 8.0 or MariaDB 10.3, but the server is " + version
                    + ". It forgets AUTO_INCREMENT at a restart, and would then count in idgen's range.");
        }
        if (!mariaDb) {
            sql.execute(List.of(NO_CACHED_STATISTICS));
        }
        return new MySqlDatabase(sql, mariaDb);
    }

    static boolean keepsAutoIncrement(String version) {
        Matcher number = VERSION.matcher(version);
        int least = version.contains("MariaDB") ? 10_03 : 8_00;
        return number.lookingAt()
                && Integer.parseInt(number.group(1)) * 100 + Integer.parseInt(number.group(2)) >= least;
    }

    @Override
    public Optional<Name> findTable(String typed) throws SQLException {
        return find(typed, "table_type in ('BASE TABLE', 'SYSTEM VERSIONED')");
    }

    private Optional<Name> find(String typed, String condition) throws SQLException {
        SqlName name = SqlName.parse(typed);
        // The parser reads only the start of "my-orders", which may be another table's name.
        if (name.parts().size() > 2 || !withoutSpaces(name.toString()).equals(withoutSpaces(typed))) {
            throw new CommandException(
                    Keys.quote(typed) + " is not a name as it stands in SQL. It may need back-quotes.");
        }
        SqlName.Part qualifier = name.qualifier();
        String database = qualifier == null
                ? Objects.requireNonNullElse(sql.connection().getCatalog(), "")
                : qualifier.unquoted();
        return sql
                .rows(
                        "select table_schema, table_name" + IN_CATALOG + " and " + condition,
                        row -> nameOf(row.getString(1), row.getString(2)),
                        database,
                        name.last().unquoted())
                .stream()
                .findFirst();
    }

    private static String withoutSpaces(String text) {
        return text.replaceAll("\\s", "");
    }

    private Name nameOf(String database, String name) throws SQLException {
        var metadata = sql.connection().getMetaData();
        return new Name(database, null, name, SqlName.quote(database, metadata) + "." + SqlName.quote(name, metadata));
    }

    @Override
    public Optional<Generator> findSequence(TargetTable table, String typed) throws SQLException {
        Name name = find(typed, "table_type = 'SEQUENCE'").orElse(null);
        return name == null ? Optional.empty() : Optional.of(MariaDbSequence.read(sql, name));
    }

    @Override
    public Optional<Generator> findColumnGenerator(TargetTable table) throws SQLException {
        Name name = table.name();
        if (!table.type().generatesKeys()) {
            Matcher draw = NEXT_VALUE.matcher(table.column().defaultValue());
            return draw.find() ? findSequence(table, draw.group(1)) : Optional.empty();
        }
        String engine = sql.rows("select engine" + IN_CATALOG, row -> row.getString(1), name.catalog(), name.name())
                .get(0);
        if (!engine.equalsIgnoreCase("InnoDB")) {
            throw new CommandException(
                    "A takeover needs InnoDB, but " + name + " uses " + engine
                            + ". Convert it with \"alter table " + name.inSql()
                            + " engine = InnoDB\", which blocks its writers"
                            + " meanwhile. Or leave it out, here and in the new nodes' settings, and move it later with a short stop.");
        }
        return Optional.of(new AutoIncrement(table, mariaDb));
    }

    @Override
    public Limit partitionLimit(TargetTable table) throws SQLException {
        Name name = table.name();
        return Limit.ofPartitions(
                name,
                sql.rows(
                        UPPER_BOUNDS,
                        row -> row.getString(1),
                        name.catalog(),
                        name.name(),
                        table.column().name()));
    }

    /** Only in the sequence's own database, since the catalog would have to open every table of the server. */
    @Override
    public List<Limit> columnLimits(Generator generator) throws SQLException {
        if (!(generator instanceof MariaDbSequence sequence)) {
            return List.of();
        }
        String database = sequence.name().catalog();
        return sql.rows(
                NARROW_COLUMNS_OF_SEQUENCE,
                row -> Limit.ofColumn(
                        sql,
                        nameOf(database, row.getString(1)),
                        SqlName.quote(row.getString(2), sql.connection().getMetaData())),
                database,
                "nextval(" + sequence.name().inSql() + ")");
    }

    /** Two ALTERs that have both been found to raise the counter could otherwise run in the wrong order. */
    @Override
    public void excludeOtherStarts(Name table) throws SQLException {
        try {
            if (KeyColumn.highest(sql, "select get_lock(?, 1)", "idgen:" + Keys.hash(table.catalog())) == 0) {
                throw new CommandException("Somebody else is starting a takeover in " + table.catalog()
                        + ". Nothing was changed. Run the command again when that one has ended.");
            }
        } catch (SQLException e) {
            // Such a lock would not reach a cluster's other members anyway. The ALTER's own condition remains.
            if (!NO_USER_LOCKS.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }

    /** MariaDB's SETVAL never lowers a sequence. */
    private record MariaDbSequence(SqlRunner sql, Name name, long increment, long idsPerDraw, long maxValue)
            implements Generator {
        static MariaDbSequence read(SqlRunner sql, Name name) throws SQLException {
            // An increment of 0 stands for the server's own.
            String query = "select if(increment = 0, @@auto_increment_increment, increment), greatest(cache_size, 1)"
                    + " from " + name.inSql();
            long maxValue = KeyColumn.highest(sql, "select maximum_value from " + name.inSql());
            return sql.rows(
                            query,
                            row -> new MariaDbSequence(
                                    sql, name, row.getLong(1), row.getLong(1) * row.getLong(2), maxValue))
                    .get(0);
        }

        @Override
        public String sequence() {
            return name.inSql();
        }

        @Override
        public long position() throws SQLException {
            return KeyColumn.highest(sql, "select next_not_cached_value from " + name.inSql()) - increment;
        }

        @Override
        public List<String> movePast(long target, long lastSafePosition, boolean queue) {
            return List.of("select setval(" + name.inSql() + ", " + target + ") from " + name.inSql()
                    + " where next_not_cached_value <= " + (lastSafePosition + increment));
        }

        @Override
        public List<String> rehearsal(boolean queue) {
            return List.of("select setval(" + name.inSql() + ", 0) from " + name.inSql() + " where 1 = 0");
        }

        @Override
        public String toString() {
            return "the sequence " + name.name();
        }
    }
}
