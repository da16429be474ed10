package dev.idgen.mybatis;

import java.util.ArrayList;
import java.util.List;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Gives one call's MyBatis-Plus entities with {@code ASSIGN_ID} their business numbers. Its generators can return only a
 * {@code Number}, so these ids are set before it looks for unset ones.
 */
final class AssignedNumbers {
    private final MappedStatement statement;
    private final SessionTables tables;
    private final List<Ids> filled = new ArrayList<>();

    AssignedNumbers(MappedStatement statement, SessionTables tables) {
        this.statement = statement;
        this.tables = tables;
    }

    void fill(@Nullable Object parameter) {
        if (tables.rules().formatsAny()) {
            MyBatisPlus.entitiesWithAssignId(statement, parameter).forEach(this::fill);
        }
    }

    private void fill(MyBatisPlus.Mapping mapping, List<Object> entities) {
        SqlName name = tables.physical(mapping.table());
        KeyProperty key = mapping.key();
        Table table =
                tables.rules().formatOf(name.folded()) == null ? null : tables.find(name, key.name(), key.column());
        if (table == null) {
            return;
        }
        Ids ids = new Ids(statement, key, entities);
        for (int i = 0; i < ids.size(); i++) {
            // MyBatis-Plus takes a blank id for an unset one.
            if (ids.value(i) instanceof String id && id.isBlank()) {
                ids.renew(i);
            }
        }
        if (ids.needed() > 0) {
            filled.add(ids);
            table.fill(ids, tables.connection());
        }
    }

    void restore() {
        filled.forEach(Ids::restore);
    }
}
