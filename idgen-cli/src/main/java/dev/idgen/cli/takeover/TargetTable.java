package dev.idgen.cli.takeover;

import dev.idgen.cli.takeover.TargetDatabase.Name;
import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table that is taken over, and its id column. */
record TargetTable(SqlRunner sql, Name name, Column column, ColumnType type) {
    /** Without {@code typedColumn} it takes the column that the nodes take for the id. */
    static TargetTable read(SqlRunner sql, Name name, @Nullable String typedColumn) throws SQLException {
        Locks.requireReadable(sql, name);
        TableShape shape = new Catalog(sql.connection()).shapeOf(SqlName.parse(name.inSql()));
        Column column = typedColumn == null
                ? shape.idColumn()
                        .orElseThrow(() -> new CommandException(
                                "Cannot tell which column of " + name + " holds the ids. Name it with --column."))
                : columnNamed(shape, typedColumn.strip())
                        .orElseThrow(
                                () -> new CommandException(name + " has no column " + Keys.quote(typedColumn) + "."));
        if (!column.holdsNumbers()) {
            throw new CommandException(name + "." + column.name() + " does not hold whole numbers.");
        }
        KeyColumn inSql = new KeyColumn(name.inSql(), column.quotedName());
        return new TargetTable(sql, name, column, ColumnType.read(sql.connection(), inSql));
    }

    private static Optional<Column> columnNamed(TableShape shape, String typed) {
        return typed.isEmpty() ? Optional.empty() : shape.column(new SqlName.Part(typed).unquoted());
    }

    long highestId() throws SQLException {
        return highestIdUpTo(Long.MAX_VALUE);
    }

    long highestIdUpTo(long limit) throws SQLException {
        return selectWhereId("max(" + column.quotedName() + ")", "<= " + limit);
    }

    long countIdsAbove(long value) throws SQLException {
        return selectWhereId("count(*)", "> " + value);
    }

    private long selectWhereId(String result, String comparison) throws SQLException {
        Locks.requireReadable(sql, name);
        return KeyColumn.highest(
                sql, "select " + result + " from " + name.inSql() + " where " + column.quotedName() + " " + comparison);
    }

    @Override
    public String toString() {
        return name + "." + column.name();
    }
}
