package dev.idgen.mybatis.internal.schema;

import dev.idgen.IdFormat;
import dev.idgen.IdGenException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column whose ids come from idgen, in one physical table. Safe for any number of threads. */
public final class IdColumn {
    private static final int IDS_PER_QUERY = 500;

    private final TableShape shape;
    private final TableShape.Column column;
    private final KeySlots.Column place;
    private final KeyColumn written;
    private final boolean listed;
    private final @Nullable IdFormat format;
    private final String counter;
    private final Supplier<IdSource> binder;
    private final ReadBack readBack;

    /**
     * Null until the first draw. Many tables get all their keys from the application, and those must need neither a
     * counter nor the right to create one.
     */
    private volatile @Nullable IdSource source;

    private final AtomicLong highestPresetBeforeFirstDraw = new AtomicLong();

    IdColumn(
            TableShape shape,
            TableShape.Column column,
            KeyColumn written,
            boolean listed,
            @Nullable IdFormat format,
            String key,
            Supplier<IdSource> binder) {
        this.shape = shape;
        this.column = column;
        this.place = new KeySlots.Column(
                column.name(), written.column(), shape.columns().indexOf(column));
        this.written = written;
        this.listed = listed;
        this.format = format;
        this.counter = format == null ? Keys.normalize(key) : format.toString();
        this.binder = binder;
        this.readBack = new ReadBack(shape.doubt());
    }

    public KeySlots.Column place() {
        return place;
    }

    public String table() {
        return written.table();
    }

    /** Whether no insert may leave this key to the database. */
    public boolean listed() {
        return listed;
    }

    /** Null unless the ids are business numbers. */
    public @Nullable IdFormat format() {
        return format;
    }

    /** The key, or the format. Tables with the same one may share a draw. */
    public String counter() {
        return counter;
    }

    public ReadBack readBack() {
        return readBack;
    }

    public boolean isNamedLike(String property) {
        return column.isNamedLike(property);
    }

    public boolean isInPrimaryKey() {
        return shape.primaryKey().contains(column.name());
    }

    public boolean hasConstantDefault() {
        return column.hasConstantDefault();
    }

    public boolean holdsNumbers() {
        return column.holdsNumbers();
    }

    /** Whether the database could generate the key too. */
    public boolean selfGenerating() {
        return shape.generation(column) != null;
    }

    /** Whether rows can conflict only if they have the same id. */
    public boolean onlyUniqueKey() {
        return !shape.hasUniqueKeyWithout(column);
    }

    /** The next ids, ascending: numbers that fit {@code type}, or business numbers. */
    public Object[] next(int count, IdType type, Supplier<Connection> connection) {
        try {
            IdSource ids = source(connection);
            return count == 1 ? new Object[] {ids.next(type, connection)} : ids.next(count, type, connection);
        } catch (IdGenException e) {
            // Its subclasses are about the counter, and callers catch them by type.
            if (listed || holdsNumbers() || e.getClass() != IdGenException.class) {
                throw e;
            }
            throw new IdGenException(
                    e.getMessage() + " If something else gives the table its keys, list it in "
                            + MyBatisSettings.EXCLUDE_TABLES.name() + ".",
                    e);
        }
    }

    /** The source of the ids, which knows of the preset ids so far. */
    public IdSource source(Supplier<Connection> connection) {
        IdSource known = source;
        if (known == null) {
            known = binder.get();
            source = known;
        }
        long preset = highestPresetBeforeFirstDraw.get();
        if (preset > 0) {
            known.keep(preset, connection);
            highestPresetBeforeFirstDraw.compareAndSet(preset, 0);
        }
        return known;
    }

    /** Notes that a row brings its own id, so that later ids are above it. */
    public void keep(Object presetId, Supplier<Connection> connection) {
        if (source != null || listed) {
            source(connection).keep(presetId, connection);
        } else if (presetId instanceof Number id && column.holdsNumbers()) {
            highestPresetBeforeFirstDraw.accumulateAndGet(id.longValue(), Math::max);
        }
    }

    /** After a duplicate key, the next draw reads the table again. */
    public void insertFailed(Throwable failure, boolean idsWereDrawn) {
        IdSource known = source;
        if (known != null) {
            known.insertFailed(failure, idsWereDrawn);
        }
    }

    /** The lowest id in the table from {@code id} on, or else the largest long. */
    public long nextTaken(long id, Connection connection) {
        String name = written.column();
        String query = "select min(" + name + ") from " + table() + " where " + name + " >= ?";
        String taken = ask(connection, query, List.of(id)).get(0);
        return taken == null
                ? Long.MAX_VALUE
                : new BigDecimal(taken).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    /**
     * Those of {@code ids} that no row has.
     *
     * @param lock a clause to end the query with, or nothing
     */
    public List<Object> missing(List<Object> ids, Connection connection, String lock) {
        String name = written.column();
        Set<String> found = new HashSet<>();
        for (int from = 0; from < ids.size(); from += IDS_PER_QUERY) {
            List<?> some = ids.subList(from, Math.min(from + IDS_PER_QUERY, ids.size())).stream()
                    .map(id -> holdsNumbers() ? id : id.toString())
                    .toList();
            String markers = "?" + ", ?".repeat(some.size() - 1);
            String query = "select " + name + " from " + table() + " where " + name + " in (" + markers + ")" + lock;
            for (String id : ask(connection, query, some)) {
                found.add(holdsNumbers() ? new BigDecimal(id).toBigInteger().toString() : id.stripTrailing());
            }
        }
        return ids.stream().filter(id -> !found.contains(id.toString())).toList();
    }

    private List<String> ask(Connection connection, String query, List<?> arguments) {
        try {
            return Queries.firstColumn(connection, query, arguments);
        } catch (SQLException e) {
            throw new IdGenException("Cannot look for ids in " + table() + ": " + e.getMessage(), e);
        }
    }
}
