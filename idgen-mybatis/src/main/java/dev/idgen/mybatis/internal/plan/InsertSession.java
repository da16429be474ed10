package dev.idgen.mybatis.internal.plan;

import dev.idgen.IdGenException;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.BoundValues;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.OtherKeys;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.SessionDatabase;
import dev.idgen.mybatis.internal.schema.Table;
import dev.idgen.mybatis.internal.schema.Tables;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** The plugin's part in one session, which like the session serves one thread at a time. */
public final class InsertSession {
    /**
     * What all sessions of a plugin share.
     *
     * @param tables gives the tables under the current settings
     * @param running gives the place where a running call's session is kept for MyBatis-Plus's generator, or null
     */
    public record Shared(
            InsertPlanCache plans,
            Supplier<Tables> tables,
            Supplier<@Nullable ThreadLocal<@Nullable InsertSession>> running) {}

    private final Shared shared;
    private final Executor executor;
    private final boolean innermost;
    private final Map<IdColumn, PendingRows> pending = new HashMap<>(4);
    private final Map<InsertStatement, MappedStatement> otherKeysCopies = new HashMap<>();
    private @Nullable SessionDatabase database;
    private @Nullable InsertStatement running;

    private boolean batching;
    private boolean schemaChangeIsQueued;
    /** The results of what idgen has flushed early, which the application's next flush returns. */
    private final List<BatchResult> earlyResults = new ArrayList<>();

    /** @param innermost whether nothing can change a parameter between here and the database */
    InsertSession(Shared shared, Executor executor, boolean innermost) {
        this.shared = shared;
        this.executor = executor;
        this.innermost = innermost;
    }

    /** The executor's {@code update}. */
    interface Updater {
        int update(MappedStatement statement, @Nullable Object parameter) throws SQLException;
    }

    private interface Work<T> {
        T run() throws SQLException;
    }

    int update(Updater target, MappedStatement mapped, @Nullable Object parameter) throws SQLException {
        InsertStatement statement = shared.plans.statement(mapped);
        InsertCall call = new InsertCall(statement, parameter, this, target);
        ThreadLocal<@Nullable InsertSession> context = shared.running.get();
        InsertSession outer = context == null ? null : context.get();
        if (context != null) {
            context.set(this);
            running = statement;
        }
        try {
            return runCall(call::execute);
        } finally {
            if (context != null) {
                context.set(outer);
            }
        }
    }

    /** Runs a query, which may be an {@code INSERT ... RETURNING}. */
    <T> T query(MappedStatement mapped, BoundSql sql, Query<T> query) throws SQLException {
        flushInserts();
        return runCall(() -> {
            if (!InsertParser.mayInsert(sql.getSql())) {
                return query.run(sql);
            }
            InsertStatement statement = shared.plans.statement(mapped);
            return query.run(new SqlCompleter(statement, read(statement, sql), this).complete(null));
        });
    }

    interface Query<T> {
        T run(BoundSql sql) throws SQLException;
    }

    private <T> T runCall(Work<T> work) throws SQLException {
        try {
            T result = work.run();
            if (!batching && !pending.isEmpty()) {
                pending.values().forEach(PendingRows::written);
            }
            return result;
        } catch (UncheckedSqlException e) {
            throw e.original;
        } catch (SQLException | RuntimeException e) {
            pending.values().forEach(rows -> rows.failed(e));
            throw e;
        } finally {
            if (!batching) {
                pending.clear();
            }
            if (database != null) {
                database.endCall(batching);
            }
        }
    }

    /** Takes note of a statement that has run or joined the batch. */
    void executed(@Nullable RenderedSql rendered, int result) {
        boolean queued = result == BatchExecutor.BATCH_UPDATE_RETURN_VALUE;
        batching |= queued;
        if (rendered == null) {
            return;
        }
        Table table = rendered.plan().mainTable();
        if (table != null) {
            if (result > 0 && table.isMissing() && database != null) {
                database.confirm(tables(), table);
            }
        } else if (result <= 0 && InsertParser.isDefinition(rendered.sql().getSql())) {
            tables().forgetNamesakes();
            if (database != null) {
                database.forgetMissingTables();
            }
        } else if (queued) {
            schemaChangeIsQueued |= InsertParser.mayChangeSchema(rendered.sql().getSql());
        }
    }

