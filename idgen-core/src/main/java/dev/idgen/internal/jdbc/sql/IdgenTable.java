package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.StoreSetupException;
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
    private static final String UNCHANGED =
            " where name = ? and max_id = ? and floor_id = ? and step = ? and stride = ? and residue = ? and birth = ?";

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
    StoreSetupException missingRow(String name) {
        return missingRow(name, CoreSettings.CREATE_ROWS.name() + " is off", "(name, max_id) values (%s, 0)");
    }

    @Override
    public String describeShape(SqlDialect dialect) {
        return "To create it, run:\n" + dialect.ddl(table) + ";";
    }

    @Override
    boolean replace(SqlRunner runner, String name, @Nullable Counter before, @Nullable Counter after)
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
            sql = "insert into " + table
                    + " (max_id, floor_id, step, stride, residue, birth, description, name, updated_at)"
                    + " values (?, ?, ?, ?, ?, ?, ?, ?, current_timestamp)";
        } else if (after == null) {
            sql = "delete from " + table + UNCHANGED;
        } else {
            sql = "update " + table + " set max_id = ?, floor_id = ?, step = ?, stride = ?, residue = ?, birth = ?,"
                    + (describe ? " description = ?," : "") + " updated_at = current_timestamp" + UNCHANGED;
        }
        return runner.write(sql, parameters);
    }

    private static List<Object> numbersOf(Counter counter) {
        return List.of(
                counter.maxId(), counter.floor(), counter.step(), counter.stride(), counter.residue(), counter.birth());
    }
}
