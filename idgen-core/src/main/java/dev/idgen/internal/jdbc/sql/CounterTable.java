package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.StoreSetupException;
import dev.idgen.jdbc.TableLayout;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SQL for one table of counters. It is the same on every database; subclasses know the layout. */
public abstract sealed class CounterTable permits IdgenTable, ForeignTable {
    private static final int LONGEST_IN_LIST = 500;

    final String table;
    final String keyColumn;
    final String maxColumn;
    final String select;

    /** {@link #counterIn} gets the columns in this order. */
    CounterTable(String table, String keyColumn, String maxColumn, String otherColumns) {
        this.table = table;
        this.keyColumn = keyColumn;
        this.maxColumn = maxColumn;
        this.select = "select " + keyColumn + ", " + maxColumn + ", " + otherColumns + " from " + table;
    }

    public static CounterTable of(TableLayout layout, String table, boolean createRows) {
        return layout == TableLayout.IDGEN ? new IdgenTable(table, createRows) : ForeignTable.of(layout, table);
    }

    abstract Counter counterIn(ResultSet row) throws SQLException;

    /** Returns false, or throws a constraint violation, if the row is no longer as in {@code before}. */
    abstract boolean replace(SqlRunner runner, String name, @Nullable Counter before, @Nullable Counter after)
            throws SQLException;

    /** Whether an absent row may be inserted. */
    abstract boolean creates(String name);

    abstract StoreSetupException missingRow(String name);

    /** For an operator whose table is missing or differs. */
    public abstract String describeShape(SqlDialect dialect);

    public void probe(SqlRunner runner) throws SQLException {
        runner.query("select 1 from " + table + " where 1 = 0", List.of(), row -> 1);
    }

    @Nullable
    Counter read(SqlRunner runner, String name) throws SQLException {
        List<Counter> rows = runner.query(select + " where " + keyColumn + " = ?", List.of(name), this::counterIn);
        if (rows.size() > 1) {
            throw new StoreSetupException(
                    "The table " + table + " has " + rows.size() + " rows for \"" + name + "\".",
                    "Keep the one with the highest " + maxColumn + ", and make " + keyColumn + " the primary key.",
                    null);
        }
        return rows.isEmpty() ? null : rows.get(0);
    }

    public Map<String, Counter> read(SqlRunner runner, Set<String> names) throws SQLException {
        if (names.isEmpty() || names.size() > LONGEST_IN_LIST) {
            Map<String, Counter> all = readAll(runner);
            all.keySet().retainAll(names);
            return all;
        }
        String marks = String.join(", ", Collections.nCopies(names.size(), "?"));
        return readWhere(runner, " where " + keyColumn + " in (" + marks + ")", List.copyOf(names));
    }

    public Map<String, Counter> readAll(SqlRunner runner) throws SQLException {
        return readWhere(runner, "", List.of());
    }

    private Map<String, Counter> readWhere(SqlRunner runner, String where, List<String> names) throws SQLException {
        Map<String, Counter> counters = new HashMap<>();
        runner.query(select + where, names, row -> Map.entry(row.getString(1), counterIn(row)))
                .forEach(row -> counters.put(row.getKey(), row.getValue()));
        return counters;
    }

    /** An UPDATE, because SELECT ... FOR UPDATE is spelt differently or missing on some databases. */
    void lock(SqlRunner runner, String name) throws SQLException {
        runner.update(
                "update " + table + " set " + maxColumn + " = " + maxColumn + " where " + keyColumn + " = ?",
                List.of(name));
    }

    /** {@code insert} follows the table's name, and has %s where the key belongs. */
    StoreSetupException missingRow(String name, String reason, String insert) {
        return new StoreSetupException(
                StoreSetupException.Kind.UNUSABLE_KEY,
                "The table " + table + " has no row for \"" + name + "\", and " + reason + ".",
                "If the key is spelt right and has never been used, run: insert into " + table + " "
                        + insert.replace("%s", "'" + name.replace("'", "''") + "'"),
                null);
    }
}
