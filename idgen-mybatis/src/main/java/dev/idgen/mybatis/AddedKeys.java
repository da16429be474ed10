package dev.idgen.mybatis;

import dev.idgen.mybatis.Insert.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.LongTypeHandler;
import org.apache.ibatis.type.StringTypeHandler;
import org.apache.ibatis.type.TypeHandler;

/** Binds ids to the parameter markers that {@link KeySlots#completedSql()} adds. */
final class AddedKeys {
    private static final TypeHandler<Long> NUMBER = new LongTypeHandler();
    private static final TypeHandler<String> TEXT = new StringTypeHandler();

    private AddedKeys() {}

    static String variable(int row) {
        return "_idgen_" + row;
    }

    static BoundSql bind(MappedStatement statement, BoundSql rendered, KeySlots slots, Ids ids) {
        List<ParameterMapping> given = rendered.getParameterMappings();
        List<ParameterMapping> all = new ArrayList<>(given.size() + slots.absent());
        BoundSql completed =
                new BoundSql(statement.getConfiguration(), slots.completedSql(), all, rendered.getParameterObject());
        Map<String, Object> variables = completed.getAdditionalParameters();
        variables.putAll(rendered.getAdditionalParameters());
        int copied = 0;
        for (int row = 0; row < slots.size(); row++) {
            KeySlots.Slot slot = slots.get(row);
            if (slot.kind() == Kind.ABSENT) {
                while (copied < slot.parameter()) {
                    all.add(given.get(copied++));
                }
                String name = variable(row);
                variables.put(name, ids.drawn(row));
                boolean text = ids.drawn(row) instanceof String;
                all.add(new ParameterMapping.Builder(statement.getConfiguration(), name, text ? TEXT : NUMBER)
                        .jdbcType(text ? JdbcType.VARCHAR : JdbcType.BIGINT)
                        .build());
            }
        }
        while (copied < given.size()) {
            all.add(given.get(copied++));
        }
        return completed;
    }
}
