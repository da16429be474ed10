package dev.idgen.mybatis.internal.table;

import dev.idgen.internal.schema.Column;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.internal.schema.UnnamedTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table in one database, and which of its columns get ids from idgen. Safe for any number of threads. */
public abstract sealed class PhysicalTable {
    /** Stands for every table that idgen does not serve and need not look at again. */
    public static PhysicalTable leftAlone() {
        return LeftAlone.INSTANCE;
    }

    /** The column that gets ids whatever a statement says about keys; null unless the table is named. */
    public @Nullable IdColumn namedColumn() {
        return null;
    }

    /** The column that a statement's key property stands for; null if that is left to the database. */
    public @Nullable IdColumn columnOf(String property, @Nullable String keyColumn) {
        return null;
    }

    /** The key column of an entity that asks for idgen's ids; null if it keeps those of its own generator. */
    public @Nullable IdColumn columnOfEntity(String property, @Nullable String keyColumn) {
        return columnOf(property, keyColumn);
    }

    /** Whether the catalog does not show it. It may yet be created. */
    public boolean isMissing() {
        return false;
    }

    /** Whether it got ids without being named, and has then replaced one. */
    boolean wasServedByMistake() {
        return false;
    }

    private static Optional<Column> find(TableShape shape, String property, @Nullable String keyColumn) {
        return keyColumn == null ? shape.columnFor(property) : shape.column(keyColumn);
    }

    private static final class LeftAlone extends PhysicalTable {
        static final LeftAlone INSTANCE = new LeftAlone();
    }

    /** A table that the list, a format or an entity names. */
    static final class Named extends PhysicalTable {
        private final IdColumns columns;

        Named(IdColumns columns) {
            this.columns = columns;
        }

        @Override
        public @Nullable IdColumn namedColumn() {
            return serve(columns.shape().idColumn().orElse(null));
        }

        @Override
        public @Nullable IdColumn columnOf(String property, @Nullable String keyColumn) {
            Column column = find(columns.shape(), property, keyColumn).orElse(null);
            boolean isAnother =
                    columns.shape().idColumn().filter(id -> !id.equals(column)).isPresent();
            return isAnother ? null : serve(column);
        }

        private @Nullable IdColumn serve(@Nullable Column column) {
            if (column == null) {
                columns.logLeftAlone("it has no single id column, as is usual for a join table. If it does, name that"
                        + " in keyColumn");
                return null;
            } else if (!column.holdsIds()) {
                columns.logLeftAlone(column.name() + " holds neither whole numbers nor text");
                return null;
            }
            return columns.of(column);
        }
    }

    /** A table that gets ids only for an insert that asks for a generated key. */
    static final class Unnamed extends PhysicalTable {
        private final UnnamedTable table;
        /** Null if the catalog shows too little of it. */
        private final @Nullable IdColumns columns;
        /** Logs why it is left alone, and how to list it. */
        private final Runnable explain;

        Unnamed(UnnamedTable table, @Nullable IdColumns columns, Runnable explain) {
            this.table = table;
            this.columns = columns;
            this.explain = explain;
        }

        @Override
        public @Nullable IdColumn columnOf(String property, @Nullable String keyColumn) {
            Optional<Column> id = table.plainId();
            if (columns == null || id.isEmpty()) {
                explain.run();
                return null;
            }
            return id.equals(find(columns.shape(), property, keyColumn)) ? columns.of(id.get()) : null;
        }

        @Override
        public @Nullable IdColumn columnOfEntity(String property, @Nullable String keyColumn) {
            Optional<Column> id = table.entityId(keyColumn == null ? property : keyColumn);
            if (columns == null || id.isEmpty()) {
                explain.run();
                return null;
            }
            return columns.of(id.get());
        }

        @Override
        public boolean isMissing() {
            return table.visibility() == UnnamedTable.Visibility.MISSING;
        }

        @Override
        boolean wasServedByMistake() {
            return columns != null && columns.readBack().failed();
        }
    }
}
