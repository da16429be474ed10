package dev.idgen.jdbc;

import dev.idgen.Counter;
import dev.idgen.StoreSetupException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SQL for one table of counters. It is the same on every database; subclasses know the layout. */
abstract sealed class CounterTable permits IdgenTable, ForeignTable {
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

    abstract Counter counterIn(ResultSet row) throws SQLException;

    /** Returns false, or throws a constraint violation, if the row is no longer as in {@code before}. */
    abstract boolean replace(Session session, String name, @Nullable Counter before, @Nullable Counter after)
            throws SQLException;

    /** Whether an absent row may be inserted. */
    abstract boolean creates(String name);

    abstract StoreSetupException missingRow(String name);

    /** For an operator whose table is missing or differs. */
    abstract String describeShape(Dialect dialect);

    void probe(Session session) throws SQLException {
        session.query("select 1 from " + table + " where 1 = 0", List.of(), row -> {});
    }

    @Nullable
    Counter read(Session session, String name) throws SQLException {
        List<Counter> rows = new ArrayList<>();
        session.query(select + " where " + keyColumn + " = ?", List.of(name), row -> rows.add(counterIn(row)));
        if (rows.size() > 1) {
            throw new StoreSetupException(
                    "The table " + table + " has " + rows.size() + " rows for \"" + name + "\".",
                    "Keep the one with the highest " + maxColumn + ", and make " + keyColumn + " the primary key.",
                    null);
        }
        return rows.isEmpty() ? null : rows.get(0);
    }

    Map<String, Counter> read(Session session, Set<String> names) throws SQLException {
        if (names.isEmpty() || names.size() > LONGEST_IN_LIST) {
            Map<String, Counter> all = readAll(session);
            all.keySet().retainAll(names);
            return all;
        }
        String marks = String.join(", ", Collections.nCopies(names.size(), "?"));
        return readWhere(session, " where " + keyColumn + " in (" + marks + ")", List.copyOf(names));
    }

    Map<String, Counter> readAll(Session session) throws SQLException {
        return readWhere(session, "", List.of());
    }

    private Map<String, Counter> readWhere(Session session, String where, List<String> names) throws SQLException {
        Map<String, Counter> counters = new HashMap<>();
        session.query(select + where, names, row -> counters.put(row.getString(1), counterIn(row)));
        return counters;
    }

    /** An UPDATE, because SELECT ... FOR UPDATE is spelt differently or missing on some databases. */
    void lock(Session session, String name) throws SQLException {
        session.update(
                "update " + table + " set " + maxColumn + " = " + maxColumn + " where " + keyColumn + " = ?",
                List.of(name));
    }

    /** {@code insert} follows the table's name, and has %s where the key belongs. */
    StoreSetupException missingRow(String name, String reason, String insert) {
        return new StoreSetupException(
                StoreSetupException.Kind.MISSING_COUNTER,
                "The table " + table + " has no row for \"" + name + "\", and " + reason + ".",
                "If the key is spelt right and has never been used, run: insert into " + table + " "
                        + insert.replace("%s", "'" + name.replace("'", "''") + "'"),
                null);
    }
}
