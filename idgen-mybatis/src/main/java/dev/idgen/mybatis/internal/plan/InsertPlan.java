package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.Table;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.Insert;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.KeySlots.Slot;
import dev.idgen.mybatis.internal.sql.LastKey;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What to do for one statement, SQL text and set of physical tables. It is immutable, and all sessions share it. Only
 * the parameter's values are left for each call to look at.
 *
 * @param tables the physical table of each of {@code parsed.tables()}
 * @param keyed the rows that stand for the objects of a key property, if any do
 * @param targets the rows of each table that gets ids, those of {@code keyed} included
 * @param addedKeys the keys that idgen writes into the SQL, in the order of the text
 * @param completedSql the SQL with a marker for each of them
 * @param usesEarlierKey whether the statement asks for the last generated key before it has inserted anything
 */
record InsertPlan(
        ParsedSql parsed,
        Dialect dialect,
        List<Table> tables,
        @Nullable KeyedRows keyed,
        List<Rows> targets,
        List<AddedKey> addedKeys,
        String completedSql,
        boolean usesEarlierKey) {
    static final InsertPlan NO_INSERT = new InsertPlan(
            InsertParser.parse("", Dialect.OTHER), Dialect.OTHER, List.of(), null, List.of(), List.of(), "", false);

    private static final Set<Kind> EVERY_BLANK = Set.of(Kind.DEFAULT, Kind.NULL, Kind.ZERO);

    /**
     * The rows that the SQL inserts into one table.
     *
     * @param owned whether the table is idgen's, listed or not, and so gets ids whatever a statement says about keys.
     *     Any other gets them only for a key property.
     * @param lastKeyIsUsed whether the same SQL goes on to ask for the key that the database has generated for them
     */
    record Rows(SqlName written, Table table, IdColumn column, KeySlots slots, boolean owned, boolean lastKeyIsUsed) {
        static Rows of(
                ParsedSql parsed, LastKey lastKey, SqlName written, Table table, IdColumn column, Set<Kind> blanks) {
            List<Insert> inserts = parsed.inserts();
            boolean used = IntStream.range(0, inserts.size())
                    .filter(i -> inserts.get(i).table().equals(written))
                    .anyMatch(i -> lastKey.isUsedBetween(
                            inserts.get(i).end(),
                            i + 1 < inserts.size() ? inserts.get(i + 1).end() : Integer.MAX_VALUE));
            KeySlots slots = KeySlots.of(parsed, written, column.definition().place(), blanks);
            return new Rows(written, table, column, slots, column.equals(table.ownColumn()), used);
        }

        /** Whether the column is a key that the database would have to generate, and not just any number. */
        boolean isPrimaryKey() {
            return owned
                    || column.shape().primaryKey().contains(column.definition().name());
        }
    }

    /** @param inferred whether neither the key property nor the statement's {@code keyColumn} names the column */
    record KeyedRows(Rows rows, KeyProperty key, boolean inferred) {}

    /**
     * @param target the index of its table's rows in {@link #targets}
     * @param mapping reads the id from the variable that it names
     */
    record AddedKey(int target, int row, Slot slot, ParameterMapping mapping) {}

    static InsertPlan of(InsertStatement statement, ParsedSql parsed, Dialect dialect, List<Table> tables) {
        LastKey lastKey = LastKey.in(parsed.sql(), dialect);
        KeyedRows keyed = null;
        List<Rows> targets = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            SqlName written = parsed.tables().get(i);
            Table table = tables.get(i);
            KeyedRows found =
                    written.equals(parsed.target()) ? keyedRows(statement, parsed, lastKey, written, table) : null;
            IdColumn own = table.ownColumn();
            if (found != null) {
                keyed = found;
                targets.add(found.rows);
            } else if (own != null) {
                targets.add(Rows.of(parsed, lastKey, written, table, own, blanks(own)));
            }
        }
        List<AddedKey> added = addedKeys(statement.mapped().getConfiguration(), targets);
        String completed = added.isEmpty()
                ? parsed.sql()
                : KeySlots.addMarkers(
                        parsed.sql(), added.stream().map(AddedKey::slot).toList());
        SelectKey selectKey = statement.selectKey();
        int firstEnd = parsed.inserts().isEmpty()
                ? Integer.MAX_VALUE
                : parsed.inserts().get(0).end();
        boolean usesEarlierKey = lastKey.isUsedBetween(0, firstEnd)
                || (selectKey != null && selectKey.before() && selectKey.usesLastKey(dialect));
        return new InsertPlan(parsed, dialect, tables, keyed, List.copyOf(targets), added, completed, usesEarlierKey);
    }

    /** Where no statement says that the key is generated, a 0 or a constant default in an unlisted table is a key. */
    private static Set<Kind> blanks(IdColumn column) {
        if (column.listed()) {
            return EVERY_BLANK;
        }
        return column.definition().hasDefault() ? Set.of(Kind.NULL) : Set.of(Kind.NULL, Kind.DEFAULT);
    }

    /** Of several key properties, one that names the table's key wins. */
    private static @Nullable KeyedRows keyedRows(
            InsertStatement statement, ParsedSql parsed, LastKey lastKey, SqlName written, Table table) {
        KeyedRows keyed = null;
        for (KeyProperty key : statement.keys()) {
            IdColumn column = table.columnOf(key.name(), key.column());
            if (column == null) {
                continue;
            }
            boolean inferred = key.column() == null && !column.definition().isNamedLike(key.name());
            if (!inferred || key.equals(statement.keys().get(0))) {
                keyed = new KeyedRows(Rows.of(parsed, lastKey, written, table, column, EVERY_BLANK), key, inferred);
            }
            if (!inferred) {
                break;
            }
        }
        SelectKey selectKey = statement.selectKey();
        if (keyed == null || selectKey == null || standsForTheId(selectKey, keyed, parsed)) {
            return keyed;
        }
        boolean guessesTheId = !selectKey.before() && !selectKey.looksUpTheRow() && !keyed.inferred;
        if (guessesTheId
                && keyed.rows.isPrimaryKey()
                && keyed.rows.slots.absent() > 0
                && written.equals(parsed.lastTable())) {
            throw new Refusal(
                    statement.mapped(),
                    "its selectKey asks for a key after the INSERT, but " + keyed.rows.column.table()
                            + " generates none",
                    "Replace the selectKey with a keyProperty");
        }
        return null;
    }

    /** Whether a select key only fetches the rows' id, so that it acts as a key property and is not run. */
    private static boolean standsForTheId(SelectKey selectKey, KeyedRows keyed, ParsedSql parsed) {
        Rows rows = keyed.rows;
        if (selectKey.before()) {
            // It draws from a sequence. If the INSERT does not use the value as its key, it is some other number.
            return rows.column.listed() && (!keyed.inferred || rows.slots.absent() == 0);
        }
        return rows.isPrimaryKey()
                && rows.written.equals(parsed.lastTable())
                && selectKey.selectsLastKey(
                        rows.written, rows.column.definition().name());
    }

    private static List<AddedKey> addedKeys(Configuration configuration, List<Rows> targets) {
        List<AddedKey> added = new ArrayList<>();
        for (int target = 0; target < targets.size(); target++) {
            Rows rows = targets.get(target);
            for (int row = 0; rows.slots.plain() && row < rows.slots.size(); row++) {
                if (rows.slots.get(row).absent()) {
                    ParameterMapping mapping = KeyHandlers.added(configuration, "_idgen_" + added.size(), rows.column);
                    added.add(new AddedKey(target, row, rows.slots.get(row), mapping));
                }
            }
        }
        added.sort(Comparator.comparingInt(key -> key.slot.row().at()));
        return List.copyOf(added);
    }

    /** The table of the top-level INSERT, if there is one. */
    @Nullable
    Table mainTable() {
        return parsed.target() == null ? null : tables.get(parsed.tables().indexOf(parsed.target()));
    }
}
