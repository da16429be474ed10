package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.IdColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Gives one call's MyBatis-Plus entities with {@code ASSIGN_ID} their business numbers. Its generators can return only a
 * {@code Number}, so these ids are set before it looks for unset ones.
 */
final class AssignedNumbers {
    private AssignedNumbers() {}

    /** Returns what it has filled. */
    static List<ObjectIds> fill(MappedStatement statement, @Nullable Object parameter, InsertSession session) {
        if (!MyBatisPlus.handles(statement) || !session.tables().settings().formatsAny()) {
            return List.of();
        }
        List<ObjectIds> filled = new ArrayList<>();
        for (var entities : MyBatisPlus.entitiesWithAssignId(parameter).entrySet()) {
            IdColumn column = session.columnOf(statement, entities.getKey());
            if (column == null || column.format() == null) {
                continue;
            }
            ObjectIds ids = new ObjectIds(statement, entities.getKey().key(), entities.getValue());
            for (int i = 0; i < ids.size(); i++) {
                // MyBatis-Plus takes a blank id for an unset one.
                if (ids.value(i) instanceof String id && id.isBlank()) {
                    ids.renew(i);
                }
            }
            if (ids.needed() > 0) {
                ids.fill(column.next(ids.needed(), ids.narrowestType(column.format()), session.database()));
                filled.add(ids);
            }
        }
        return filled;
    }
}
