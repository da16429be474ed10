package dev.idgen.mybatis;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;

/** Records every call on a DataSource, and on the connections, statements and metadata that come from it. */
final class JdbcLog {
    private static final List<Class<?>> WATCHED =
            List.of(Connection.class, Statement.class, PreparedStatement.class, DatabaseMetaData.class);

    private final List<String> calls = new ArrayList<>();

    DataSource watch(DataSource source) {
        return watch(DataSource.class, source);
    }

    /** The calls since this was last asked. */
    List<String> take() {
        List<String> taken = List.copyOf(calls);
        calls.clear();
        return taken;
    }

    private <T> T watch(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() != Object.class) {
                        calls.add(method.getName() + " " + Arrays.deepToString(arguments));
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return WATCHED.contains(method.getReturnType())
                                ? watch(method.getReturnType(), result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
