package dev.idgen.mybatis.internal.call;

import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import org.apache.ibatis.mapping.BoundSql;
import org.jspecify.annotations.Nullable;

/** What the application has passed to one call: the objects in it, and the SQL that it renders to as they are now. */
final class CallParameter {
    private final MapperStatement statement;
    private final @Nullable Object value;
    private final InsertSession session;
    /** Kept from the first look, since they remember the ids that the objects came with. */
    private @Nullable ObjectIds objects;

    CallParameter(MapperStatement statement, @Nullable Object value, InsertSession session) {
        this.statement = statement;
        this.value = value;
        this.session = session;
    }

    RenderedSql render() {
        return session.plan(statement, statement.mapped.getBoundSql(value), value);
    }

    /** Null if MyBatis cannot render the SQL, as when an expression computes with an id that is not set yet. */
    @Nullable
    RenderedSql tryRender() {
        BoundSql sql;
        try {
            sql = statement.mapped.getBoundSql(value);
        } catch (RuntimeException e) {
            return null;
        }
        return session.plan(statement, sql, value);
    }

    /** The objects that the key property leads to. Refuses the call if it fits nothing. */
    @SuppressWarnings("ReferenceEquality") // A statement has each of its key properties once.
    ObjectIds objects(KeyProperty key) {
        objects = objects == null || objects.key() != key ? ObjectIds.of(key, value) : objects;
        return objects;
    }

    /** Null if the key property fits nothing. */
    @Nullable
    ObjectIds findObjects(KeyProperty key) {
        try {
            return objects(key);
        } catch (Refusal e) {
            return null;
        }
    }

    boolean getsIdsFromMyBatisPlus() {
        return MyBatisPlus.assignsIds(statement.mapped, value);
    }

    /** Gives the objects back the ids that they came with. */
    void restoreIds() {
        if (objects != null) {
            objects.restore();
        }
    }
}
