package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a SQL text inserts into one table that idgen serves.
 *
 * @param first how many rows the targets before it have
 * @param written the table's name in the text
 * @param last whether the text's last INSERT writes them
 * @param key the property that gets their ids, if there is one
 */
public record Target(
        int first,
        SqlName written,
        PhysicalTable table,
        IdColumn column,
        KeySlots slots,
        boolean last,
        @Nullable KeyProperty key,
        Naming naming) {

    /** How a key property is known to stand for the key column. */
    public enum Naming {
        /** It is named like the column, or the statement's {@code keyColumn} names that. */
        NAMED,
        /** Nothing names a column. */
        INFERRED,
        /**
         * It is named like another column and may hold that column's value, so it gets the id only after the INSERT, as it
         * did from the database.
         */
        MISNAMED;

        static Naming of(KeyProperty key, IdColumn column) {
            boolean named = key.column() != null || column.definition().isNamedLike(key.name());
            return named ? NAMED : column.shape().hasColumnNamedLike(key.name()) ? MISNAMED : INFERRED;
        }
    }

    public KeyProperty property() {
        return Objects.requireNonNull(key);
    }

    /** Whether it has a key property whose values may go into the key column. */
    public boolean mayTakeObjectIds() {
        return key != null && naming != Naming.MISNAMED;
    }

    /** It must have a key property. */
    public KeyDestination destination() {
        return new KeyDestination(written, table, column, property());
    }

    Target withoutKey() {
        return new Target(first, written, table, column, slots, last, null, Naming.INFERRED);
    }
}
