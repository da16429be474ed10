package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.TableLayout;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Another generator's table. idgen only ever raises a row's value, the way that generator would. */
final class ForeignTable extends CounterTable {
    /**
     * @param sizes selects the row's step, stride and residue
     * @param alsoSet what the generator sets beside the value; %s stands for the time in epoch seconds
     * @param insert the columns and values of a new row, for an operator
     */
    private record Shape(String key, String max, String sizes, String alsoSet, String insert) {}

    private static final String SET_TIME = "update_time = current_timestamp";
    private static final Map<TableLayout, Shape> SHAPES = Map.of(
            TableLayout.UID,
            new Shape(
                    "business_id",
                    "max_id",
                    "step, 1, 0",
                    SET_TIME,
                    "(business_id, max_id, step, description, create_time, update_time)"
                            + " values (%s, 0, 1000, '', current_timestamp, current_timestamp)"),
            TableLayout.LEAF,
            new Shape("biz_tag", "max_id", "step, 1, 0", SET_TIME, "(biz_tag, max_id, step) values (%s, 1, 1000)"),
            TableLayout.TINYID,
            new Shape(
                    "biz_type",
                    "max_id",
                    "step, delta, remainder",
                    SET_TIME + ", version = version + 1",
                    "(biz_type, begin_id, max_id, step, delta, remainder, create_time, update_time, version)"
                            + " values (%s, 0, 0, 1000, 1, 0, current_timestamp, current_timestamp, 1)"),
            TableLayout.COSID,
            new Shape(
                    "name",
                    "last_max_id",
                    "1, 1, 0",
                    "last_fetch_time = %s",
                    "(name, last_max_id, last_fetch_time) values (%s, 0, 0)"));

    private final TableLayout layout;
    private final Shape shape;
    private final TimeSource clock;

    ForeignTable(String table, TableLayout layout, TimeSource clock) {
        this(table, layout, Objects.requireNonNull(SHAPES.get(layout)), clock);
    }

    private ForeignTable(String table, TableLayout layout, Shape shape, TimeSource clock) {
        super(table, shape.key, shape.max, shape.sizes);
        this.layout = layout;
        this.shape = shape;
        this.clock = clock;
    }

    @Override
    Counter counterIn(ResultSet row) throws SQLException {
        int stride = Math.max(1, row.getInt(4));
        // tinyid's step is a width, of which only every delta-th number is an id.
        long step = Math.max(1, (row.getLong(3) + stride - 1) / stride);
        return new Counter(row.getLong(2) - offset(), 0, step, stride, Math.floorMod(row.getInt(5), stride), 0, "");
    }

    /** The table's collation may have matched a key to a row that is spelt in another case. */
    @Override
    public Map<String, Counter> read(SqlRunner runner, Set<String> names) throws SQLException {
        Map<String, Counter> rows = super.read(runner, names);
        Map<String, Counter> rowsInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        rowsInAnyCase.putAll(rows);
        Map<String, Counter> found = new HashMap<>();
        names.forEach(name -> found.computeIfAbsent(name, key -> rows.getOrDefault(key, rowsInAnyCase.get(key))));
        return found;
    }

    /** The other generator's rows are not idgen's to delete. */
    @Override
    List<Counter> rows(SqlRunner runner, String name) throws SQLException {
        List<Counter> rows = super.rows(runner, name);
        if (rows.size() > 1) {
            throw new StoreSetupException(
                    "The table " + table + " has " + rows.size() + " rows for " + Keys.quote(name) + ".",
                    "Keep the one with the highest " + maxColumn + ", and make " + keyColumn + " unique.",
                    null);
        }
        return rows;
    }

    /** Leaf's row holds the first id that is still free; the others hold the last one taken. */
    private int offset() {
        return layout == TableLayout.LEAF ? 1 : 0;
    }

    @Override
    boolean replace(SqlRunner runner, String name, @Nullable Counter before, @Nullable Counter after)
            throws SQLException {
        if (before == null) {
            throw missingRow(name);
        }
        if (after == null || after.maxId() < before.maxId()) {
            throw new UnsupportedOperationException("idgen only raises the counters in " + table);
        }
        String update = "update " + table + " set " + maxColumn + " = ?, "
                + shape.alsoSet.formatted(clock.instant().getEpochSecond()) + " where " + keyColumn
                + " = ? and coalesce(" + maxColumn + ", 0) = ?";
        return runner.write(update, Math.addExact(after.maxId(), offset()), name, before.maxId() + offset());
    }

    @Override
    boolean creates(String name) {
        return false;
    }

    private StoreSetupException missingRow(String name) {
        return Keys.isOwn(name)
                ? new StoreSetupException(
                        "The table " + table + " has the layout " + layout + ", so it cannot be a stripe.",
                        "Move its counters into idgen's own table first.",
                        null)
                : missingRow(name, "idgen starts no counter in another generator's table", shape.insert);
    }

    @Override
    public String describeShape(SqlDialect dialect) {
        return "Check idgen.jdbc.layout and idgen.jdbc.table. The layout " + layout + " needs this to work: " + select;
    }
}
