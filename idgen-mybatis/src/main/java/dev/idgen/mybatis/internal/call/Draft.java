package dev.idgen.mybatis.internal.call;

import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.sql.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call's rendered SQL, and which of the application's objects hold the ids of its rows. */
sealed interface Draft {
    RenderedSql sql();

    /** False if idgen takes the place of the statement's {@code useGeneratedKeys} or {@code selectKey}. */
    default boolean keepsKeyGenerator() {
        return this instanceof RowsOnly;
    }

    /** No object learns an id. The SQL may write no table of idgen's at all. */
    record RowsOnly(RenderedSql sql) implements Draft {}

    /** Each object has its id, and the SQL is known to store it in the object's row. */
    record ObjectsFilled(RowObjects objects) implements Draft {
        @Override
        public RenderedSql sql() {
            return objects.rendered;
        }
    }

    /**
     * The rows get their ids as if they had no objects, and the key property gets them after the INSERT, as it did from
     * the database. That is for a select key on several rows, and for a property that the INSERT binds to another column.
     *
     * @param objects null if the property fits nothing, as with a list of plain values
     */
    record ObjectsAfterwards(
            RenderedSql sql, Target target, @Nullable ObjectIds objects) implements Draft {
        /** One object for several rows gets the key that its select key would have found: on MySQL the first, else the last. */
        void fill(List<Object> ids) {
            if (objects != null && objects.size() == ids.size()) {
                objects.fill(ids.toArray());
            } else if (objects != null && objects.size() == 1 && !ids.isEmpty()) {
                objects.get(0).fill(ids.get(target.column().syntax() == Syntax.MYSQL ? 0 : ids.size() - 1));
            }
        }
    }
}
