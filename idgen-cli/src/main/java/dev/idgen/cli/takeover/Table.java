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
record Table(Sql sql, Name name, String column, ColumnType type) {
    private static final Set<Integer> NUMBER_TYPES =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL);

    private record Column(String name, boolean isNumber, boolean generatesKeys) {}

    /** Without {@code typedColumn} it takes the primary key or, if that has several columns, the generated one. */
    static Table read(Sql sql, Name name, @Nullable String typedColumn) throws SQLException {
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
        return new Table(sql, name, column.name, ColumnType.read(sql.connection(), inSql));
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
        return sql.number("select max(" + sql.quote(column) + ")" + rowsWhereId("<= " + limit));
    }

    long countIdsAbove(long value) throws SQLException {
        return sql.number("select count(*)" + rowsWhereId("> " + value));
    }

    private String rowsWhereId(String comparison) throws SQLException {
        return " from " + name.inSql() + " where " + sql.quote(column) + " " + comparison;
    }

    @Override
    public String toString() {
        return name + "." + column;
    }
}