    List<BatchResult> flush() throws SQLException {
        batching = false;
        schemaChangeIsQueued = false;
        List<BatchResult> results = new ArrayList<>(earlyResults);
        earlyResults.clear();
        results.addAll(runCall(executor::flushStatements));
        return results;
    }

    /** A query or a commit would flush the batch unseen, so a batch with inserts is flushed first. */
    void flushInserts() throws SQLException {
        if (batching && database != null) {
            flush();
        }
    }

    void endTransaction() {
        batching = false;
        schemaChangeIsQueued = false;
        earlyResults.clear();
        pending.clear();
        database = null;
    }

    boolean isInnermost() {
        return innermost;
    }

    Tables tables() {
        return shared.tables.get();
    }

    /** Throws no checked exception, since it is also called from within MyBatis's own steps. */
    SessionDatabase database() {
        try {
            if (schemaChangeIsQueued) {
                // It decides which table a name reaches, so it must run before that table is judged.
                List<BatchResult> results = flush();
                earlyResults.addAll(results);
            }
            // A transaction of the application's own making may switch connections.
            Connection connection = executor.getTransaction().getConnection();
            if (database == null || database.get() != connection) {
                database = new SessionDatabase(connection);
            }
            return database;
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** Carries the driver's exception to {@link #runCall}, so that the application gets it as it would without idgen. */
    private static final class UncheckedSqlException extends RuntimeException {
        final SQLException original;

        UncheckedSqlException(SQLException original) {
            super(original);
            this.original = original;
        }
    }

    /** The table that a name in a statement will reach, in SQL that may not be known yet. */
    Table table(Configuration configuration, SqlName written, @Nullable String sql) {
        SessionDatabase current = database();
        return current.table(
                tables(), configuration, MyBatisPlus.renamed(configuration, written, sql, current.dialect()));
    }

    RenderedSql read(InsertStatement statement, BoundSql sql) {
        InsertPlan plan = shared.plans.plan(statement, sql.getSql(), this);
        return new RenderedSql(sql, plan, new BoundValues(statement.mapped().getConfiguration(), sql));
    }

    PendingRows pending(IdColumn column, MappedStatement statement) {
        PendingRows rows = pending.get(column);
        if (rows == null) {
            rows = new PendingRows(column, database());
            pending.put(column, rows);
        }
        rows.writtenBy(statement);
        return rows;
    }

    /** {@link OtherKeys} reads on from call to call, so no other session may share its copy of the statement. */
    MappedStatement copyWithOtherKeys(InsertStatement statement, KeyProperty id) {
        return otherKeysCopies.computeIfAbsent(
                statement, same -> statement.newCopy(new OtherKeys(id, NoKeyGenerator.INSTANCE)));
    }

    /** The id column of a MyBatis-Plus entity, in the running call; null if it is left alone. */
    @Nullable
    IdColumn columnOf(MappedStatement statement, MyBatisPlus.Mapping entity) {
        SqlName written = SqlName.parse(entity.table(), database().dialect());
        return table(statement.getConfiguration(), written, null)
                .columnOf(entity.key().name(), entity.key().column());
    }

    /** An id for a MyBatis-Plus entity of the running call; null if its table is left alone. */
    public @Nullable Number nextAssignedId(MyBatisPlus.Mapping entity, IdType type) {
        MappedStatement statement = Objects.requireNonNull(running).mapped();
        IdColumn column = columnOf(statement, entity);
        if (column == null) {
            return null;
        }
        if (column.format() != null) {
            throw new IdGenException("The ids of " + column.table() + " have the format " + column.format()
                    + ", so they are no numbers. Pass the entity to the mapper itself, or in a list.");
        }
        pending(column, statement);
        return (Number) column.next(1, type == IdType.STRING ? IdType.LONG : type, database())[0];
    }
}
