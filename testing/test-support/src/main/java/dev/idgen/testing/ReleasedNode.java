package dev.idgen.testing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * An allocator of the last {@link Release}, in a class loader of its own. It waits for a minute, so that a busy machine
 * fails no test, and has the default settings otherwise.
 *
 * <p>Its failures are thrown as they are. Their classes are not today's, so a test tells them by their messages.
 */
public final class ReleasedNode implements AutoCloseable {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    private final ClassLoader release;
    private final Object allocator;

    private ReleasedNode(ClassLoader release, Object store, Duration checkInterval) {
        this.release = release;
        Object builder = get(type(release, "IdAllocator"), "builder", store);
        call(builder, "timeout", PATIENT);
        call(builder, "checkInterval", checkInterval);
        this.allocator = get(builder, "build");
    }

    /** A node whose counters are in the table idgen_segment. */
    public static ReleasedNode on(DataSource counters, Duration checkInterval) {
        ClassLoader release = Release.loaderOf("idgen-core");
        Object builder = get(type(release, "jdbc.JdbcSegmentStore"), "builder", counters);
        call(builder, "statementTimeout", PATIENT);
        return new ReleasedNode(release, get(builder, "build"), checkInterval);
    }

    /** A node whose counters are in Redis. The test needs Lettuce. */
    public static ReleasedNode onRedis(String uri, Duration checkInterval) {
        ClassLoader release = Release.loaderOf("idgen-core", "idgen-redis");
        Object builder = get(type(release, "redis.RedisSegmentStore"), "builder", uri);
        call(builder, "commandTimeout", PATIENT);
        return new ReleasedNode(release, get(builder, "build"), checkInterval);
    }

    public long[] next(String key, int count) {
        return (long[]) get(get(allocator, "sequence", key), "next", count);
    }

    public void skipPast(String key, long value) {
        call(get(allocator, "sequence", key), "skipPast", value);
    }

    /** The ids of a {@code TableSequence}, which starts above the table's rows and ends with its column. */
    public LongSupplier idsOf(DataSource database, String table, String column) {
        Object sequence = get(type(release, "jdbc.TableSequence"), "of", allocator, database, table, column);
        return () -> (Long) get(sequence, "next");
    }

    /** How often the node has found that the store lost its writes. */
    public long rewinds() {
        return (Long) get(storeStats(), "rewinds");
    }

    /** How many of its calls to the store have failed. */
    public long failures() {
        return (Long) get(storeStats(), "failures");
    }

    private Object storeStats() {
        return ((List<?>) get(allocator, "storeStats")).get(0);
    }

    @Override
    public void close() {
        call(allocator, "close");
    }

    private static Class<?> type(ClassLoader release, String name) {
        try {
            return release.loadClass("dev.idgen." + name);
        } catch (ClassNotFoundException e) {
            throw new LinkageError("The release has no " + name, e);
        }
    }

    private static Object get(Object target, String name, Object... arguments) {
        return Objects.requireNonNull(call(target, name, arguments));
    }

    /** Calls a public method. If {@code target} is a class, the method is a static one. */
    private static @Nullable Object call(Object target, String name, Object... arguments) {
        Class<?> type = target instanceof Class<?> given ? given : target.getClass();
        Method method = Arrays.stream(type.getMethods())
                .filter(each -> each.getName().equals(name) && accepts(each.getParameterTypes(), arguments))
                .findAny()
                .orElseThrow(() -> new LinkageError("The release has no such " + name + " in " + type));
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException own ? own : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static boolean accepts(Class<?>[] parameters, Object[] arguments) {
        return parameters.length == arguments.length
                && IntStream.range(0, parameters.length)
                        .allMatch(i -> parameters[i].isPrimitive() || parameters[i].isInstance(arguments[i]));
    }
}
