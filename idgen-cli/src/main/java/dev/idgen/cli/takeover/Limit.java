package dev.idgen.cli.takeover;

import dev.idgen.cli.takeover.TargetDatabase.Name;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.KeyColumn;
import java.sql.SQLException;
import java.util.List;

/**
 * An id above which the old writers' inserts would fail, so that their generator must stay well below it.
 *
 * @param cause names the column or table for the operator
 * @param remedy the sentence that says how to raise the limit
 */
record Limit(String cause, long maxValue, String remedy) {
    static Limit ofColumn(String column, long maxValue) {
        return new Limit(column, maxValue, "Widen the column first.");
    }

    /** For a column whose table the operator has not named. */
    static Limit ofColumn(SqlRunner sql, Name table, String quotedColumn) throws SQLException {
        Locks.requireReadable(sql, table);
        ColumnType type = ColumnType.read(sql.connection(), new KeyColumn(table.inSql(), quotedColumn));
        return ofColumn(table + "." + quotedColumn + ", which draws from the same sequence", type.maxValue());
    }

    /** @param upperBounds of the partitions by ranges of the id, if any. One that is no number, as MAXVALUE, is no limit */
    static Limit ofPartitions(Name table, List<String> upperBounds) {
        long maxValue = upperBounds.stream()
                .mapToLong(bound -> bound.matches("-?\\d{1,18}") ? Long.parseLong(bound) - 1 : Long.MAX_VALUE)
                .max()
                .orElse(Long.MAX_VALUE);
        return new Limit("The partitions of " + table, maxValue, "Add a partition first.");
    }
}
