package dev.idgen.jdbc;

import dev.idgen.Counter;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.CoreSettings;
import dev.idgen.internal.Keys;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SQL of idgen's counter table. It is the same on every database. */
final class CounterTable {
    private static final int LONGEST_IN_LIST = 500;
    private static final String UNCHANGED =
            " where name = ? and max_id = ? and floor_id = ? and step = ? and stride = ? and residue = ?";

    private final String table;
    private final String select;
    private final boolean createRows;

    CounterTable(String table, boolean createRows) {
        this.table = table;
        this.select = "select name, max_id, floor_id, step, stride, residue, description from " + table;
        this.createRows = createRows;
    }

    void probe(Session session) throws SQLException {
        session.query("select 1 from " + table + " where 1 = 0", List.of(), row -> {});
    }

    @Nullable
    Counter read(Session session, String name) throws SQLException {
        List<Counter> rows = new ArrayList<>();
        session.query(select + " where name = ?", List.of(name), row -> rows.add(counterIn(row)));
        if (rows.size() > 1) {
            throw new StoreSetupException(
                    "The table " + table + " has " + rows.size() + " rows for \"" + name + "\".",
                    "Keep the one with the highest max_id, and make the column name the primary key.",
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
        return readWhere(session, " where name in (" + marks + ")", List.copyOf(names));
    }

    Map<String, Counter> readAll(Session session) throws SQLException {
        return readWhere(session, "", List.of());
    }

    private Map<String, Counter> readWhere(Session session, String where, List<String> names) throws SQLException {
        Map<String, Counter> counters = new HashMap<>();
        session.query(select + where, names, row -> counters.put(row.getString(1), counterIn(row)));
        return counters;
    }

    private static Counter counterIn(ResultSet row) throws SQLException {
        return new Counter(
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getInt(5),
                row.getInt(6),
                Objects.requireNonNullElse(row.getString(7), ""));
    }

    /** An UPDATE, because SELECT ... FOR UPDATE is spelt differently or missing on some databases. */
    void lock(Session session, String name) throws SQLException {
        session.update("update " + table + " set max_id = max_id where name = ?", List.of(name));
    }

    /** Whether an absent row may be inserted. */
    boolean creates(String name) {
        return createRows || Keys.isOwn(name);
    }

    StoreSetupException missingRow(String name) {
        return new StoreSetupException(
                "The table " + table + " has no row for \"" + name + "\", and " + CoreSettings.CREATE_ROWS.name()
                        + " is off.",
                "If the key is spelt right, run: insert into " + table + " (name, max_id) values ('"
                        + name.replace("'", "''") + "', 0)",
                null);
    }

    /** Returns false, or throws a constraint violation, if the row is no longer as in {@code before}. */
    boolean replace(Session session, String name, @Nullable Counter before, @Nullable Counter after)
            throws SQLException {
        List<Object> parameters = new ArrayList<>();
        if (after != null) {
            parameters.addAll(numbersOf(after));
        }
        // An operator's new description is not compared, so it is written only by a change that means to.
        boolean describe =
                after != null && (before == null || !before.description().equals(after.description()));
        if (after != null && describe) {
            parameters.add(after.description());
        }
        parameters.add(name);
        if (before != null) {
            parameters.addAll(numbersOf(before));
        }
        String sql;
        if (before == null) {
            sql = "insert into " + table + " (max_id, floor_id, step, stride, residue, description, name, updated_at)"
                    + " values (?, ?, ?, ?, ?, ?, ?, current_timestamp)";
        } else if (after == null) {
            sql = "delete from " + table + UNCHANGED;
        } else {
            sql = "update " + table + " set max_id = ?, floor_id = ?, step = ?, stride = ?, residue = ?,"
                    + (describe ? " description = ?," : "") + " updated_at = current_timestamp" + UNCHANGED;
        }
        return session.update(sql, parameters) == 1;
    }

    private static List<Object> numbersOf(Counter counter) {
        return List.of(counter.maxId(), counter.floor(), counter.step(), counter.stride(), counter.residue());
    }
}
