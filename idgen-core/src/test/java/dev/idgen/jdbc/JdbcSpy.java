package dev.idgen.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** Wraps a real DataSource, so that idgen does not recognise it and a test can step into any JDBC call. */
final class JdbcSpy {
    private static final Set<Class<?>> WRAPPED = Set.of(Connection.class, PreparedStatement.class, ResultSet.class);

    /** {@code sql} is that of the statement that the call belongs to, or empty. */
    record JdbcCall(Object target, String method, String sql, Real real) {}

    interface Real {
        Object call() throws Throwable;
    }

    interface Hook {
        Object around(JdbcCall call) throws Throwable;
    }

    private final DataSource real;
    private final AtomicInteger open = new AtomicInteger();
    private volatile Hook hook = call -> call.real().call();

    JdbcSpy(DataSource real) {
        this.real = real;
    }

    void hook(Hook newHook) {
        hook = newHook;
    }

    /** Acts like ProxySQL with its usual rules: a SELECT goes to the replica until its transaction has written. */
    void splitReadsTo(Connection replica) {
        Set<Object> writing = ConcurrentHashMap.newKeySet();
        hook(call -> {
            if (call.method().equals("prepareStatement")) {
                if (call.sql().matches("(?s)(select|show) .*") && !writing.contains(call.target())) {
                    return replica.prepareStatement(call.sql());
                }
                if (!((Connection) call.target()).getAutoCommit()) {
                    writing.add(call.target());
                }
            } else if (call.method().matches("commit|rollback")) {
                writing.remove(call.target());
            }
            return call.real().call();
        });
    }

    int openConnections() {
        return open.get();
    }

    DataSource dataSource() {
        return (DataSource) wrap(DataSource.class, real, "");
    }

    private Object wrap(Class<?> type, Object target, String sql) {
        return Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            String name = method.getName();
            String statement = name.equals("prepareStatement") ? (String) args[0] : sql;
            Object result = hook.around(new JdbcCall(target, name, statement, () -> {
                try {
                    Object returned = method.invoke(target, args);
                    if (type == DataSource.class && name.equals("getConnection")) {
                        open.incrementAndGet();
                    } else if (type == Connection.class && name.equals("close")) {
                        open.decrementAndGet();
                    }
                    return returned;
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            }));
            return WRAPPED.contains(method.getReturnType()) ? wrap(method.getReturnType(), result, statement) : result;
        });
    }
}
