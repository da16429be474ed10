package dev.idgen.internal.table;

import dev.idgen.internal.jdbc.sql.MissingTable;
import dev.idgen.internal.jdbc.sql.Savepoints;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.table.KeyColumn.GeneratorQuery;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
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
    // The view's last_value is null if the user has no right on the sequence, or if it is new or was restarted.
    private static final String POSTGRESQL_IDENTITY = "select name, last_value, has_sequence_privilege(name, 'SELECT')"
            + " from pg_get_serial_sequence(to_regclass(?)::text, ?) name"
            + " join pg_sequences on format('%I.%I', schemaname, sequencename) = name";
    // The sequence in a column's default, which several tables may share. An identity column has no default.
    private static final String POSTGRESQL_DEFAULT = """
            select format('%I.%I', nspname, relname), last_value, has_sequence_privilege(c.oid, 'SELECT')
            from pg_attribute
              join pg_attrdef d on adrelid = attrelid and adnum = attnum
              join pg_depend on classid = 'pg_attrdef'::regclass and objid = d.oid
              join pg_class c on c.oid = refobjid
              join pg_namespace n on n.oid = relnamespace
              join pg_sequences on schemaname = nspname and sequencename = relname
            where attrelid = to_regclass(?) and attname = ?""";
    private static final String H2 = "select identity_base - 1 from information_schema.columns"
            + " where table_schema = ? and table_name = ? and column_name = ?";
    private static final String SQLITE = "select seq from sqlite_sequence where name = ? collate nocase";
    private static final String SQLITE_HAS_LIST = "select 1 from sqlite_master where name = 'sqlite_sequence'";

    private GeneratedKeys() {}

    /** The last key that the column has generated. If the database does not tell, it is 0, and the log says so. */
    public static long last(Connection connection, KeyColumn column) {
        return last(
                connection,
                column,
                cause -> LOG.warn(
                        "Cannot read how far the generator of {} has counted: {}", column, cause.getMessage()));
    }

    static long last(Connection connection, KeyColumn column, Consumer<SQLException> ifUnknown) {
        return read(
                connection,
                sql -> sql.query(column.selectNothing(), none -> last(sql, column, none.getMetaData())),
                ifUnknown);
    }

    /** No key from the column's separate sequence or table is higher. It is 0 if there is none, or it was dropped. */
    static long lastOfOldGenerator(Connection connection, KeyColumn column, Consumer<SQLException> ifUnknown) {
        GeneratorQuery query = column.generator();
        if (query == null) {
            return 0;
        }
        long next = read(connection, sql -> nextValue(sql, query), ifUnknown);
        return Math.max(0, next * query.idsPerValue() - 1);
    }

    private static long nextValue(SqlRunner sql, GeneratorQuery query) throws SQLException {
        try {
            return Savepoints.around(
                    sql,
                    same -> KeyColumn.highest(
                            same, query.sql(), query.parameters().toArray()));
        } catch (SQLException e) {
            String table = query.table();
            if (table == null ? SqlErrors.isMissingSequence(e) : new MissingTable(sql, table).explains(e)) {
                return 0;
            }
            throw e;
        }
    }

    private static long read(
            Connection connection, SqlFunction<SqlRunner, Long> query, Consumer<SQLException> ifUnknown) {
        try {
            return Savepoints.around(SqlRunner.on(connection, Duration.ZERO), query);
        } catch (SQLException e) {
            ifUnknown.accept(e);
        } catch (RuntimeException e) {
            // ShardingSphere refuses queries with unchecked exceptions.
            ifUnknown.accept(new SQLException(e.toString(), e));
        }
        return 0;
    }

    private static long last(SqlRunner sql, KeyColumn column, ResultSetMetaData names) throws SQLException {
        String table = names.getTableName(1);
        return switch (sql.dialect()) {
            case MYSQL, MARIADB -> {
                // MySQL 8 may answer from a day-old cache in information_schema. But ANSI mode hides the table's
                // options.
                String definition = sql.rows("show create table " + column.table(), row -> row.getString(2))
                        .get(0);
                yield definition.contains("\n) ENGINE=")
                        ? fromDefinition(definition)
                        : KeyColumn.highest(sql, MYSQL, names.getCatalogName(1), table);
            }
            case POSTGRESQL -> onPostgres(sql, column.table(), names.getColumnName(1));
            case H2 -> KeyColumn.highest(sql, H2, names.getSchemaName(1), table, names.getColumnName(1));
            // Only a table with AUTOINCREMENT remembers its deleted rows, and the first such table creates that list.
            case SQLITE -> sql.query(SQLITE_HAS_LIST, ResultSet::next) ? KeyColumn.highest(sql, SQLITE, table) : 0;
            default -> throw new SQLFeatureNotSupportedException("idgen knows no way to ask this database");
        };
    }

    private static long onPostgres(SqlRunner sql, String table, String column) throws SQLException {
        for (String query : List.of(POSTGRESQL_DEFAULT, POSTGRESQL_IDENTITY)) {
            List<Long> found = sql.rows(query, sequence -> fromSequence(sql, sequence), table, column);
            if (!found.isEmpty()) {
                return Collections.max(found);
            }
        }
        throw new SQLException("the catalog does not show its sequence");
    }

    private static long fromSequence(SqlRunner sql, ResultSet sequence) throws SQLException {
        String name = sequence.getString(1);
        if (sequence.getObject(2) != null) {
            return sequence.getLong(2);
        } else if (!sequence.getBoolean(3)) {
            throw new SQLException("the user lacks the right SELECT on the sequence " + name);
        }
        return KeyColumn.highest(
                sql, "select case when is_called then last_value else last_value - 1 end from " + name);
    }

    private static long fromDefinition(String definition) {
        Matcher next = AUTO_INCREMENT.matcher(definition);
        return next.find() ? KeyColumn.clamp(new BigDecimal(next.group(1)).subtract(BigDecimal.ONE)) : 0;
    }
}
