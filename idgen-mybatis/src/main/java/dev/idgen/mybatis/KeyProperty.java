package dev.idgen.mybatis;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.executor.keygen.SelectKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a statement's {@code keyProperty}.
 *
 * @param path the segments that lead to the objects
 * @param name the objects' property
 * @param column the matching entry of {@code keyColumn}
 */
record KeyProperty(
        int index, List<String> path, String name, @Nullable String column) {

    /** The entry named {@code id}, or else the first. Null if there is none, or if a select key fills it. */
    static @Nullable KeyProperty idOf(MappedStatement statement) {
        if (statement.getKeyProperties() == null || hasOwnGenerator(statement)) {
            return null;
        }
        List<KeyProperty> all = allOf(statement);
        return all.stream().filter(key -> key.name.equals("id")).findFirst().orElse(all.get(0));
    }

    static List<KeyProperty> allOf(MappedStatement statement) {
        return IntStream.range(0, statement.getKeyProperties().length)
                .mapToObj(index -> of(statement, index))
                .toList();
    }

    /** Whether a select key asks for the id once the row is written. */
    static boolean isSelectedAfter(MappedStatement statement) {
        return statement.getKeyGenerator() instanceof SelectKeyGenerator generator
                && Boolean.FALSE.equals(
                        statement.getConfiguration().newMetaObject(generator).getValue("executeBefore"));
    }

    static boolean hasOwnGenerator(MappedStatement statement) {
        Class<?> generator = statement.getKeyGenerator().getClass();
        return generator != Jdbc3KeyGenerator.class && generator != NoKeyGenerator.class;
    }

    private static KeyProperty of(MappedStatement statement, int index) {
        List<String> segments =
                List.of(statement.getKeyProperties()[index].trim().split("\\.", -1));
        String[] columns = statement.getKeyColumns();
        String column = columns == null || index >= columns.length || columns[index].isBlank()
                ? null
                : new SqlName.Part(columns[index].trim()).unquoted();
        int last = segments.size() - 1;
        return new KeyProperty(index, segments.subList(0, last), segments.get(last), column);
    }

    String expression() {
        return String.join(".", path) + (path.isEmpty() ? "" : ".") + name;
    }

    @Override
    public String toString() {
        return "keyProperty \"" + expression() + "\"";
    }
}
