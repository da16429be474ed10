package dev.idgen.internal.jdbc.sql;

import dev.idgen.Counter;
import dev.idgen.SegmentStore.Page;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.TableLayout;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL for one table of counters. It is the same on every database; subclasses know the layout. */
public abstract sealed class CounterTable permits IdgenTable, ForeignTable {
    private static final int ROWS_IN_A_QUERY = 500;

    /** A total order on the numbers, so that of two rows for one key every process continues the same one. */
    private static final Comparator<Counter> BY_HEIGHT = Comparator.comparingLong(Counter::top)
            .thenComparingLong(Counter::maxId)
            .thenComparingLong(Counter::floor)
            .thenComparingLong(Counter::step)
            .thenComparingInt(Counter::stride)
            .thenComparingInt(Counter::residue)
            .thenComparingLong(Counter::birth);

    final String table;
    final String keyColumn;
    final String maxColumn;
    final String select;

    private volatile boolean mayBeNew = true;
    private volatile boolean countsRows = true;
    private volatile boolean writesPlainly;

    /** {@link #counterIn} gets the columns in this order. */
    CounterTable(String table, String keyColumn, String maxColumn, String otherColumns) {
        this.table = table;
        this.keyColumn = keyColumn;
        this.maxColumn = maxColumn;
        this.select = "select " + keyColumn + ", " + maxColumn + ", " + otherColumns + " from " + table;
    }

    public static CounterTable of(TableLayout layout, String table, boolean createRows, TimeSource clock) {
        return layout == TableLayout.IDGEN ? new IdgenTable(table, createRows) : new ForeignTable(table, layout, clock);
    }

    public String name() {
        return table;
    }

    abstract Counter counterIn(ResultSet row) throws SQLException;

    /**
     * Returns false, or throws a constraint violation, if the row is no longer as in {@code before}.
     *
     * @throws StoreSetupException if the row is absent and this table {@link #creates} none
     */
    abstract boolean replace(SqlRunner runner, String name, @Nullable Counter before, @Nullable Counter after)
            throws SQLException;

    /** Whether an absent row may be inserted. */
    abstract boolean creates(String name);

    /** For an operator whose table is missing or differs. */
    public abstract String describeShape(SqlDialect dialect);

    /**
     * Runs reads that must see every earlier change. The transaction starts with an UPDATE of no row, because a proxy
     * that splits reads from writes may send even a transaction's first SELECT to a replica.
     *
     * @throws SQLException one that {@link SqlErrors#isMissingTable} recognises if the table is missing, on any database
     */
    public <T> T onPrimary(SqlRunner runner, SqlFunction<SqlRunner, T> reads) throws SQLException {
        requireNotKnownMissing(runner);
        for (boolean first = true; ; first = false) {
            try {
                T result = runner.inTransaction(unused -> {
                    updateNoRow(runner);
                    return reads.apply(runner);
                });
                mayBeNew = false;
                return result;
            } catch (SQLException e) {
                if (new MissingTable(runner, table).explains(e)) {
                    throw missing(e);
                }
                // Another process may have created the table between the failure and the question.
                if (!first || !SqlErrors.isRefusedStatement(e)) {
                    throw e;
                }
            }
        }
    }

    private void updateNoRow(SqlRunner runner) throws SQLException {
        // On SQLite it would wait for the application's own transaction.
        if (runner.dialect() == SqlDialect.SQLITE) {
            return;
        }
        try (Cleanup unused = runner.galera() ? awaitOtherMembers(runner) : () -> {}) {
            if (runner.update(touch("1 = 0")) < 0) {
                countsRows = false;
            }
        }
    }

    private String touch(String condition) {
        return "update " + table + " set " + maxColumn + " = " + maxColumn + " where " + condition;
    }

    /** False once the server has left an update count open. */
    boolean countsRows() {
        return countsRows;
    }

    SqlRunner forWrites(SqlRunner runner) {
        return writesPlainly ? runner.withoutDialect() : runner;
    }

    /** For a write that has failed although a plain UPDATE works. Returns whether its dialect is to blame. */
    boolean fallBackToPlainWrites(SqlRunner runner) throws SQLException {
        if (runner.dialect() != SqlDialect.POSTGRESQL || writesPlainly) {
            return false;
        }
        try {
            runner.write(touch("1 = 0"));
            return false;
        } catch (SQLException e) {
            if (SqlErrors.isPassing(e)) {
                throw e;
            }
            Fallbacks.warnOnce(
                    runner, e, "idgen cannot ask for durable commits there. Make sure that all are durable.");
            writesPlainly = true;
            return true;
        }
    }

