package dev.idgen.mybatis.internal.parameter;

import dev.idgen.internal.table.IdType;
import java.util.Map;
import java.util.Objects;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.reflection.ExceptionUtil;
import org.apache.ibatis.reflection.ReflectionException;
import org.apache.ibatis.reflection.Reflector;
import org.apache.ibatis.reflection.invoker.Invoker;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the id of one class's objects. It spares each row the look-ups of a {@code MetaObject}.
 *
 * @param getter null for a map
 * @param setter null for a map, or if the property cannot be written
 * @param type null if the property cannot hold a number
 */
record IdAccessor(
        Class<?> ownerClass,
        String name,
        @Nullable Invoker getter,
        @Nullable Invoker setter,
        Class<?> javaType,
        @Nullable IdType type) {
    static IdAccessor of(MappedStatement statement, KeyProperty key, Object owner) {
        String name = key.name();
        if (owner instanceof Map<?, ?>) {
            IdType type = Objects.requireNonNullElse(IdType.of(key.typeInMaps()), IdType.LONG);
            return new IdAccessor(owner.getClass(), name, null, null, Object.class, type);
        }
        Reflector bean = MyBatisVersion.reflector(statement.getConfiguration().getReflectorFactory(), owner.getClass());
        if (!bean.hasGetter(name)) {
            throw KeyOwners.noSuchProperty(statement, key, owner, name);
        }
        Invoker setter = bean.hasSetter(name) ? bean.getSetInvoker(name) : null;
        Class<?> javaType = setter == null ? bean.getGetterType(name) : bean.getSetterType(name);
        return new IdAccessor(owner.getClass(), name, bean.getGetInvoker(name), setter, javaType, IdType.of(javaType));
    }

    boolean writable() {
        return getter == null || setter != null;
    }

    @Nullable
    Object get(Object owner) {
        // MyBatis's map of arguments throws when it is asked for a key that it lacks.
        return getter == null ? ((Map<?, ?>) owner).getOrDefault(name, null) : invoke(getter, owner);
    }

    @SuppressWarnings("unchecked") // As MyBatis, which writes any value into a map.
    void set(Object owner, @Nullable Object id) {
        if (setter == null) {
            ((Map<String, @Nullable Object>) owner).put(name, id);
        } else {
            invoke(setter, owner, id);
        }
    }

    private @Nullable Object invoke(Invoker accessor, Object owner, @Nullable Object... arguments) {
        try {
            return accessor.invoke(owner, arguments);
        } catch (ReflectiveOperationException e) {
            throw new ReflectionException(
                    "Cannot use the property '" + name + "' of " + ownerClass.getName(),
                    ExceptionUtil.unwrapThrowable(e));
        }
    }
}
