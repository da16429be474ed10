package dev.idgen.hibernate.internal.boot;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.jspecify.annotations.Nullable;

/** Lets the store borrow from a {@link ConnectionProvider} that has no DataSource to show. */
final class ProviderDataSource {
    private ProviderDataSource() {}

    static DataSource of(ConnectionProvider provider) {
        return proxy(DataSource.class, (self, method, arguments) -> switch (method.getName()) {
            case "getConnection" -> borrow(provider);
            case "isWrapperFor" -> false;
            case "toString", "hashCode", "equals" -> call(provider, method, arguments);
            default -> throw new UnsupportedOperationException(method.getName());
        });
    }

    /** A provider wants its connections back through {@code closeConnection}. */
    private static Connection borrow(ConnectionProvider provider) throws SQLException {
        Connection connection = provider.getConnection();
        return proxy(Connection.class, (self, method, arguments) -> {
            if (method.getName().equals("close")) {
                provider.closeConnection(connection);
                return null;
            }
            return call(connection, method, arguments);
        });
    }

    private static @Nullable Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
