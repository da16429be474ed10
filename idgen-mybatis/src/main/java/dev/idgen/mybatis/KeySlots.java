package dev.idgen.mybatis;

import dev.idgen.mybatis.Insert.Conflict;
import dev.idgen.mybatis.Insert.Form;
import dev.idgen.mybatis.Insert.Kind;
import dev.idgen.mybatis.Insert.Row;
import dev.idgen.mybatis.Insert.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the key stands in each row that a SQL text inserts into one table, and that text with the missing keys added. */
final class KeySlots {
    /**
     * One row's key.
     *
     * @param value null if the INSERT omits the key column
     */
    record Slot(Insert insert, Row row, @Nullable Value value) {
        Kind kind() {
            return value == null ? Kind.ABSENT : value.kind();
        }

        /** The index of the marker that binds the key, or of the marker before which an added one goes. */
        int parameter() {
            return value == null ? row.firstParameter() : value.parameter();
        }
    }

    private static final Row UNKNOWN_ROW = new Row(0, 0, List.of());
    private static final Value COPIED = new Value(Kind.COLUMN, 0, 0, 0, 0);

    private final String sql;
    private final String column;
    private final List<Slot> slots = new ArrayList<>();
    private Conflict conflict = Conflict.FAIL;
    private boolean plain = true;
    private boolean conflictsOnKey = true;
    private int absent;
    private @Nullable String completedSql;

    /** @param table the name that the text uses for the column's table */
    KeySlots(ParsedSql parsed, SqlName table, IdColumn key) {
        this.sql = parsed.sql();
        this.column = key.quotedName();
        for (Insert insert : parsed.inserts()) {
            if (insert.table().equals(table)) {
                add(insert, key);
            }
        }
    }

    private void add(Insert insert, IdColumn key) {
        List<String> columns = insert.columns();
        int position = columns == null ? key.position() : indexOf(columns, key.name());
        boolean omitted = columns != null && position < 0;
        plain &= insert.form() != Form.QUERY;
        conflict = insert.conflict() == Conflict.FAIL ? conflict : insert.conflict();
        conflictsOnKey &= indexOf(insert.conflictColumns(), key.name()) >= 0;
        for (Row row : insert.rows().isEmpty() ? List.of(UNKNOWN_ROW) : insert.rows()) {
            Value value = null;
            if (position >= 0 && position < row.values().size()) {
                value = row.values().get(position);
            } else if (!omitted) {
                plain = false;
                value = insert.form() == Form.QUERY ? COPIED : null;
            }
            Slot slot = new Slot(insert, row, value);
            slots.add(slot);
            absent += slot.kind() == Kind.ABSENT ? 1 : 0;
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

    int size() {
        return slots.size();
    }

    Slot get(int row) {
        return slots.get(row);
    }

    /** How many rows leave their key to the database. */
    int absent() {
        return absent;
    }

    /** Whether the rows are written out one by one, each with a place for its key. */
    boolean plain() {
        return plain;
    }

    Conflict conflict() {
        return conflict;
    }

    /** Whether only a row with the same key counts as a conflict. */
    boolean conflictsOnKey() {
        return conflictsOnKey;
    }

    /** The text of a row's key. */
    String text(int row) {
        Value value = slots.get(row).value;
        return value == null ? "" : text(value);
    }

    /** The text of a value, without the quotes of a string. */
    String text(Value value) {
        String text = sql.substring(value.start(), value.end());
        return value.kind() == Kind.LITERAL && text.length() > 1 && text.startsWith("'")
                ? text.substring(1, text.length() - 1).replace("''", "'")
                : text;
    }

    /** The SQL with a parameter marker for each absent key, and otherwise as it was. The rows must be plain. */
    String completedSql() {
        if (completedSql == null) {
            completedSql = complete();
        }
        return completedSql;
    }

    private String complete() {
        StringBuilder out = new StringBuilder(sql.length() + 3 * absent + column.length() + 2);
        int copied = 0;
        for (Slot slot : slots) {
            Insert insert = slot.insert;
            if (slot.kind() != Kind.ABSENT) {
                continue;
            }
            if (slot.value != null) {
                out.append(sql, copied, slot.value.start()).append('?');
                copied = slot.value.end();
                continue;
            }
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
                out.append(sql, copied, slot.row.at()).append('?').append(comma);
            }
            copied = slot.row.at();
        }
        return out.append(sql, copied, sql.length()).toString();
    }
}
