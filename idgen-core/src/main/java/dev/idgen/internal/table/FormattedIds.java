package dev.idgen.internal.table;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Business numbers. Each date has a counter of its own, so the tables are read again for each. */
final class FormattedIds extends IdSource {
    private static final int ROWS_TO_LOOK_AT = 1000;

    private final Supplier<IdAllocator> allocator;
    private final IdFormat format;
    private final AtomicReference<@Nullable FormattedSequence> sequence = new AtomicReference<>();

    /** The highest value of the latest date. Its number is all zeros if there was none. */
    private volatile String highestTaken = "";

    FormattedIds(
            Supplier<IdAllocator> allocator, KeyColumn column, IdFormat format, KeyTables tables, SharedKey shared) {
        super(column, tables, shared);
        this.allocator = allocator;
        this.format = format;
    }

    @Override
    public String key() {
        return format.toString();
    }

    @Override
    public Object[] next(int count, IdType type, Supplier<Connection> connection) {
        Suspicion suspicion = pending.get();
        String[] values = sequence().next(count);
        if (suspicion != null && count > 0) {
            heal(suspicion, values[0], connection.get());
        }
        while (count > 0 && !isAboveRows(values[0], connection)) {
            values = sequence().next(count);
        }
        return values;
    }

    @Override
    public void keep(Object presetId, Supplier<Connection> connection) {
        ifOfFormat(presetId, sequence()::startAbove);
    }

    @Override
    public void keepUpTo(Object highestId, Supplier<Connection> connection) {
        ifOfFormat(highestId, sequence()::startAbove);
    }

    private static void ifOfFormat(Object id, Consumer<String> action) {
        try {
            action.accept(id.toString());
        } catch (IllegalArgumentException e) {
            // The format will never give this value, so it cannot collide.
        }
    }

    @Override
    public boolean isAboveRows(Object id, Supplier<Connection> connection) {
        String value = id.toString();
        String prefix = prefixOf(value);
        String highest = highestTaken;
        if (highest.length() != value.length() || !highest.startsWith(prefix)) {
            highest = startAboveRows(connection.get(), prefix, shared.highest(prefix));
        }
        return value.compareTo(highest) > 0;
    }

    @Override
    public long maxValue(Supplier<Connection> connection) {
        return ColumnType.maxValueOfDigits(format.width());
    }

    private FormattedSequence sequence() {
        FormattedSequence known = sequence.get();
        if (known != null) {
            return known;
        }
        sequence.compareAndSet(null, allocator.get().formatted(format));
        return sequence();
    }

    private void heal(Suspicion suspicion, String nextValue, Connection connection) {
        if (confirm(suspicion, nextValue, connection)) {
            String prefix = prefixOf(nextValue);
            String highest = startAboveRows(connection, prefix, null);
            settle(suspicion, prefix, highest, ADVICE, () -> sequence().reportCollision(highest));
        }
    }

    /**
     * Returns the highest value with that prefix.
     *
     * @param highestOfOthers null to read the key's other tables too
     */
    private String startAboveRows(Connection connection, String prefix, @Nullable Long highestOfOthers) {
        List<ExistingRows> tables = readTables(connection, highestOfOthers == null);
        requireRoom(tables.get(0).type(), prefix.length() + format.width());
        long number = tables.stream()
                .filter(ExistingRows::hasText)
                .map(ExistingRows::column)
                .mapToLong(in -> in.read(connection, sql -> highestNumber(sql, in, prefix)))
                .reduce(highestOfOthers == null ? 0 : highestOfOthers, Math::max);
        String digits = Long.toString(number);
        String highest = prefix + "0".repeat(format.width() - digits.length()) + digits;
        if (number > 0) {
            sequence().startAbove(highest);
        }
        shared.record(prefix, number);
        highestTaken = highest;
        return highest;
    }

    /** MySQL outside strict mode would cut the value, and the row would differ from its object. */
    private void requireRoom(ColumnType type, int length) {
        if (!type.text() || (type.length() > 0 && type.length() < length)) {
            throw new IdGenException("The column " + column + " cannot hold the format " + format
                    + ". Make it a text column of at least " + length + " characters.");
        }
    }

    private long highestNumber(SqlRunner sql, KeyColumn in, String prefix) throws SQLException {
        int width = format.width();
        String name = in.column();
        String query = "select " + name + " from " + in.table() + " where rtrim(" + name + ") like ? escape '!' and "
                + name + " between ? and ? order by " + name + " desc"
                + sql.dialect().limit(ROWS_TO_LOOK_AT);
        String pattern = prefix.replaceAll("[!%_\\[]", "!$0") + "_".repeat(width);
        // A query for many rows cannot be marked for the primary without locking them. But splitters keep a
        // transaction there once it has arrived, which the reads before this one see to.
        List<String> values = sql.rows(
                query, row -> row.getString(1), pattern, prefix + "0".repeat(width), prefix + "9".repeat(width));
        for (String value : values) {
            // Values of other shapes may sort in between, and a CHAR column pads with spaces.
            String number = value.substring(prefix.length()).stripTrailing();
            if (number.matches("[0-9]{" + width + "}")) {
                return Long.parseLong(number);
            }
        }
        if (values.size() < ROWS_TO_LOOK_AT) {
            return 0;
        }
        throw new IdGenException("Cannot find the highest number after \"" + prefix + "\" in " + in.table()
                + ": too many other values of the same length start that way. Choose another prefix.");
    }

    private String prefixOf(String value) {
        return value.substring(0, value.length() - format.width());
    }
}
