package dev.idgen.mybatis.internal.parameter;

import dev.idgen.IdGenException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.Reflector;
import org.apache.ibatis.reflection.ReflectorFactory;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.TypeHandler;
import org.apache.ibatis.type.TypeHandlerRegistry;
import org.jspecify.annotations.Nullable;

/** The calls in which the versions of MyBatis differ. */
public final class MyBatisVersion {
    private static final String OLDEST = "3.5.14";

    // Absent in 3.5, and so is what they carry.
    private static final @Nullable Method HAS_VALUE = named(ParameterMapping.class, "hasValue");
    private static final @Nullable Method GET_VALUE = named(ParameterMapping.class, "getValue");
    private static final @Nullable Method SET_VALUE = named(ParameterMapping.Builder.class, "value");
    private static final @Nullable Method GET_RESOLVER = named(MappedStatement.class, "getParamNameResolver");
    private static final @Nullable Method SET_RESOLVER = named(MappedStatement.Builder.class, "paramNameResolver");

    // These take a Class in 3.5 and a Type in 3.6.
    private static final @Nullable Method FIND_REFLECTOR = named(ReflectorFactory.class, "findForClass");
    private static final Method GET_TYPE_HANDLER = Objects.requireNonNull(find(
            TypeHandlerRegistry.class,
            method -> method.getName().equals("getTypeHandler")
                    && method.getParameterCount() == 2
                    && method.getParameterTypes()[0].isAssignableFrom(Class.class)));

    private MyBatisVersion() {}

    /** Looks for the newest methods that the plugin calls, since a repackaged jar does not tell its version. */
    public static void requireSupported() {
        if (named(BoundSql.class, "getAdditionalParameters") == null
                || named(MappedStatement.class, "isDirtySelect") == null) {
            String version = BoundSql.class.getPackage().getImplementationVersion();
            throw new IdGenException("idgen needs MyBatis " + OLDEST + " or later, but the class path has "
                    + (version == null ? "an older one" : version) + ". Upgrade org.mybatis:mybatis.");
        }
    }

    /** Whether the parameter's value was captured when the SQL was rendered. */
    static boolean hasValue(ParameterMapping mapping) {
        return HAS_VALUE != null && Boolean.TRUE.equals(call(HAS_VALUE, mapping));
    }

    static @Nullable Object value(ParameterMapping mapping) {
        return call(GET_VALUE, mapping);
    }

    public static void copyValue(ParameterMapping from, ParameterMapping.Builder to) {
        if (hasValue(from)) {
            call(SET_VALUE, to, value(from));
        }
    }

    public static void copyParamNameResolver(MappedStatement from, MappedStatement.Builder to) {
        call(SET_RESOLVER, to, call(GET_RESOLVER, from));
    }

    public static Reflector reflector(ReflectorFactory factory, Class<?> type) {
        return (Reflector) Objects.requireNonNull(call(FIND_REFLECTOR, factory, type));
    }

    static @Nullable TypeHandler<?> typeHandler(Configuration configuration, Class<?> type, @Nullable JdbcType column) {
        return (TypeHandler<?>) call(GET_TYPE_HANDLER, configuration.getTypeHandlerRegistry(), type, column);
    }

    private static @Nullable Method named(Class<?> type, String name) {
        return find(type, method -> method.getName().equals(name));
    }

    private static @Nullable Method find(Class<?> type, Predicate<Method> wanted) {
        return Arrays.stream(type.getMethods()).filter(wanted).findAny().orElse(null);
    }

    private static @Nullable Object call(@Nullable Method method, Object target, @Nullable Object... arguments) {
        try {
            return method == null ? null : method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot call " + method, e);
        }
    }
}
