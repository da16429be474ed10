package dev.idgen.mybatis.internal.table;

import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import java.sql.Connection;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A column's ids. They are bound to a counter only at the first draw, because a table that is not named may get all
 * its keys from the application, and must then need neither a counter nor the right to create one.
 */
public final class ColumnIds {
    private final Supplier<IdSource> binder;
    private final boolean named;
    private final AtomicLong highestPresetBeforeFirstDraw = new AtomicLong();
    private volatile @Nullable IdSource source;

    ColumnIds(Supplier<IdSource> binder, boolean named) {
        this.binder = binder;
        this.named = named;
    }

    /** The next ids, ascending: numbers that fit {@code type}, or business numbers. */
    public Object[] next(int count, IdType type, Supplier<Connection> connection) {
        IdSource ids = source(connection);
        return count == 1 ? new Object[] {ids.next(type, connection)} : ids.next(count, type, connection);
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
            known.keepUpTo(preset, connection);
            highestPresetBeforeFirstDraw.compareAndSet(preset, 0);
        }
        return known;
    }

    /** Whether ascending ids that were drawn for another table on the same counter suit this one. */
    public boolean areAboveRows(Object[] drawn, Supplier<Connection> connection) {
        IdSource ids = source(connection);
        return ids.isAboveRows(drawn[0], connection) && ids.isAboveRows(drawn[drawn.length - 1], connection);
    }

    /** After a duplicate key, the next draw reads the table again. */
    public void insertFailed(Throwable failure, boolean idsWereDrawn) {
        Optional.ofNullable(source).ifPresent(known -> known.insertFailed(failure, idsWereDrawn));
    }

    /** Notes that a row brings its own id, so that no later row gets it. */
    public void keep(Object presetId, Supplier<Connection> connection) {
        if (source != null || named) {
            source(connection).keep(presetId, connection);
        } else if (presetId instanceof Number id) {
            highestPresetBeforeFirstDraw.accumulateAndGet(id.longValue(), Math::max);
        }
    }
}
