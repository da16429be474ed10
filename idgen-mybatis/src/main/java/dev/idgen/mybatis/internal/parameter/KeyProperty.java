package dev.idgen.mybatis.internal.parameter;

import dev.idgen.mybatis.internal.sql.SqlName;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a statement's {@code keyProperty}.
 *
 * @param path the segments that lead to the objects
 * @param name the objects' property
 * @param column the matching entry of {@code keyColumn}
 * @param literalPath whether the path starts at the map of a method's arguments even if there is only one. That is where
 *     a select key puts its value, and where the INSERT then reads it.
 * @param typeInMaps the type of the id where the object is a map, which a select key names as its result type
 * @param lastAccessor that of the class which came last, since a statement is nearly always called with one class
 */
public record KeyProperty(
        int index,
        List<String> path,
        String name,
        @Nullable String column,
        boolean literalPath,
        Class<?> typeInMaps,
        AtomicReference<@Nullable IdAccessor> lastAccessor) {
    public KeyProperty(int index, List<String> path, String name, @Nullable String column) {
        this(index, path, name, column, false, Object.class, new AtomicReference<>());
    }

    public static List<KeyProperty> allOf(MappedStatement statement, boolean literalPath, Class<?> typeInMaps) {
        String[] properties = statement.getKeyProperties();
        return IntStream.range(0, properties == null ? 0 : properties.length)
                .mapToObj(index -> of(statement, index, literalPath, typeInMaps))
                .toList();
    }

    private static KeyProperty of(MappedStatement statement, int index, boolean literalPath, Class<?> typeInMaps) {
        List<String> segments =
                List.of(statement.getKeyProperties()[index].trim().split("\\.", -1));
        String[] columns = statement.getKeyColumns();
        String column = columns == null || index >= columns.length || columns[index].isBlank()
                ? null
                : new SqlName.Part(columns[index].trim()).unquoted();
        int last = segments.size() - 1;
        return new KeyProperty(
                index,
                segments.subList(0, last),
                segments.get(last),
                column,
                literalPath,
                typeInMaps,
                new AtomicReference<>());
    }

    IdAccessor accessorFor(MappedStatement statement, Object owner) {
        IdAccessor accessor = lastAccessor.get();
        if (accessor == null || accessor.ownerClass() != owner.getClass()) {
            accessor = IdAccessor.of(statement, this, owner);
            lastAccessor.set(accessor);
        }
        return accessor;
    }

    public String expression() {
        return path.isEmpty() ? name : String.join(".", path) + "." + name;
    }

    /** Whether the text of a {@code #{...}} ends in this property. */
    public boolean isReadBy(String expression) {
        return ("." + expression).endsWith("." + name);
    }

    @Override
    public String toString() {
        return "keyProperty \"" + expression() + "\"";
    }
}
