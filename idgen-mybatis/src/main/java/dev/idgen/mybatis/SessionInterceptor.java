package dev.idgen.mybatis;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.jspecify.annotations.Nullable;

/** The plugin's part in one session, which like the session serves one thread at a time. */
@Intercepts({
    @Signature(
            type = Executor.class,
            method = "update",
            args = {MappedStatement.class, Object.class}),
    @Signature(
            type = Executor.class,
            method = "query",
            args = {MappedStatement.class, Object.class, RowBounds.class, ResultHandler.class}),
    @Signature(
            type = Executor.class,
            method = "query",
            args = {
                MappedStatement.class,
                Object.class,
                RowBounds.class,
                ResultHandler.class,
                CacheKey.class,
                BoundSql.class
            }),
    @Signature(
            type = Executor.class,
            method = "queryCursor",
            args = {MappedStatement.class, Object.class, RowBounds.class}),
    @Signature(
            type = Executor.class,
            method = "flushStatements",
            args = {}),
    @Signature(type = Executor.class, method = "commit", args = boolean.class),
    @Signature(type = Executor.class, method = "rollback", args = boolean.class)
})
final class SessionInterceptor implements Interceptor {
    private final SegmentIdInterceptor plugin;
    private final QueuedSwitch queuedSwitch = new QueuedSwitch();
    private @Nullable SessionDatabase database;
    private @Nullable SessionStatement statement;
    private @Nullable Repeat repeat;

    /** A shortcut, and what must stay the same for it to hold. */
    private record Repeat(Shortcut shortcut, SessionStatement statement, Tables tables, Tenant tenant) {}

    SessionInterceptor(SegmentIdInterceptor plugin) {
        this.plugin = plugin;
    }

    @Override
    public @Nullable Object intercept(Invocation invocation) throws ReflectiveOperationException, SQLException {
        String method = invocation.getMethod().getName();
        if (!method.equals("update")) {
            return endBatch(invocation, method);
        }
        MappedStatement mapped = (MappedStatement) invocation.getArgs()[0];
        Object result = update(invocation, mapped);
        boolean queued = result.equals(BatchExecutor.BATCH_UPDATE_RETURN_VALUE);
        if (queued && mapped.getKeyProperties() == null) {
            queuedSwitch.notice(mapped, invocation.getArgs()[1]);
        }
        if (result.equals(0)) {
            // A statement that counts no rows may have created a table or a schema.
            database = null;
        } else if (database != null) {
            database.batching(queued);
        }
        return result;
    }

    private @Nullable Object endBatch(Invocation invocation, String method) throws ReflectiveOperationException {
        if (method.equals("commit") || method.equals("rollback")) {
            database = null;
        } else if (database != null) {
            database.batching(false);
        }
        if (method.startsWith("query")) {
            // It flushes the batch too, unless a cache answers, so a queued switch may still be waiting.
            return invocation.proceed();
        }
        List<Object> results = queuedSwitch.end();
        Object result = invocation.proceed();
        if (method.equals("flushStatements") && !results.isEmpty()) {
            results.addAll((List<?>) result);
            return results;
        }
        return result;
    }

    private Object update(Invocation invocation, MappedStatement mapped)
            throws ReflectiveOperationException, SQLException {
        // An INSERT may be declared as an update. Looking costs nothing only where the SQL is static.
        boolean mayInsert = mapped.getKeyProperties() != null
                || mapped.getSqlCommandType() == SqlCommandType.INSERT
                || mapped.getSqlSource() instanceof RawSqlSource;
        if (!mayInsert) {
            return invocation.proceed();
        }
        Tables tables = plugin.tables();
        boolean inspect = (mapped.getKeyProperties() != null && !KeyProperty.hasOwnGenerator(mapped))
                || tables.rules().listsAny()
                || KeyProperty.isSelectedAfter(mapped);
        ThreadLocal<SessionTables> generatorContext = plugin.generatorContext();
        if (!inspect && generatorContext == null) {
            return invocation.proceed();
        }

        Executor executor = (Executor) invocation.getTarget();
        Connection connection = executor.getTransaction().getConnection();
        if (queuedSwitch.run(executor) || database == null || database.connection() != connection) {
            database = new SessionDatabase(connection);
        }
        if (statement == null || !statement.serves(mapped, database.dialect())) {
            statement = new SessionStatement(mapped, plugin.habits().of(mapped), database.dialect());
        }
        SessionTables sessionTables = new SessionTables(tables, database, mapped.getConfiguration());
        if (generatorContext == null) {
            return insert(invocation, statement, sessionTables);
        }
        SessionTables outer = generatorContext.get();
        generatorContext.set(sessionTables);
        try {
            return insert(invocation, statement, sessionTables);
        } finally {
            generatorContext.set(outer);
        }
    }

    private Object insert(Invocation invocation, SessionStatement called, SessionTables tables)
            throws ReflectiveOperationException, SQLException {
        if (repeat != null
                && repeat.statement == called
                && repeat.tables == tables.shared()
                && repeat.tenant.equals(tables.tenant())) {
            Object result = repeat.shortcut.execute(invocation);
            if (result != null) {
                return result;
            }
        }
        InsertCall call = new InsertCall(invocation, called, tables);
        Object result = call.execute();
        if (call.shortcut() != null) {
            repeat = new Repeat(call.shortcut(), called, tables.shared(), tables.tenant());
        }
        return result;
    }
}
