package dev.idgen.cli.check;

import static dev.idgen.cli.terminal.TextTable.percent;

import dev.idgen.cli.check.Finding.Level;
import dev.idgen.cli.stored.KeyState;
import dev.idgen.cli.stored.StoreSet;
import dev.idgen.cli.stored.TakeoverPlan;
import dev.idgen.cli.takeover.OldSequence;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.table.ColumnType;
import dev.idgen.internal.table.GeneratedKeys;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares one key column with its counter. */
final class TableCheck {
    /**
     * What was read, and what follows from it.
     *
     * @param highestId of the rows that may be idgen's, so below a takeover's ceiling
     * @param room how many values are left, up to the column's largest or the ceiling
     */
    record Result(
            long highestId, long counter, boolean generatesKeys, double used, long room, List<Finding> findings) {}

    private final Connection connection;
    private final String table;
    private final KeyColumn column;
    private final ColumnType type;
    private final double mostUsed;
    private final List<Finding> findings = new ArrayList<>();

    TableCheck(Connection connection, String table, KeyColumn column, ColumnType type, double mostUsed) {
        this.connection = connection;
        this.table = table;
        this.column = column;
        this.type = type;
        this.mostUsed = mostUsed;
    }

    Result run(StoreSet stores, KeyState before) throws SQLException {
        Ceiling ceiling = before.ceiling();
        long highestId = highest(0, ceiling.upTo(), "");
        List<Long> highestByStripe = new ArrayList<>();
        for (KeyState.StoreCounter row : before.rows()) {
            highestByStripe.add(row.store().stride() == 1 ? 0 : highestOfStripe(row, ceiling, highestId));
        }
        // Read after the rows, or an insert in between would look like a row above the counter.
        KeyState key = stores.key(before.key());

        if (highestId > key.value() && stores.missingStripes() == 0) {
            reportRowsAbove("its counter", key.value(), key, highestId);
        } else {
            for (int index = 0; index < highestByStripe.size(); index++) {
                checkStripe(key, before.rows().get(index), highestByStripe.get(index), highestId);
            }
        }
        String sequence = ceiling.equals(Ceiling.NONE)
                ? ""
                : stores.takeoverOf(key).map(TakeoverPlan::sequence).orElse("");
        if (!ceiling.isClosed()) {
            checkGenerator(before, sequence);
        }

        long reached = Math.max(highestId, key.value());
        long end = Math.min(type.maxValue(), ceiling.upTo());
        double used = ceiling.isLifted() ? reached / (double) end : ceiling.shareUsed(reached);
        if (ceiling.isClosed()) {
            danger("gets no ids, since a restore or a failover has undone a step of its takeover. Run: "
                    + startOf(key));
        } else if (used >= mostUsed) {
            danger("has used " + percent(used)
                    + (ceiling.isLifted()
                            ? " of its column's range. Widen the column."
                            : " of the hole below the ceiling. Finish the takeover, or open a new hole with: "
                                    + startOf(key)));
        }
        return new Result(highestId, key.value(), type.generatesKeys(), used, Math.max(0, end - reached), findings);
    }

    /** A stripe that has gone back may still be below a busier one, so each is compared with the ids of its residue. */
    private long highestOfStripe(KeyState.StoreCounter row, Ceiling ceiling, long highestId) throws SQLException {
        String residue = SqlDialect.of(connection.getMetaData()) == SqlDialect.SQLSERVER
                ? column.column() + " % " + row.store().stride()
                : "mod(" + column.column() + ", " + row.store().stride() + ")";
        long above = Math.max(row.counter().top(), ceiling.above());
        return highest(above, highestId, " and " + residue + " = " + row.store().residue());
    }

    private void checkStripe(KeyState key, KeyState.StoreCounter before, long highestOfStripe, long highestId)
            throws SQLException {
        long counter = key.rows().stream()
                .filter(row -> row.store().equals(before.store()))
                .mapToLong(row -> row.counter().top())
                .findFirst()
                .orElse(0);
        if (highestOfStripe > counter) {
            reportRowsAbove("the counter of its stripe " + before.store().store(), counter, key, highestId);
        }
    }

