package dev.idgen.cli.takeover;

import dev.idgen.cli.takeover.Dialect.Name;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table that is taken over, and its id column. */
record TargetTable(Sql sql, Name name, String column, ColumnType type) {
    private static final int LOCK_WAIT_SECONDS = 5;
    private static final Set<Integer> NUMBER_TYPES =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL);

    private record Column(String name, boolean isNumber, boolean generatesKeys) {}

    /** Without {@code typedColumn} it takes the primary key or, if that has several columns, the generated one. */
    static TargetTable read(Sql sql, Name name, @Nullable String typedColumn) throws SQLException {
        requireUnlocked(sql, name);
        List<String> primaryKey = primaryKey(sql, name);
        List<Column> candidates = columns(sql, name).stream()
                .filter(column -> typedColumn != null
                        ? column.name.equalsIgnoreCase(typedColumn.strip().replaceAll("^[`\"]|[`\"]$", ""))
                        : primaryKey.size() == 1 ? primaryKey.contains(column.name) : column.generatesKeys)
                .toList();
        if (candidates.size() != 1) {
            throw new CommandException(
                    typedColumn != null
                            ? name + " has no column " + Keys.quote(typedColumn) + "."
                            : "Cannot tell which column of " + name + " holds the ids. Name it with --column.");
        }
        Column column = candidates.get(0);
        if (!column.isNumber) {
            throw new CommandException(name + "." + column.name + " does not hold whole numbers.");
        }
        KeyColumn inSql = new KeyColumn(name.inSql(), sql.quote(column.name));
        return new TargetTable(sql, name, column.name, ColumnType.read(sql.connection(), inSql));
    }

    /** A query of no rows can be slow only for a lock, so it gets a limit that a real one could not keep. */
    private static void requireUnlocked(Sql sql, Name name) throws SQLException {
        if (!sql.answersWithin(LOCK_WAIT_SECONDS, "select 1 from " + name.inSql() + " where 1 = 0")) {
            throw new CommandException(name + " is locked by another session. Run the command again when it is free.");
        }
    }

    private static List<String> primaryKey(Sql sql, Name name) throws SQLException {
        try (ResultSet rows =
                sql.connection().getMetaData().getPrimaryKeys(name.catalog(), name.schema(), name.name())) {
            List<String> columns = new ArrayList<>();
            while (rows.next()) {
                columns.add(rows.getString("COLUMN_NAME"));
            }
            return columns;
        }
    }

    private static List<Column> columns(Sql sql, Name name) throws SQLException {
        try (Statement statement = sql.connection().createStatement();
                ResultSet none = statement.executeQuery("select * from " + name.inSql() + " where 1 = 0")) {
            ResultSetMetaData all = none.getMetaData();
            List<Column> columns = new ArrayList<>();
            for (int i = 1; i <= all.getColumnCount(); i++) {
                boolean isNumber = NUMBER_TYPES.contains(all.getColumnType(i));
                columns.add(new Column(all.getColumnName(i), isNumber, all.isAutoIncrement(i)));
            }
            return columns;
        }
    }

    long highestId() throws SQLException {
        return highestIdUpTo(Long.MAX_VALUE);
    }

    long highestIdUpTo(long limit) throws SQLException {
        return selectWhereId("max(" + sql.quote(column) + ")", "<= " + limit);
    }

    long countIdsAbove(long value) throws SQLException {
        return selectWhereId("count(*)", "> " + value);
    }

    private long selectWhereId(String result, String comparison) throws SQLException {
        requireUnlocked(sql, name);
        return sql.number(
                "select " + result + " from " + name.inSql() + " where " + sql.quote(column) + " " + comparison);
    }

    @Override
    public String toString() {
        return name + "." + column;
    }
}
