package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.MyBatisVersion;
import dev.idgen.mybatis.internal.schema.IdColumn;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.TypeHandler;
import org.jspecify.annotations.Nullable;

/** The parameter mappings through which idgen binds an id that no object supplies. */
final class KeyHandlers {
    private KeyHandlers() {}

    /** For a marker that idgen has added. Its id is in the SQL's variable of that name. */
    static ParameterMapping added(Configuration configuration, String variable, IdColumn column) {
        return new ParameterMapping.Builder(
                        configuration, variable, (Binder) (jdbc, index, id, type) -> bind(jdbc, index, id))
                .jdbcType(column.format() == null ? JdbcType.BIGINT : JdbcType.VARCHAR)
                .build();
    }

    /**
     * For a marker of the statement's own whose value is unset so far. A {@code ParameterHandler} plugin may still fill
     * the property, so the id is drawn only at the moment of binding.
     */
    static ParameterMapping unlessSet(
            Configuration configuration,
            ParameterMapping given,
            Predicate<@Nullable Object> isUnset,
            Supplier<Object> id) {
        @SuppressWarnings("unchecked")
        TypeHandler<Object> own = (TypeHandler<Object>) given.getTypeHandler();
        Binder binder = (jdbc, index, value, type) -> {
            if (isUnset.test(value)) {
                bind(jdbc, index, id.get());
            } else if (own == null) {
                jdbc.setObject(index, value); // MyBatis 3.6 would have chosen the handler by the value.
            } else {
                own.setParameter(jdbc, index, value, type);
            }
        };
        ParameterMapping.Builder mapping = new ParameterMapping.Builder(configuration, given.getProperty(), binder)
                .javaType(given.getJavaType())
                .jdbcType(given.getJdbcType());
        MyBatisVersion.copyValue(given, mapping);
        return mapping.build();
    }

    private static void bind(PreparedStatement jdbc, int index, Object id) throws SQLException {
        if (id instanceof Number number) {
            jdbc.setLong(index, number.longValue());
        } else {
            jdbc.setString(index, id.toString());
        }
    }

    /** A type handler for parameters only. {@code BaseTypeHandler} would hide idgen's exceptions and skip nulls. */
    private interface Binder extends TypeHandler<Object> {
        @Override
        default Object getResult(ResultSet rows, String column) throws SQLException {
            return rows.getObject(column);
        }

        @Override
        default Object getResult(ResultSet rows, int column) throws SQLException {
            return rows.getObject(column);
        }

        @Override
        default Object getResult(CallableStatement call, int column) throws SQLException {
            return call.getObject(column);
        }
    }
}
