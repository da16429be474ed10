package dev.idgen.internal.table;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.internal.access.FormatInternals;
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
        ifOfFormat(presetId, FormatInternals.of(sequence())::exclude);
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
        if (confirm(suspicion, nextValue, connection, sql -> hasForeignRows(sql, nextValue))) {
            String prefix = prefixOf(nextValue);
            String highest = startAboveRows(connection, prefix, null);
            settle(
                    suspicion,
                    prefix,
                    highest,
                    ADVICE,
                    () -> FormatInternals.of(sequence()).reportCollision(highest));
        }
    }

    private boolean hasForeignRows(SqlRunner sql, String nextValue) {
        String prefix = prefixOf(nextValue);
        long next = Long.parseLong(nextValue.substring(prefix.length()));
        return ForeignRows.areAhead(
                allocator.get().sequence(prefix),
                next,
                sql,
                same -> numbersIn(values(same, column, prefix, next - 1, "asc", ForeignRows.ROWS_TO_LOOK_AT), prefix));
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
        String highest = render(prefix, number);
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
        List<String> values = values(sql, in, prefix, 0, "desc", ROWS_TO_LOOK_AT);
        List<Long> numbers = numbersIn(values, prefix);
        if (!numbers.isEmpty()) {
            return numbers.get(0);
        }
        if (values.size() < ROWS_TO_LOOK_AT) {
            return 0;
        }
        throw new IdGenException("Cannot find the highest number after \"" + prefix + "\" in " + in.table()
                + ": too many other values of the same length start that way. Choose another prefix.");
    }

    /** The column's values from the number {@code lowest} on. Some of other shapes may sort in between. */
    private List<String> values(SqlRunner sql, KeyColumn in, String prefix, long lowest, String direction, int limit)
            throws SQLException {
        // LIKE checks only the length, with and without a CHAR column's padding, so that nothing needs escaping.
        String query = "select %1$s from %2$s where %1$s between ? and ? and (%1$s like '%3$s' or %1$s like '%3$s %%')"
                + " order by %1$s %4$s";
        // A query for many rows cannot be marked for the primary without locking them. But splitters keep a
        // transaction there once it has arrived, which the reads before this one see to.
        return sql.firstRows(
                limit,
                query.formatted(in.column(), in.table(), "_".repeat(prefix.length() + format.width()), direction),
                row -> row.getString(1),
                render(prefix, lowest),
                prefix + "9".repeat(format.width()));
    }

    /** The prefix may differ in letter case, since the column's collation may take such values for the same. */
    private List<Long> numbersIn(List<String> values, String prefix) {
        return values.stream()
                .filter(value -> value.regionMatches(true, 0, prefix, 0, prefix.length()))
                .map(value -> value.substring(prefix.length()).stripTrailing())
                .filter(number -> number.matches("[0-9]{" + format.width() + "}"))
                .map(Long::valueOf)
                .toList();
    }

    private String render(String prefix, long number) {
        String digits = Long.toString(number);
        return prefix + "0".repeat(format.width() - digits.length()) + digits;
    }

    private String prefixOf(String value) {
        return value.substring(0, value.length() - format.width());
    }
}
