package dev.idgen.internal.table;

import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An adapter's tables, each with its {@link IdSource}. It remembers only those used last, since an application may
 * create a table for each day. A source that it has forgotten goes on working for whoever holds it.
 *
 * <p>A {@code database} is any value that tells tenants apart. Only {@link #highestId} does I/O.
 */
public final class TableBindings {
    static final int MOST_TABLES = 2048;

    private final Supplier<IdAllocator> allocator;

    // Guarded by this. In the order of use, the latest last.
    private final Map<BoundTable, IdSource> sources = new LinkedHashMap<>(16, 0.75f, true);

    private record BoundTable(Object database, KeyColumn column, Object keyOrFormat) {}

    /** The allocator is asked for at the first id, under no lock. */
    public TableBindings(Supplier<IdAllocator> allocator) {
        this.allocator = allocator;
    }

    /** The source of a table whose ids are whole numbers. */
    public IdSource ids(Object database, KeyColumn column, String key, KeyTables tables) {
        return ids(database, column, key, tables, StartValue.NONE);
    }

    public IdSource ids(Object database, KeyColumn column, String key, KeyTables tables, StartValue start) {
        return source(
                new BoundTable(database, column, key),
                shared -> new PlainIds(allocator, column, key, start, tables, shared));
    }

    /** The source of a table whose ids are business numbers. */
    public IdSource numbers(Object database, KeyColumn column, IdFormat format, KeyTables tables) {
        return source(
                new BoundTable(database, column, format),
                shared -> new FormattedIds(allocator, column, format, tables, shared));
    }

    /** Whether the key's tables have been read in some database, so that its sequence is above their rows. */
    public synchronized boolean hasRead(String key) {
        return onKey(key).anyMatch(entry -> entry.getValue().shared.hasBeenRead());
    }

    /**
     * The id above which a key must start. Text columns and tables that do not exist count as empty.
     *
     * @param newCounter whether the store has no counter yet, so that the columns' own generators count too
     * @param ceiling a takeover's, above which ids do not count, or {@code Long.MAX_VALUE}
     * @param ifText told of each text column that has rows
     */
    public static long highestId(
            Connection connection,
            String key,
            List<KeyColumn> columns,
            boolean newCounter,
            long ceiling,
            Consumer<KeyColumn> ifText) {
        List<ExistingRows> tables = ExistingRows.readAll(connection, columns);
        tables.stream().filter(ExistingRows::hasText).map(ExistingRows::column).forEach(ifText);
        return ExistingRows.highestId(
                connection,
                tables,
                rows -> newCounter ? rows.requireLastGenerated(connection, key) : 0,
                found -> ceiling);
    }

    private IdSource source(BoundTable table, Function<SharedKey, IdSource> factory) {
        IdSource source;
        IdSequence unused = null;
        synchronized (this) {
            source = sources.computeIfAbsent(table, absent -> factory.apply(sharedKeyOf(table)));
            if (sources.size() > MOST_TABLES
                    && sources.remove(sources.keySet().iterator().next()) instanceof PlainIds oldest
                    && onKey(oldest.key()).findAny().isEmpty()) {
                unused = oldest.sequenceInUse();
            }
        }
        if (unused != null) {
            allocator.get().release(unused);
        }
        return source;
    }

    private SharedKey sharedKeyOf(BoundTable table) {
        return onKey(table.keyOrFormat.toString())
                .filter(entry -> entry.getKey().database.equals(table.database))
                .map(entry -> entry.getValue().shared)
                .findAny()
                .orElseGet(SharedKey::new);
    }

    private Stream<Map.Entry<BoundTable, IdSource>> onKey(String key) {
        return sources.entrySet().stream()
                .filter(entry -> entry.getValue().key().equalsIgnoreCase(key));
    }
}