    private void reportRowsAbove(String counter, long value, KeyState key, long highestId) throws SQLException {
        // Outside a hole, the highest id may be a live generator's, and the nodes would count on beside that one.
        String advice = type.generatesKeys() && key.ceiling().isLifted()
                ? adviseTakeover(key) + ". Use skip-past only if none does."
                : "Raise it with: skip-past " + key.key() + " " + highestId + (key.exists() ? "" : " --create");
        danger(
                key.exists()
                        ? "has rows above " + counter + ", which is at " + value + ". " + advice
                        : "has rows but no counter. That is in order if idgen has not inserted into it yet. Otherwise the counter is lost. "
                                + advice);
    }

    private String adviseTakeover(KeyState key) throws SQLException {
        String first = engineOtherThanInnoDb()
                .map(engine -> "stop it, or convert the table from " + engine + " to InnoDB and ")
                .orElse("");
        return "If any writer still takes its ids from the database, " + first + "run: " + startOf(key);
    }

    /** A takeover of AUTO_INCREMENT refuses such a table. */
    private Optional<String> engineOtherThanInnoDb() throws SQLException {
        if (!type.generatesKeys() || !SqlDialect.of(connection.getMetaData()).isMySqlOrMariaDb()) {
            return Optional.empty();
        }
        String query = "select engine from information_schema.tables"
                + " where table_schema = database() and table_name = ? and engine <> 'InnoDB'";
        return SqlRunner.on(connection, Duration.ZERO).rows(query, row -> row.getString(1), table).stream()
                .findFirst();
    }

    private String startOf(KeyState key) {
        return "takeover start " + table + (key.key().equalsIgnoreCase(table) ? "" : " --key " + key.key());
    }

    /** @param sequence the one that a takeover has moved, or empty */
    private void checkGenerator(KeyState key, String sequence) throws SQLException {
        Ceiling ceiling = key.ceiling();
        OldSequence old = sequence.isEmpty()
                ? null
                : OldSequence.read(connection, column, sequence).orElse(null);
        if (ceiling.isLifted()) {
            if (old != null && old.highestId() > ceiling.above()) {
                danger("has finished its takeover, but the sequence " + sequence + " has reached idgen's ids. "
                        + adviseTakeover(key));
            } else if (type.generatesKeys()) {
                findings.add(new Finding(
                        Level.NOTE, "still generates keys. An insert without an id may take one that a node holds."));
            }
        } else if (old != null) {
            checkOverlap(ceiling, old.position());
        } else if (type.generatesKeys()) {
            checkOverlap(ceiling, GeneratedKeys.last(connection, column));
        } else if (!sequence.isEmpty()) {
            warn("is in a takeover from the sequence " + sequence + ", which this database does not have.");
        }
    }

    private void checkOverlap(Ceiling ceiling, long generated) {
        if (generated < ceiling.upTo()) {
            danger("generates keys from " + (generated + 1) + ", which is not above the ceiling of " + ceiling.upTo()
                    + ". Start the takeover again.");
        } else if ((generated - ceiling.upTo()) >= mostUsed * (type.maxValue() - ceiling.upTo())) {
            danger("has generated keys up to " + generated + ", and its column ends at " + type.maxValue()
                    + ". Widen the column.");
        }
    }

    /** The highest id in {@code (above, upTo]}, or 0. The numbers are literals, which any type of column takes. */
    private long highest(long above, long upTo, String condition) throws SQLException {
        String id = column.column();
        String below = upTo == Long.MAX_VALUE ? "" : " and " + id + " <= " + upTo;
        return KeyColumn.highest(
                SqlRunner.on(connection, Duration.ZERO),
                "select max(" + id + ") from " + column.table() + " where " + id + " > " + above + below + condition);
    }

    private void danger(String text) {
        findings.add(new Finding(Level.DANGER, text));
    }

    private void warn(String text) {
        findings.add(new Finding(Level.WARNING, text));
    }
}
