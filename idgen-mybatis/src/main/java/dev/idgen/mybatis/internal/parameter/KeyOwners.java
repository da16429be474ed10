package dev.idgen.mybatis.internal.parameter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectionException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects that a key property belongs to. The rules are {@code Jdbc3KeyGenerator}'s, except that a
 * collection may stand anywhere along the path.
 */
public final class KeyOwners {
    private final MappedStatement statement;
    private final KeyProperty key;
    private final List<Object> found = new ArrayList<>();

    private KeyOwners(MappedStatement statement, KeyProperty key) {
        this.statement = statement;
        this.key = key;
    }

    /** The objects in order, at least one. */
    static List<Object> find(MappedStatement statement, KeyProperty key, @Nullable Object parameter) {
        if (parameter != null
                && key.path().isEmpty()
                && !(parameter instanceof ParamMap<?>)
                && elements(parameter) == null) {
            return List.of(parameter);
        }
        KeyOwners owners = new KeyOwners(statement, key);
        owners.start(parameter);
        if (owners.found.isEmpty()) {
            throw new Refusal(statement, key + " leads to no object", "Skip the call when there is nothing to insert");
        }
        return owners.found;
    }

    /** The elements of a collection or array; null for anything else. */
    public static @Nullable Collection<?> elements(@Nullable Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return value instanceof Collection<?> collection ? collection : null;
    }

    private void start(@Nullable Object parameter) {
        if (!(parameter instanceof ParamMap<?> arguments) || arguments.isEmpty() || key.literalPath()) {
            follow(parameter, 0);
        } else if (!key.path().isEmpty() && arguments.containsKey(key.path().get(0))) {
            follow(arguments.get(key.path().get(0)), 1);
        } else if (!arguments.containsKey("param2")) {
            follow(arguments.values().iterator().next(), 0);
        } else {
            throw new Refusal(
                    statement,
                    key + " does not say which parameter holds the id",
                    "Begin it with one of " + new TreeSet<>(arguments.keySet()) + " and a dot");
        }
    }

    private void follow(@Nullable Object value, int depth) {
        Collection<?> elements = elements(value);
        if (elements == null) {
            step(value, depth);
        } else {
            elements.forEach(element -> step(element, depth));
        }
    }

    private void step(@Nullable Object value, int depth) {
        if (value == null) {
            throw new Refusal(statement, key + " leads to null", "Pass an object for every row");
        }
        if (depth == key.path().size()) {
            found.add(value);
        } else {
            follow(property(value, key.path().get(depth)), depth + 1);
        }
    }

    private @Nullable Object property(Object owner, String name) {
        MetaObject properties = statement.getConfiguration().newMetaObject(owner);
        try {
            return properties.getValue(name);
        } catch (ReflectionException e) {
            if (properties.hasGetter(name)) {
                throw e;
            }
            throw noSuchProperty(statement, key, owner, name);
        }
    }

    static Refusal noSuchProperty(MappedStatement statement, KeyProperty key, Object owner, String name) {
        return new Refusal(
                statement,
                key + " does not fit " + owner.getClass().getName() + ", which has no property \"" + name + "\"",
                "Give the path to the id, such as \"id\" or \"orders.id\"");
    }
}
