package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.sql.LastKey;
import dev.idgen.mybatis.internal.sql.SqlName;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a session from asking the database for its last generated key when idgen has supplied that key. The answer would
 * be another row's key, or 0.
 */
final class LastKeyGuard {
    /** The table of the session's last insert, if idgen gave that its ids. */
    private @Nullable IdColumn supplied;

    void supplied(IdColumn column) {
        supplied = column;
    }

    /** Call it before an insert runs, and before it gets its ids. */
    void check(MappedStatement statement, InsertPlan plan) {
        if (supplied == null) {
            return;
        }
        if (plan.usesEarlierKey()) {
            throw refusal(statement, supplied);
        }
        SqlName last = plan.parsed().lastTable();
        for (Rows rows : plan.targets()) {
            if (rows.written().equals(last)) {
                return;
            }
        }
        supplied = null; // That table may generate a key.
    }

    /** Call it before a statement runs that inserts nothing. */
    void check(MappedStatement statement, String sql) {
        if (supplied != null) {
            LastKey lastKey = LastKey.in(sql, supplied.shape().dialect());
            if (lastKey.set()) {
                supplied = null;
            } else if (!lastKey.uses().isEmpty()) {
                throw refusal(statement, supplied);
            }
        }
    }

    static Refusal refusal(MappedStatement statement, IdColumn column) {
        return new Refusal(
                statement,
                "it asks for the last generated key, but the id in " + column.table() + " comes from idgen, so the"
                        + " database would answer with another row's key",
                "Give the insert into " + column.table()
                        + " a keyProperty, and bind the object's id where it is needed");
    }
}
