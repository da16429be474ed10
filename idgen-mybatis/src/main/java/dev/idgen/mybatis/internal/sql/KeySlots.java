package dev.idgen.mybatis.internal.sql;

import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.Form;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the key stands in each row that a SQL text inserts into one table.
 *
 * @param absent how many rows leave their key to the database
 * @param plain whether the rows are written out one by one, each with a place for its key
 * @param selected whether the rows are select lists, which a WHERE may filter
 * @param computed whether an expression gives any row's key
 * @param conflictsOnKey whether only a row with the same key counts as a conflict
 * @param hidesCollisions whether a key that is taken gives no error, but drops the new row or overwrites the old one
 */
public record KeySlots(
        String sql,
        List<Slot> all,
        int absent,
        boolean plain,
        boolean selected,
        boolean computed,
        Conflict conflict,
        boolean conflictsOnKey,
        boolean hidesCollisions) {
    /**
     * A table's key column.
     *
     * @param position its index among the table's columns
     */
    public record Column(String name, String quotedName, int position) {}

    /**
     * One row's key.
     *
     * @param value null if the INSERT omits the key column
     * @param absent whether the row leaves its key to the database
     */
    public record Slot(
            Insert insert, Row row, Column column, @Nullable Value value, boolean absent) {
        public Kind kind() {
            return value == null ? Kind.DEFAULT : value.kind();
        }

        /** The index of the marker that binds the key, or of the marker before which an added one goes. */
        public int parameter() {
            return value == null ? row.firstParameter() : value.parameter();
        }
    }

    private static final Row UNKNOWN_ROW = new Row(0, 0, List.of());
    private static final Value COPIED = new Value(Kind.COLUMN, 0, 0, 0, 0);

    /**
     * Finds the keys of one table.
     *
     * @param table the name that the text uses for it
     * @param blanks the kinds of value that leave the key to the database
     */
    public static KeySlots of(ParsedSql parsed, SqlName table, Column key, Set<Kind> blanks) {
        List<Slot> slots = new ArrayList<>();
        boolean plain = true;
        boolean conflictsOnKey = true;
        boolean hidesCollisions = false;
        Conflict conflict = Conflict.FAIL;
        for (Insert insert : parsed.inserts()) {
            if (!insert.table().equals(table)) {
                continue;
            }
            int position = insert.columns() == null ? key.position() : indexOf(insert.columns(), key.name());
            for (Row row : insert.rows().isEmpty() ? List.of(UNKNOWN_ROW) : insert.rows()) {
                boolean tooShort = position >= row.values().size();
                Value unseen = insert.form() == Form.QUERY ? COPIED : null;
                Value value =
                        position < 0 ? null : tooShort ? unseen : row.values().get(position);
                slots.add(new Slot(
                        insert, row, key, value, blanks.contains(value == null ? Kind.DEFAULT : value.kind())));
                plain &= !tooShort && insert.form() != Form.QUERY;
            }
            boolean namesKey = indexOf(insert.conflictColumns(), key.name()) >= 0;
            conflictsOnKey &= namesKey;
            if (insert.conflict() != Conflict.FAIL) {
                conflict = insert.conflict();
                hidesCollisions |= namesKey || insert.conflictColumns().isEmpty();
            }
        }
        int absent = (int) slots.stream().filter(Slot::absent).count();
        boolean selected = slots.stream().anyMatch(slot -> slot.insert.form() == Form.SELECT_LISTS);
        boolean computed = slots.stream().anyMatch(slot -> slot.kind() == Kind.EXPRESSION);
        return new KeySlots(
                parsed.sql(),
                List.copyOf(slots),
                absent,
                plain,
                selected,
                computed,
                conflict,
                conflictsOnKey,
                hidesCollisions);
    }

    private static int indexOf(List<String> columns, String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    public int size() {
        return all.size();
    }

    public Slot get(int row) {
        return all.get(row);
    }

    /** The text of a row's key. */
    public String text(int row) {
        Value value = all.get(row).value;
        return value == null ? "" : text(value);
    }

    /** The text of a value, without the quotes of a string. */
    public String text(Value value) {
        String text = sql.substring(value.start(), value.end());
        return value.kind() == Kind.LITERAL && text.length() > 1 && text.startsWith("'")
                ? text.substring(1, text.length() - 1).replace("''", "'")
                : text;
    }

    /** The SQL with a parameter marker for each of the keys, and otherwise as it was. The rows are plain and in order. */
    public static String addMarkers(String sql, List<Slot> keys) {
        StringBuilder out = new StringBuilder(sql.length() + 3 * keys.size() + 32);
        int copied = 0;
        for (Slot slot : keys) {
            Insert insert = slot.insert;
            if (slot.value != null) {
                out.append(sql, copied, slot.value.start()).append('?');
                copied = slot.value.end();
                continue;
            }
            String column = slot.column.quotedName();
            String comma = slot.row.values().isEmpty() ? "" : ", ";
            if (insert.form() == Form.DEFAULT_VALUES) {
                out.append(sql, copied, insert.columnsAt()).append("(" + column + ") values (?)");
            } else if (insert.form() == Form.SET) {
                out.append(sql, copied, slot.row.at()).append(column + " = ?, ");
            } else {
                if (copied < insert.columnsAt()) {
                    out.append(sql, copied, insert.columnsAt()).append(column).append(comma);
                    copied = insert.columnsAt();
                }
                out.append(sql, copied, slot.row.at())
                        .append(insert.form() == Form.SELECT_LISTS ? " ?" : "?")
                        .append(comma);
            }
            copied = slot.row.at();
        }
        return out.append(sql, copied, sql.length()).toString();
    }
}
