package dev.idgen.mybatis.internal.parameter;

import java.util.Map;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** The values that MyBatis will bind to a rendered statement's parameter markers. */
public final class BoundValues {
    private final Configuration configuration;
    private final BoundSql sql;
    private @Nullable MetaObject parameter;

    public BoundValues(Configuration configuration, BoundSql sql) {
        this.configuration = configuration;
        this.sql = sql;
    }

    public int size() {
        return sql.getParameterMappings().size();
    }

    /** What stood in the marker's {@code #{...}}, as MyBatis has rewritten it. */
    public String expression(int index) {
        return sql.getParameterMappings().get(index).getProperty();
    }

    public @Nullable Object get(int index) {
        ParameterMapping mapping = sql.getParameterMappings().get(index);
        if (MyBatisVersion.hasValue(mapping)) {
            return MyBatisVersion.value(mapping);
        }
        String expression = mapping.getProperty();
        if (sql.hasAdditionalParameter(expression)) {
            return sql.getAdditionalParameter(expression);
        }
        if (parameter == null) {
            Object object = sql.getParameterObject();
            if (object == null || MyBatisVersion.typeHandler(configuration, object.getClass(), null) != null) {
                return object;
            }
            parameter = configuration.newMetaObject(object);
        }
        return parameter.getValue(expression);
    }

    /** Whether a marker binds that very property of that very object. This is much quicker to tell than its value. */
    public boolean reads(int index, Object owner, String property) {
        if (index >= size()
                || MyBatisVersion.hasValue(sql.getParameterMappings().get(index))) {
            return false;
        }
        String expression = expression(index);
        return expression.equals(property)
                ? sql.getParameterObject() == owner
                        && !sql.getAdditionalParameters().containsKey(property)
                : expression.endsWith(property)
                        && expression.indexOf('.') == expression.length() - property.length() - 1
                        && item(index) == owner;
    }

    /** The {@code <foreach>} item that a marker reads a property of. Only MyBatis 3.5 keeps these. */
    public @Nullable Object item(int index) {
        String expression = expression(index);
        int dot = expression.indexOf('.');
        Map<String, Object> variables = sql.getAdditionalParameters();
        return dot < 0 ? null : variables.get(expression.substring(0, dot));
    }
}