    /** Spares a first start the statements that would fail. */
    void requireNotKnownMissing(SqlRunner runner) throws SQLException {
        if (mayBeNew && new MissingTable(runner, table).isForeseen()) {
            throw missing(null);
        }
    }

    private SQLException missing(@Nullable SQLException cause) {
        return new SQLException("There is no table " + table, "42S02", cause);
    }

    /**
     * Has a Galera member apply what the others have committed before it begins the next transaction, and returns the
     * step that undoes this. A hint in the statement would need no undoing, but Druid's wall filter refuses it.
     */
    private static Cleanup awaitOtherMembers(SqlRunner runner) throws SQLException {
        int before = runner.rows("select @@session.wsrep_sync_wait", row -> row.getInt(1))
                .get(0);
        runner.update("set session wsrep_sync_wait = 3");
        return () -> runner.update("set session wsrep_sync_wait = " + before);
    }

    /** Throws if the table is missing. */
    public void probe(SqlRunner runner) throws SQLException {
        // Only the table itself can settle this: the catalog's answer may come from a replica.
        mayBeNew = false;
        onPrimary(runner, primary -> primary.query("select 1 from " + table + " where 1 = 0", ResultSet::next));
    }

    /** The key's rows, highest first. There can be several if the table lacks its primary key. */
    List<Counter> rows(SqlRunner runner, String name) throws SQLException {
        List<Counter> rows = runner.rows(select + " where " + keyColumn + " = ?", this::counterIn, name);
        rows.sort(BY_HEIGHT.reversed());
        return rows;
    }

    /** As {@link #rows}, and no one else can change them until the transaction ends. */
    List<Counter> lockedRows(SqlRunner runner, String name) throws SQLException {
        runner.update(touch(keyColumn + " = ?"), name);
        return rows(runner, name);
    }

    static boolean isSameRow(Counter one, Counter another) {
        return BY_HEIGHT.compare(one, another) == 0;
    }

    public Map<String, Counter> read(SqlRunner runner, Set<String> names) throws SQLException {
        List<String> all = List.copyOf(names);
        Map<String, Counter> counters = new HashMap<>();
        for (int from = 0; from < all.size(); from += ROWS_IN_A_QUERY) {
            List<String> some = all.subList(from, Math.min(all.size(), from + ROWS_IN_A_QUERY));
            String marks = String.join(", ", Collections.nCopies(some.size(), "?"));
            counters.putAll(byName(select(runner, " where " + keyColumn + " in (" + marks + ")", some.toArray())));
        }
        return counters;
    }

    public Map<String, Counter> readAll(SqlRunner runner) throws SQLException {
        return byName(select(runner, ""));
    }

    /**
     * Walks the primary key from the prefix on. LIKE would not do: under most of PostgreSQL's collations it reads the
     * rest of the table. A page starts with the last name of the page before, in case that name has a second row.
     */
    public Page scan(SqlRunner runner, String prefix, @Nullable String cursor) throws SQLException {
        String from = cursor == null ? prefix : cursor;
        String order = " order by " + keyColumn;
        List<Map.Entry<String, Counter>> rows = from.isEmpty()
                ? runner.firstRows(ROWS_IN_A_QUERY, select + order, this::entryIn)
                : runner.firstRows(
                        ROWS_IN_A_QUERY, select + " where " + keyColumn + " >= ?" + order, this::entryIn, from);
        Map<String, Counter> counters = byName(rows);
        counters.keySet().removeIf(name -> !name.startsWith(prefix));
        if (rows.size() < ROWS_IN_A_QUERY) {
            return new Page(counters, null);
        }
        String last = rows.get(rows.size() - 1).getKey();
        return new Page(counters, lettersAndDigits(last).startsWith(lettersAndDigits(prefix)) ? last : null);
    }

    /** A collation may ignore everything else, and so sort other names in between those with one prefix. */
    private static String lettersAndDigits(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKD)
                .replaceAll("[^\\p{L}\\p{N}]", "")
                .toLowerCase(Locale.ROOT);
    }

    private List<Map.Entry<String, Counter>> select(SqlRunner runner, String clauses, Object... parameters)
            throws SQLException {
        return runner.rows(select + clauses, this::entryIn, parameters);
    }

    private Map.Entry<String, Counter> entryIn(ResultSet row) throws SQLException {
        return Map.entry(row.getString(1), counterIn(row));
    }

    private static Map<String, Counter> byName(List<Map.Entry<String, Counter>> rows) {
        Map<String, Counter> counters = new HashMap<>();
        rows.forEach(row -> counters.merge(row.getKey(), row.getValue(), BinaryOperator.maxBy(BY_HEIGHT)));
        return counters;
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
