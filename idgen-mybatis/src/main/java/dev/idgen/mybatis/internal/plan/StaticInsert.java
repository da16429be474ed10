package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import java.sql.SQLException;
import java.util.List;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.jspecify.annotations.Nullable;

/**
 * A plain one-row insert with static SQL, after one call has passed every check. Such SQL and its parameter mappings
 * never change, so those checks hold for each later parameter of the same class that reaches the same table.
 *
 * @param key the parameter's own id property; null if the statement has none
 * @param copy the statement to execute
 * @param mappings those of the plan's completed SQL
 */
record StaticInsert(
        InsertPlan plan,
        Rows rows,
        @Nullable KeyProperty key,
        Class<?> parameterClass,
        MappedStatement copy,
        List<ParameterMapping> mappings) {
    /** Stands for an update count when the call needs the full checks. Nothing has been changed then. */
    static final int DECLINED = Integer.MIN_VALUE;

    /** Whether the plan's part of the conditions is met. */
    static boolean suits(InsertStatement statement, InsertPlan plan) {
        if (!statement.isStatic()
                || plan.parsed().inserts().size() != 1
                || plan.targets().size() != 1) {
            return false;
        }
        Rows rows = plan.targets().get(0);
        return rows.slots().size() == 1
                && rows.slots().conflict() == Conflict.FAIL
                && rows.column().format() == null
                && !plan.usesEarlierKey()
                && !MyBatisPlus.handles(statement.mapped());
    }

    int execute(InsertStatement statement, Object parameter, InsertSession session, InsertSession.Updater executor)
            throws SQLException {
        ObjectId object = key == null ? null : new ObjectId(copy, key, parameter);
        if ((object != null && !object.wasUnset())
                || session.table(
                                copy.getConfiguration(),
                                rows.written(),
                                plan.parsed().sql())
                        != rows.table()) {
            return DECLINED;
        }
        PendingRows pending = session.pending(rows.column(), copy);
        Object[] id = pending.draw(1, object == null ? IdType.LONG : object.numberType());
        int result = DECLINED;
        try {
            if (object != null) {
                object.fill(id[0]);
            }
            if (object == null || IdType.same(object.value(), object.held())) {
                session.lastKey().supplied(rows.column());
                result = statement.execute(executor, copy, parameter, same -> bind(parameter, id[0]));
            }
        } finally {
            if (result == DECLINED && object != null) {
                object.restore();
            }
        }
        if (result == BatchExecutor.BATCH_UPDATE_RETURN_VALUE && object != null) {
            pending.queued(id);
        }
        return result;
    }

    private BoundSql bind(Object parameter, Object id) {
        BoundSql sql = new BoundSql(copy.getConfiguration(), plan.completedSql(), mappings, parameter);
        if (!plan.addedKeys().isEmpty()) {
            sql.getAdditionalParameters().put(plan.addedKeys().get(0).mapping().getProperty(), id);
        }
        return sql;
    }
}
