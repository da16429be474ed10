package dev.idgen.mybatis.internal.plan;

import dev.idgen.IdGenException;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.util.ArrayList;
import java.util.List;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** The ids of MyBatis-Plus's {@code ASSIGN_ID} entities, in one call of a statement. */
public final class AssignedIds {
    private final MappedStatement statement;
    private final InsertSession session;
    private final List<ObjectIds> filled = new ArrayList<>();

    AssignedIds(MappedStatement statement, InsertSession session) {
        this.statement = statement;
        this.session = session;
    }

    /** An id for MyBatis-Plus's generator; null if the entity's table is left alone. */
    public @Nullable Number next(MyBatisPlus.Mapping entity, IdType type) {
        IdColumn column = columnOf(entity);
        if (column == null) {
            return null;
        }
        if (column.format() != null) {
            throw new IdGenException("The ids of " + column.table() + " have the format " + column.format()
                    + ", so they are no numbers. Pass the entity to the mapper itself, or in a list.");
        }
        return (Number) session.pending(column, statement).draw(1, type == IdType.STRING ? IdType.LONG : type)[0];
    }

    /** That generator can return only a {@code Number}, so business numbers are set before it looks for unset ids. */
    void fillBusinessNumbers(@Nullable Object parameter) {
        MyBatisPlus.entitiesWithAssignId(parameter).forEach(entities -> {
            MyBatisPlus.Mapping mapping = MyBatisPlus.Mapping.of(entities.get(0));
            IdColumn column = columnOf(mapping);
            if (column != null && column.format() != null) {
                ObjectIds given = ObjectIds.of(statement, mapping.key(), entities);
                // MyBatis-Plus takes a blank id for an unset one.
                ObjectIds ids = given.renewing(i -> given.get(i).value() instanceof String id && id.isBlank());
                filled.add(ids);
                ids.fill(session.pending(column, statement)
                        .draw(ids.needing().size(), ids.narrowestType(column.format())));
            }
        });
    }

    void restore() {
        filled.forEach(ObjectIds::restore);
    }

    private @Nullable IdColumn columnOf(MyBatisPlus.Mapping entity) {
        SqlName written = SqlName.parse(entity.table(), session.database().dialect());
        return session.table(statement.getConfiguration(), written, null)
                .columnOf(entity.key().name(), entity.key().column());
    }
}
