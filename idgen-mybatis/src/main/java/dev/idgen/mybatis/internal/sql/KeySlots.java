package dev.idgen.mybatis.internal.sql;

import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.Form;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the key stands in each row that a SQL text inserts into one table. Immutable. */
public final class KeySlots {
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

    private final String sql;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Slot> absent = new ArrayList<>();
    private Conflict conflict = Conflict.FAIL;
    private boolean plain = true;
    private boolean selected;
    private boolean computed;
    private boolean conflictsOnKey = true;
    private boolean hidesCollisions;

    /**
     * @param table the name that the text uses for the column's table
     * @param blanks the kinds of value that leave the key to the database
     */
    public KeySlots(ParsedSql parsed, SqlName table, Column key, Set<Kind> blanks) {
        this.sql = parsed.sql();
        for (Insert insert : parsed.inserts()) {
            if (insert.table().equals(table)) {
                add(insert, key, blanks);
            }
        }
    }

    private void add(Insert insert, Column key, Set<Kind> blanks) {
        List<String> columns = insert.columns();
        int position = columns == null ? key.position() : indexOf(columns, key.name());
        boolean omitted = columns != null && position < 0;
        boolean namesKey = indexOf(insert.conflictColumns(), key.name()) >= 0;
        plain &= insert.form() != Form.QUERY;
        selected |= insert.form() == Form.SELECT_LISTS;
        conflictsOnKey &= namesKey;
        if (insert.conflict() != Conflict.FAIL) {
            conflict = insert.conflict();
            hidesCollisions |= namesKey || insert.conflictColumns().isEmpty();
        }
        for (Row row : insert.rows().isEmpty() ? List.of(UNKNOWN_ROW) : insert.rows()) {
            Value value = null;
            if (position >= 0 && position < row.values().size()) {
                value = row.values().get(position);
            } else if (!omitted) {
                plain = false;
                value = insert.form() == Form.QUERY ? COPIED : null;
            }
            Kind kind = value == null ? Kind.DEFAULT : value.kind();
            Slot slot = new Slot(insert, row, key, value, blanks.contains(kind));
            slots.add(slot);
            if (slot.absent) {
                absent.add(slot);
            }
            computed |= kind == Kind.EXPRESSION;
        }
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
        return slots.size();
    }

    public Slot get(int row) {
        return slots.get(row);
    }

    /** The rows that leave their key to the database. */
    public List<Slot> absent() {
        return Collections.unmodifiableList(absent);
    }

    public boolean hasAbsent() {
        return !absent.isEmpty();
    }

    /** Whether the rows are written out one by one, each with a place for its key. */
    public boolean plain() {
        return plain;
    }

    /** Whether the rows are select lists, which a WHERE may filter. */
    public boolean selected() {
        return selected;
    }

    /** Whether an expression gives any row's key. */
    public boolean computed() {
        return computed;
    }

    public Conflict conflict() {
        return conflict;
    }

    /** Whether only a row with the same key counts as a conflict. */
    public boolean conflictsOnKey() {
        return conflictsOnKey;
    }

    /** Whether a key that is taken gives no error, but drops the new row or overwrites the old one. */
    public boolean hidesCollisions() {
        return hidesCollisions;
    }

    /** The text of a row's key. */
    public String text(int row) {
        Value value = slots.get(row).value;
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
