package dev.idgen.mybatis;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import javax.sql.DataSource;

/** Makes MariaDB give MySQL's version and hide its triggers, for machines that have no MySQL. */
final class LikeMySql {
    private LikeMySql() {}

    static DataSource disguise(DataSource mariaDb) {
        return disguise(DataSource.class, mariaDb);
    }

    private static <T> T disguise(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                LikeMySql.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getDatabaseProductVersion")) {
                        return "8.4.0";
                    }
                    if (method.getName().equals("prepareStatement")
                            && arguments[0].toString().contains("information_schema.triggers")) {
                        arguments[0] += " and false";
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        Class<?> returned = method.getReturnType();
                        return returned == Connection.class || returned == DatabaseMetaData.class
                                ? disguise(returned, result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
