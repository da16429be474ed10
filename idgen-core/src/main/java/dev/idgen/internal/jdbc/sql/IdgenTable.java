package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** idgen's own layout, which has a column for every field of a {@link Counter}. */
final class IdgenTable extends CounterTable {
    private static final String INSERTED =
            " (name, description, max_id, floor_id, step, stride, residue, birth, updated_at)"
                    + " values (?, ?, ?, ?, ?, ?, ?, ?, current_timestamp)";
    private static final String UNCHANGED =
            "max_id = ? and floor_id = ? and step = ? and stride = ? and residue = ? and birth = ?";

    /**
     * A replica that repeats our statements must catch up even if its row has once fallen behind, or it would drop every
     * later change. On the primary, only a counter that was set back just now can match, and raising that is safe.
     */
    private static final String UNCHANGED_OR_BEHIND = "(" + UNCHANGED + " or max_id < ? and floor_id <= ?)";

    private final boolean createRows;

    IdgenTable(String table, boolean createRows) {
        super(table, "name", "max_id", "floor_id, step, stride, residue, birth, description");
        this.createRows = createRows;
    }

    @Override
    Counter counterIn(ResultSet row) throws SQLException {
        return new Counter(
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getInt(5),
                row.getInt(6),
                row.getLong(7),
                Objects.requireNonNullElse(row.getString(8), ""));
    }

    @Override
    boolean creates(String name) {
        return createRows || Keys.isOwn(name);
    }

    @Override
    public String describeShape(SqlDialect dialect) {
        return "To create it, run:\n" + dialect.ddl(table) + ";";
    }

    @Override
    boolean replace(SqlRunner runner, String name, @Nullable Counter before, @Nullable Counter after)
            throws SQLException {
        if (before == null) {
            return insert(runner, name, Objects.requireNonNull(after));
        }
        List<Object> parameters = new ArrayList<>();
        String action = "delete from " + table;
        if (after != null) {
            action = "update " + table + " set max_id = ?, floor_id = ?, step = ?, stride = ?, residue = ?, birth = ?,"
                    + " updated_at = current_timestamp";
            parameters.addAll(numbersOf(after));
            // An operator's new description is not compared, so it is written only by a change that means to.
            if (!before.description().equals(after.description())) {
                action += ", description = ?";
                parameters.add(after.description());
            }
        }
        parameters.add(name);
        parameters.addAll(numbersOf(before));
        // idgen's own rows are how it notices a loss, so a write must not hide that one has been set back.
        boolean raisesCounter = after != null && after.maxId() > before.maxId() && !Keys.isOwn(name);
        if (raisesCounter) {
            parameters.addAll(List.of(before.maxId(), before.floor()));
        }
        String sql = action + " where name = ? and " + (raisesCounter ? UNCHANGED_OR_BEHIND : UNCHANGED);
        return after == null ? runner.delete(sql, parameters.toArray()) : runner.write(sql, parameters.toArray());
    }

    private boolean insert(SqlRunner runner, String name, Counter counter) throws SQLException {
        if (!creates(name)) {
            throw missingRow(name, CoreSettings.CREATE_ROWS.name() + " is off", "(name, max_id) values (%s, 0)");
        }
        List<Object> parameters = new ArrayList<>(List.of(name, counter.description()));
        parameters.addAll(numbersOf(counter));
        return runner.write("insert into " + table + INSERTED, parameters.toArray());
    }

    private static List<Object> numbersOf(Counter counter) {
        return List.of(
                counter.maxId(), counter.floor(), counter.step(), counter.stride(), counter.residue(), counter.birth());
    }
}
