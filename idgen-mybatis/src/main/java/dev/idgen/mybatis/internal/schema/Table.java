package dev.idgen.mybatis.internal.schema;

import dev.idgen.mybatis.internal.schema.TableShape.Column;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One physical table, and which of its columns get ids from idgen. Safe for any number of threads. */
public final class Table {
    private final SqlName name;
    private final @Nullable Details details;
    private final boolean missing;
    private final Consumer<String> leftAlone;
    private final Map<Column, IdColumn> idColumns = new ConcurrentHashMap<>();

    /** @param binder makes the {@link IdColumn} of a column */
    record Details(TableShape shape, Dialect dialect, boolean listed, Function<Column, IdColumn> binder) {}

    /**
     * @param details null if every insert is left alone
     * @param leftAlone is told why a statement's key property is left to the database
     */
    Table(SqlName name, @Nullable Details details, boolean missing, Consumer<String> leftAlone) {
        this.name = name;
        this.details = details;
        this.missing = missing;
        this.leftAlone = leftAlone;
    }

    /** A table whose inserts are all left alone, for a reason that has been logged. */
    static Table leftAlone(SqlName name, boolean missing) {
        return new Table(name, null, missing, reason -> {});
    }

    public SqlName name() {
        return name;
    }

    /** Whether the catalogue does not show it, and no insert has shown that it exists all the same. */
    public boolean isMissing() {
        return missing;
    }

    /** The column that gets ids whatever a statement says about keys; null unless the table is idgen's. */
    public @Nullable IdColumn ownColumn() {
        if (details == null) {
            return null;
        }
        return details.listed
                ? columnOf(null, null)
                : details.shape
                        .ungeneratedKey()
                        .map(key -> idColumns.computeIfAbsent(key, details.binder))
                        .orElse(null);
    }

    /** The column that a statement's key property stands for; null if that is left to the database. */
    public @Nullable IdColumn columnOf(@Nullable String property, @Nullable String keyColumn) {
        if (details == null) {
            leftAlone.accept("the catalogue does not show what generates its keys");
            return null;
        }
        Column column = details.shape.keyColumn(property, keyColumn).orElse(null);
        String reason = column == null
                ? "its key column is not known; name it in the statement's keyColumn"
                : reasonToLeave(column, details);
        if (reason != null) {
            leftAlone.accept(reason);
            return null;
        }
        return idColumns.computeIfAbsent(column, details.binder);
    }

    private static @Nullable String reasonToLeave(Column column, Details table) {
        if (!column.holdsIds()) {
            return column.name() + " holds neither whole numbers nor text";
        }
        boolean isKey = table.listed
                ? column.equals(table.shape.keyColumn(null, null).orElse(column))
                : table.shape.isKey(column, table.dialect);
        if (!isKey) {
            return "a statement's key column " + column.name() + " is not the table's key";
        }
        String generation = table.shape.generation(column);
        return generation == null || table.listed ? null : generation + Tables.TAKE_OVER;
    }

    /** Whether it was taken unasked, and has then replaced an id. */
    boolean wasTakenByMistake() {
        if (details == null || details.listed || details.shape.doubt() == null) {
            return false;
        }
        return idColumns.values().stream().anyMatch(column -> column.readBack().failed());
    }
}
