package dev.idgen.mappers;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ibatis.session.SqlSession;

/**
 * One way to insert objects of one class, through a mapper that knows nothing of idgen.
 *
 * @param create makes an object with the given label, by which its row is found
 * @param id reads an object's id; null if the mapper does not ask for the key
 */
record Insert<T>(
        String name,
        String table,
        Function<String, T> create,
        Function<T, Number> id,
        BiConsumer<SqlSession, List<T>> call) {

    /** The inserts of one mapper. */
    record Of<M, T>(Class<M> mapper, String table, Function<String, T> create, Function<T, Number> id) {
        Insert<T> single(String method, BiConsumer<M, T> call) {
            return multiple(method, (instance, objects) -> objects.forEach(object -> call.accept(instance, object)));
        }

        Insert<T> multiple(String method, BiConsumer<M, List<T>> call) {
            return new Insert<>(
                    mapper.getName() + "." + method,
                    table,
                    create,
                    id,
                    (session, objects) -> call.accept(session.getMapper(mapper), objects));
        }
    }

    static <T> Function<String, T> labelled(Supplier<T> constructor, BiConsumer<T, String> setter) {
        return label -> {
            T object = constructor.get();
            setter.accept(object, label);
            return object;
        };
    }
}
