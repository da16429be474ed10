package dev.idgen.mybatis.internal.parameter;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.table.IdType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectionException;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a statement's {@code keyProperty}.
 *
 * @param path the segments that lead to the objects, and last the objects' property
 * @param column the matching entry of {@code keyColumn}
 * @param selected null unless it is a select key's
 * @param accessors by the class of the objects
 */
public record KeyProperty(
        MappedStatement statement,
        List<String> path,
        @Nullable String column,
        @Nullable Selected selected,
        Map<Class<?>, IdAccessor> accessors) {

    /**
     * Where a select key puts its value.
     *
     * @param before whether it runs before the INSERT. Its path then starts at the map of a method's arguments even if
     *     there is only one, since that is where the INSERT reads it.
     * @param type the type that a map gets
     */
    public record Selected(boolean before, IdType type) {}

    public static KeyProperty of(MappedStatement statement, String path, String column, @Nullable Selected selected) {
        List<String> segments = List.of(path.strip().split("\\.", -1));
        String unquoted = column.isBlank() ? null : new SqlName.Part(column.strip()).unquoted();
        return new KeyProperty(statement, segments, unquoted, selected, new ConcurrentHashMap<>());
    }

    /** Those of {@code declaring}, which is the statement itself or its select key. */
    public static List<KeyProperty> allOf(
            MappedStatement statement, MappedStatement declaring, @Nullable Selected selected) {
        String[] paths = Objects.requireNonNullElse(declaring.getKeyProperties(), new String[0]);
        String[] columns = Objects.requireNonNullElse(declaring.getKeyColumns(), new String[0]);
        return IntStream.range(0, paths.length)
                .mapToObj(i -> of(statement, paths[i], i < columns.length ? columns[i] : "", selected))
                .toList();
    }

    /** The objects' property. */
    public String name() {
        return path.get(path.size() - 1);
    }

    public String expression() {
        return String.join(".", path);
    }

    /**
     * Finds the objects, in order and at least one. The rules are {@code Jdbc3KeyGenerator}'s, except that a collection
     * may stand anywhere along the path.
     */
    List<ObjectId> idsIn(@Nullable Object parameter) {
        boolean holdsOthers =
                parameter instanceof ParamMap || parameter instanceof Collection || parameter instanceof Object[];
        if (parameter != null && path.size() == 1 && !holdsOthers) {
            return List.of(idOf(parameter));
        }
        List<ObjectId> found = new ArrayList<>();
        boolean startsAtArguments = selected != null && selected.before;
        if (!(parameter instanceof ParamMap<?> arguments) || arguments.isEmpty() || startsAtArguments) {
            follow(parameter, 0, found);
        } else if (path.size() > 1 && arguments.containsKey(path.get(0))) {
            follow(arguments.get(path.get(0)), 1, found);
        } else if (!arguments.containsKey("param2")) {
            follow(arguments.values().iterator().next(), 0, found);
        } else {
            String fix = "Begin it with one of " + new TreeSet<>(arguments.keySet()) + " and a dot";
            throw refusal("does not say which parameter holds the id", fix);
        }
        if (found.isEmpty()) {
            throw refusal("leads to no object", "Skip the call when there is nothing to insert");
        }
        return found;
    }

    /** The elements of a collection or array; anything else is its own only element. */
    public static Collection<?> elements(@Nullable Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return value instanceof Collection<?> collection ? collection : Collections.singletonList(value);
    }

    private void follow(@Nullable Object value, int depth, List<ObjectId> found) {
        for (Object owner : elements(value)) {
            if (owner == null) {
                throw refusal("leads to null", "Pass an object for every row");
            } else if (depth == path.size() - 1) {
                found.add(idOf(owner));
            } else {
                follow(property(owner, path.get(depth)), depth + 1, found);
            }
        }
    }

    private ObjectId idOf(Object owner) {
        return new ObjectId(owner, accessors.computeIfAbsent(owner.getClass(), type -> IdAccessor.of(this, type)));
    }

    private @Nullable Object property(Object owner, String name) {
        MetaObject properties = statement.getConfiguration().newMetaObject(owner);
        try {
            return properties.getValue(name);
        } catch (ReflectionException e) {
            throw properties.hasGetter(name) ? e : noSuchProperty(owner.getClass(), name);
        }
    }

    Refusal noSuchProperty(Class<?> owner, String name) {
        return refusal(
                "does not fit " + owner.getName() + ", which has no property \"" + name + "\"",
                "Give the path to the id, such as \"id\" or \"orders.id\"");
    }

    /** @param fault what is wrong with this property, to follow its name */
    Refusal refusal(String fault, String fix) {
        return new Refusal(statement, "keyProperty \"" + expression() + "\" " + fault, fix);
    }
}
