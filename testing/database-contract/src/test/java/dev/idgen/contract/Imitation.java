package dev.idgen.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import javax.sql.DataSource;

/** Gives a real database the habits of one that cannot be run here. By default it changes nothing. */
class Imitation {
    private static final Set<Class<?>> WRAPPED = Set.of(
            Connection.class,
            DatabaseMetaData.class,
            Statement.class,
            PreparedStatement.class,
            ResultSet.class,
            ResultSetMetaData.class);

    String sql(String written) {
        return written;
    }

    Object result(String method, Object real) {
        return real;
    }

    SQLException error(SQLException real) {
        return real;
    }

    final DataSource on(DataSource real) {
        return (DataSource) wrap(DataSource.class, real);
    }

    private Object wrap(Class<?> type, Object real) {
        return Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
            String name = method.getName();
            if (name.equals("isWrapperFor")) {
                // Otherwise idgen would find the pool, and connect beside the imitation.
                return false;
            } else if (name.equals("unwrap")) {
                throw new SQLException("This is no wrapper");
            } else if (name.matches("prepareStatement|execute.*") && arguments != null) {
                arguments[0] = sql((String) arguments[0]);
            }
            try {
                Object result = result(name, method.invoke(real, arguments));
                return result != null && WRAPPED.contains(method.getReturnType())
                        ? wrap(method.getReturnType(), result)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause() instanceof SQLException failure ? error(failure) : e.getCause();
            }
        });
    }
}
