package dev.idgen.mybatis.internal.schema;

import dev.idgen.IdFormat;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.mybatis.internal.config.Allocators;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.TableShape.Column;
import dev.idgen.mybatis.internal.schema.Tables.Reference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One physical table, and which of its columns get ids from idgen. Safe for any number of threads. */
public final class Table {
    static final String TAKE_OVER = ". List it in " + MyBatisSettings.TABLES.name() + " to take it over";

    /** Why nothing is known of a table's columns. */
    enum Unknown {
        NOT_ASKED,
        MISSING,
        SHARDED
    }

    private final Reference reference;
    private final @Nullable TableShape shape;
    private final @Nullable Unknown unknown;
    private final MyBatisSettings settings;
    private final Allocators allocators;
    private final DecisionLog log;
    private final boolean listed;
    private final Map<Column, IdColumn> idColumns = new ConcurrentHashMap<>();

    /** Either {@code shape} or {@code unknown} is null. */
    Table(
            Reference reference,
            @Nullable TableShape shape,
            @Nullable Unknown unknown,
            MyBatisSettings settings,
            Allocators allocators,
            DecisionLog log) {
        this.reference = reference;
        this.shape = shape;
        this.unknown = unknown;
        this.settings = settings;
        this.allocators = allocators;
        this.log = log;
        this.listed = settings.lists(reference.name().folded());
    }

    /** Whether the catalogue does not show it. It may yet be created, or be a synonym or the like. */
    public boolean isMissing() {
        return unknown == Unknown.MISSING;
    }

    /** The column that gets ids whatever a statement says about keys; null unless the table is idgen's. */
    public @Nullable IdColumn ownColumn() {
        Column key = shape == null ? null : shape.ungeneratedKey().orElse(null);
        return listed || key != null ? columnOf(null, key == null ? null : key.name()) : null;
    }

    /** The column that a statement's key property stands for; null if that is left to the database. */
    public @Nullable IdColumn columnOf(@Nullable String property, @Nullable String keyColumn) {
        if (unknown == Unknown.SHARDED) {
            log.warn("idgen leaves " + reference.name().folded() + " alone: ShardingSphere and Vitess do not show what"
                    + " generates its keys. If each shard counts by itself, ids will repeat" + TAKE_OVER + ", or in "
                    + MyBatisSettings.EXCLUDE_TABLES.name() + " to silence this warning.");
        }
        TableShape known = shape;
        if (known == null) {
            return null;
        }
        Column column = known.keyColumn(property, keyColumn).orElse(null);
        String reason = column == null
                ? "its key column is not known; name it in the statement's keyColumn"
                : reasonToLeave(known, column);
        if (reason != null) {
            log.leaves(reference, reason);
            return null;
        }
        return idColumns.computeIfAbsent(column, same -> take(known, same));
    }

    /** A 0 is a natural key in an unlisted table, but may be left over from a time when it asked MySQL for a key. */
    public void warnOfZeroKey() {
        log.warn("An insert without a keyProperty gives " + reference.name().folded() + " the key 0, which idgen keeps."
                + " If 0 stands for \"no id yet\", list the table in " + MyBatisSettings.TABLES.name() + ".");
    }

    private @Nullable String reasonToLeave(TableShape table, Column column) {
        if (!column.holdsIds()) {
            return column.name() + " holds neither whole numbers nor text";
        }
        if (listed ? !column.equals(table.keyColumn(null, null).orElse(column)) : !table.isKey(column)) {
            return "a statement's key column " + column.name() + " is not the table's key";
        }
        String generation = table.generation(column);
        return generation == null || listed ? null : generation + TAKE_OVER;
    }

    private IdColumn take(TableShape table, Column column) {
        String name = reference.name().folded();
        IdFormat format = settings.formatOf(name);
        String origin = format == null ? "the key \"" + settings.keyOf(name) + "\"" : "the format " + format;
        String caution = table.doubt() == null ? "" : ", and reads its first rows back: " + table.doubt();
        KeyColumn written =
                new KeyColumn(reference.name().toString(), column.place().quotedName());
        Supplier<IdSource> binder = () -> {
            log.info(reference, "idgen fills " + name + "." + column.name() + " from " + origin + caution);
            TableBindings bindings = allocators.bindings(reference.configuration(), settings);
            return format == null
                    ? bindings.ids(reference.tenant(), written, settings.keyOf(name), this::othersOnItsCounter)
                    : bindings.numbers(reference.tenant(), written, format, this::othersOnItsCounter);
        };
        ReadBack readBack = new ReadBack(table.doubt());
        ColumnIds ids = new ColumnIds(binder, listed, !column.holdsNumbers());
        return new IdColumn(written.table(), table, column, listed, format, settings.counterOf(name), readBack, ids);
    }

    private List<KeyColumn> othersOnItsCounter(Connection connection) throws SQLException {
        String own = reference.name().folded();
        Predicate<String> shares = name -> !name.equals(own)
                && !settings.excludes(name)
                && settings.counterOf(name).equals(settings.counterOf(own));
        return settings.mayShareCounters() ? new Catalogue(connection).keyColumns(reference.name(), shares) : List.of();
    }

    /** Whether it was taken unasked, and has then replaced an id. */
    boolean wasTakenByMistake() {
        return shape != null
                && shape.doubt() != null
                && !listed
                && idColumns.values().stream()
                        .anyMatch(column -> column.readBack().failed());
    }
}
