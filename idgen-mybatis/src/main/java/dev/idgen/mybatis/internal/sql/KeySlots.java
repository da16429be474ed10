package dev.idgen.mybatis.internal.sql;

import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.Form;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.Insert.Value;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Where the key stands in each row that a SQL text inserts into one table. */
public final class KeySlots {
    private static final Row UNKNOWN_ROW = new Row(0, 0, List.of());
    private static final ValueKind[] KINDS = ValueKind.values();
    private static final int FIELDS = 4;

    private final List<Insert> inserts;
    private final Column key;
    /** Each row's kind, start, end and first marker. An object for each row would take twice the memory. */
    private final int[] slots;

    private final int blanks;
    private final boolean plain;
    private final boolean selected;
    private final boolean followSchemaSwitch;
    private final Conflict conflict;
    private final boolean hidesCollisions;

    /** Finds the keys of the table that the text calls {@code table}. */
    public KeySlots(ParsedSql parsed, SqlName table, Column key) {
        this.key = key;
        this.inserts = parsed.inserts().stream()
                .filter(insert -> insert.table().equals(table))
                .toList();
        this.slots =
                new int[FIELDS * inserts.stream().mapToInt(KeySlots::countIn).sum()];
        int next = 0;
        boolean eachHasRoom = true;
        for (Insert insert : inserts) {
            int position = positionIn(insert);
            for (Row row : insert.rows().isEmpty() ? List.of(UNKNOWN_ROW) : insert.rows()) {
                next = store(keyOf(row, position, insert.form()), next);
                eachHasRoom &= position < row.values().size() && insert.form() != Form.QUERY;
            }
        }
        this.plain = eachHasRoom;
        this.selected = inserts.stream().anyMatch(insert -> insert.form() == Form.SELECT_LISTS);
        this.followSchemaSwitch = inserts.stream().anyMatch(insert -> insert.end() > parsed.schemaSwitch());
        this.blanks = (int) IntStream.range(0, size()).filter(this::isBlank).count();
        this.conflict = inserts.stream()
                .map(Insert::conflict)
                .reduce(Conflict.FAIL, (earlier, later) -> later == Conflict.FAIL ? earlier : later);
        this.hidesCollisions = inserts.stream().anyMatch(insert -> insert.hidesCollisionsIn(key.name()));
    }

    /** An INSERT whose rows are not understood counts as one row. */
    public static int countIn(Insert insert) {
        return Math.max(1, insert.rows().size());
    }

    /** The key's place among the values of a row; negative if the INSERT omits it. */
    private int positionIn(Insert insert) {
        List<String> columns = insert.columns();
        return columns == null
                ? key.position()
                : columns.stream().map(key.name()::equalsIgnoreCase).toList().indexOf(true);
    }

    private static Value keyOf(Row row, int position, Form form) {
        if (position >= 0 && position < row.values().size()) {
            return row.values().get(position);
        }
        // A query that is not understood, such as "select *", copies the key from somewhere.
        ValueKind kind = position >= 0 && form == Form.QUERY ? ValueKind.COLUMN : ValueKind.OMITTED;
        return new Value(kind, row.at(), row.at(), row.firstParameter(), row.firstParameter());
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this object.
    private int store(Value value, int at) {
        slots[at] = value.kind().ordinal();
        slots[at + 1] = value.start();
        slots[at + 2] = value.end();
        slots[at + 3] = value.parameter();
        return at + FIELDS;
    }

    public int size() {
        return slots.length / FIELDS;
    }

    public ValueKind kind(int row) {
        return KINDS[slots[FIELDS * row]];
    }

    /** Whether the row leaves its key to the database. */
    public boolean isBlank(int row) {
        return kind(row).isBlank();
    }

    /** The index of the marker that binds the row's key, or of the marker before which an added one goes. */
    public int marker(int row) {
        return slots[FIELDS * row + 3];
    }

    public Value value(int row) {
        int at = FIELDS * row;
        return new Value(kind(row), slots[at + 1], slots[at + 2], marker(row), marker(row));
    }

    /** All the values of each row, which is slow. The rows must be {@link #plain}. */
    public Iterator<Row> rows() {
        // The iterator of a flatMap would hold all the rows of an INSERT at once.
        return inserts.size() == 1
                ? inserts.get(0).rows().iterator()
                : inserts.stream().flatMap(insert -> insert.rows().stream()).iterator();
    }

    /** How many rows leave their key to the database. */
    public int blanks() {
        return blanks;
    }

    /** Whether the rows are written out one by one, each with a place for its key. */
    public boolean plain() {
        return plain;
    }

    /** Whether the rows are select lists, which a WHERE may filter. */
    public boolean selected() {
        return selected;
    }

    public Conflict conflict() {
        return conflict;
    }

    /** Whether only a row with the same key counts as a conflict. */
    public boolean conflictsOnKey() {
        return inserts.stream().allMatch(insert -> insert.conflictsOn(key.name()));
    }

    /** Whether a key that is taken gives no error, but drops the new row or overwrites the old one. */
    public boolean hidesCollisions() {
        return hidesCollisions;
    }

    /** Whether a row may run in another database or schema than the one that the connection is in. */
    public boolean followSchemaSwitch() {
        return followSchemaSwitch;
    }

    /**
     * Writes a key into a blank row of a {@link #plain} INSERT. Call it for the rows in their order.
     *
     * @param first whether it is that INSERT's first row, which also adds the column
     * @param value a parameter marker or a literal
     */
    public void write(SqlEditor sql, Insert insert, int row, boolean first, String value) {
        Value slot = value(row);
        String name = key.quotedName();
        List<String> columns = insert.columns();
        String comma = columns == null || columns.isEmpty() ? "" : ", ";
        if (slot.kind() != ValueKind.OMITTED) {
            sql.replace(slot.start(), slot.end(), value);
        } else if (insert.form() == Form.DEFAULT_VALUES) {
            sql.replace(insert.columnsAt(), slot.start(), "(" + name + ") values (" + value + ")");
        } else if (insert.form() == Form.SET) {
            sql.insert(slot.start(), name + " = " + value + ", ");
        } else {
            if (first) {
                sql.insert(insert.columnsAt(), name + comma);
            }
            sql.insert(slot.start(), (insert.form() == Form.SELECT_LISTS ? " " : "") + value + comma);
        }
    }
}
