package dev.idgen.mybatis.internal.call;

import static org.apache.ibatis.reflection.SystemMetaObject.DEFAULT_OBJECT_FACTORY;
import static org.apache.ibatis.reflection.SystemMetaObject.DEFAULT_OBJECT_WRAPPER_FACTORY;

import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.mybatis.internal.plan.StatementCopies.Updater;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.List;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.cursor.Cursor;
import org.apache.ibatis.executor.BaseExecutor;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.executor.CachingExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Plugin;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.reflection.DefaultReflectorFactory;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectorFactory;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a session's other plugins and its executor. It stands in for the database's key generation, so other
 * plugins must have had their turn: they may fill properties, copy the parameter, or choose the DataSource before the
 * session takes its connection.
 *
 * <p>It replaces the session's {@code CachingExecutor} and is no proxy, because plugins that were registered first
 * expect to find that class as their target, and the real executor in its field {@code delegate}.
 */
public final class IdExecutor extends CachingExecutor {
    private static final ReflectorFactory REFLECTORS = new DefaultReflectorFactory();

    @SuppressWarnings("HidingField") // For plugins that look for the field in their target's own class.
    private final Executor delegate;

    private final boolean caching;
    private final InsertSession session;
    private final Updater updater;

    private IdExecutor(Executor delegate, boolean caching, InsertSession.Shared shared) {
        super(delegate instanceof BaseExecutor ? delegate : (Executor) Plugin.wrap(delegate, new KeepsItsWrapper()));
        this.delegate = delegate;
        this.caching = caching;
        this.updater = caching ? super::update : delegate::update;
        this.session = new InsertSession(shared, delegate);
    }

    /** Another plugin's own kind of proxy hides an executor that has its wrapper already, and refuses a new one. */
    @Intercepts(@Signature(type = Executor.class, method = "setExecutorWrapper", args = Executor.class))
    private static final class KeepsItsWrapper implements Interceptor {
        @Override
        public @Nullable Object intercept(Invocation invocation) {
            return null;
        }
    }

    /** Puts itself behind the plugins that {@code target} has so far. */
    public static Object install(Executor target, InsertSession.Shared shared) {
        if (Proxy.isProxyClass(target.getClass()) && Proxy.getInvocationHandler(target) instanceof Plugin plugin) {
            Object inner = install((Executor) field(plugin, "target"), shared);
            return Plugin.wrap(inner, (Interceptor) field(plugin, "interceptor"));
        }
        return target.getClass() == CachingExecutor.class
                ? new IdExecutor((Executor) field(target, "delegate"), true, shared)
                : new IdExecutor(target, false, shared);
    }

    private static Object field(Object owner, String name) {
        return MetaObject.forObject(owner, DEFAULT_OBJECT_FACTORY, DEFAULT_OBJECT_WRAPPER_FACTORY, REFLECTORS)
                .getValue(name);
    }

    @Override
    public int update(MappedStatement statement, @Nullable Object parameter) throws SQLException {
        return session.update(updater, statement, parameter);
    }

    // MyBatis declares its ResultHandler as a raw type.
    @Override
    @SuppressWarnings("rawtypes")
    public <E> List<E> query(MappedStatement statement, Object parameter, RowBounds bounds, ResultHandler handler)
            throws SQLException {
        if (session.innermost) {
            return super.query(statement, parameter, bounds, handler);
        }
        session.flushInserts();
        return delegate.query(statement, parameter, bounds, handler);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public <E> List<E> query(
            MappedStatement statement,
            Object parameter,
            RowBounds bounds,
            ResultHandler handler,
            CacheKey key,
            BoundSql rendered)
            throws SQLException {
        SqlFunction<BoundSql, List<E>> cached = sql -> super.query(statement, parameter, bounds, handler, key, sql);
        SqlFunction<BoundSql, List<E>> direct = sql -> delegate.query(statement, parameter, bounds, handler, key, sql);
        return session.query(statement, rendered, caching ? cached : direct);
    }

    @Override
    public <E> Cursor<E> queryCursor(MappedStatement statement, Object parameter, RowBounds bounds)
            throws SQLException {
        session.beforeCursor(statement, parameter);
        return caching
                ? super.queryCursor(statement, parameter, bounds)
                : delegate.queryCursor(statement, parameter, bounds);
    }

    @Override
    public List<BatchResult> flushStatements() throws SQLException {
        return session.flush();
    }

    @Override
    public void commit(boolean required) throws SQLException {
        session.flushInserts();
        super.commit(required);
    }

    @Override
    public void rollback(boolean required) throws SQLException {
        session.discardBatch();
        super.rollback(required);
    }

    @Override
    public void close(boolean forceRollback) {
        try {
            session.discardBatch();
        } finally {
            super.close(forceRollback);
        }
    }
}
