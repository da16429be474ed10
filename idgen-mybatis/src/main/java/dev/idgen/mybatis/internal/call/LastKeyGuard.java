package dev.idgen.mybatis.internal.call;

import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.plan.InsertPlan;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.Refusals;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.LastKey;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.table.IdColumn;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a session from asking the database for its last generated key when idgen has supplied that key. The answer would
 * be another row's key, or 0.
 */
final class LastKeyGuard {
    /** The table of the session's last insert, if idgen gave that its ids. */
    private @Nullable IdColumn supplied;

    /** Call it before a statement runs that inserts nothing. */
    void check(MappedStatement statement, String sql) {
        if (supplied != null) {
            LastKey lastKey = LastKey.in(sql, supplied.syntax());
            if (!lastKey.set() && !lastKey.uses().isEmpty()) {
                throw Refusals.lastKey(statement, supplied);
            }
            supplied = lastKey.set() ? null : supplied;
        }
    }

    /** Call it before any other statement runs, and before it gets its ids. */
    void check(MapperStatement statement, InsertPlan plan) {
        IdColumn column = supplied;
        if (column == null) {
            return;
        }
        boolean unparsed = plan.isEmpty() && InsertParser.mayInsert(plan.sql());
        ParsedSql parsed = unparsed ? InsertParser.parse(plan.sql(), column.syntax()) : plan.parsed();
        if (parsed.inserts().isEmpty()) {
            check(statement.mapped, plan.sql());
            return;
        }
        LastKey lastKey = unparsed ? LastKey.in(plan.sql(), column.syntax()) : plan.lastKey();
        SelectKey key = statement.selectKey;
        if (lastKey.isUsedAfter(null, parsed) || (key != null && key.before() && key.usesLastKey(column.syntax()))) {
            throw Refusals.lastKey(statement.mapped, column);
        }
        supplied = null;
        for (Target target : plan.targets()) {
            supplied = target.last() ? column : supplied;
        }
    }

    /** A table that is not idgen's may have generated a key. */
    void insertedElsewhere() {
        supplied = null;
    }

    /** Call it when rows get idgen's ids. */
    void supplying(RenderedSql sql, Target target, boolean runsSelectKey) {
        Refusals.requireNoLastKey(sql, target, runsSelectKey);
        supplied = target.last() ? target.column() : supplied;
    }
}
