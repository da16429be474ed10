package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.BoundValues;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.ColumnIds;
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
import java.util.function.Supplier;
import org.apache.ibatis.executor.BaseExecutor;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.executor.CachingExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.ExecutorException;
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
     * @param assigning how MyBatis-Plus's generator reaches the running insert
     */
    public record Shared(
            InsertPlanCache plans, Supplier<Tables> tables, ThreadLocal<@Nullable AssignedIds> assigning) {}

    /** The executor's {@code update}. */
    interface Updater {
        int update(MappedStatement statement, @Nullable Object parameter) throws SQLException;
    }

    interface Work<T> {
        T run() throws SQLException;
    }

    private final Shared shared;
    private final Executor executor;
    private final Map<ColumnIds, PendingRows> pending = new HashMap<>(4);
    private final LastKeyGuard lastKey = new LastKeyGuard();
    private @Nullable SessionDatabase database;

    private boolean running;
    private boolean batching;
    private boolean schemaChangeIsQueued;
    /** The results of what idgen has flushed early, which the application's next flush returns. */
    private final List<BatchResult> earlyResults = new ArrayList<>();

    InsertSession(Shared shared, Executor executor) {
        this.shared = shared;
        this.executor = executor;
    }

    int update(Updater target, MappedStatement mapped, @Nullable Object parameter) throws SQLException {
        InsertCall call = new InsertCall(shared.plans.statement(mapped), parameter, this, target);
        if (!MyBatisPlus.handles(mapped)) {
            return run(call::execute);
        }
        AssignedIds assigned = new AssignedIds(mapped, this);
        AssignedIds outer = shared.assigning.get();
        shared.assigning.set(assigned);
        try {
            if (tables().settings().formatsAny()) {
                assigned.fillBusinessNumbers(parameter);
            }
            return run(call::execute);
        } catch (SQLException | RuntimeException e) {
            assigned.restore();
            throw e;
        } finally {
            shared.assigning.set(outer);
        }
    }

    /** The SQL of a query, with its keys if it is an {@code INSERT ... RETURNING}. */
    BoundSql complete(MappedStatement query, BoundSql sql) {
        if (!InsertParser.mayInsert(sql.getSql())) {
            lastKey.check(query, sql.getSql());
            return sql;
        }
        InsertStatement statement = shared.plans.statement(query);
        RenderedSql rendered = read(statement, sql);
        willRun(query, rendered);
        return new SqlCompleter(statement, rendered, this, false).complete(null);
    }

    void willRun(MappedStatement statement, RenderedSql rendered) {
        if (rendered.plan().parsed().inserts().isEmpty()) {
            lastKey.check(statement, rendered.sql().getSql());
        } else {
            lastKey.check(statement, rendered.plan());
        }
    }

    LastKeyGuard lastKey() {
        return lastKey;
    }

    /** Runs a call into the executor, and tells the tables that it writes how it has ended. */
    <T> T run(Work<T> work) throws SQLException {
        if (running) {
            // A nested query, or one of a plugin's, must not end the call that it is part of.
            return work.run();
        }
        running = true;
        try {
            T result = work.run();
            if (!batching && !pending.isEmpty()) {
                pending.values().forEach(PendingRows::written);
            }
            return result;
        } catch (SQLException | RuntimeException e) {
            pending.values().forEach(rows -> rows.failed(e));
            if (database != null) {
                tables().forgetWhatIsMissing();
            }
            throw e;
        } finally {
            running = false;
            if (!batching) {
                pending.clear();
                forgetLocation();
            }
        }
    }

    /** Takes note of a statement that has run or joined the batch. */
    void executed(@Nullable RenderedSql rendered, int result) {
        boolean queued = result == BatchExecutor.BATCH_UPDATE_RETURN_VALUE;
        batching |= queued;
        if (rendered == null || result > 0 || rendered.plan().parsed().target() != null) {
            return;
        }
        forgetLocation();
        if (InsertParser.isDefinition(rendered.sql().getSql())) {
            tables().forgetWhatIsMissing();
        }
        schemaChangeIsQueued |=
                queued && InsertParser.mayChangeSchema(rendered.sql().getSql());
    }

    List<BatchResult> flush() throws SQLException {
        List<BatchResult> results = new ArrayList<>(earlyResults);
        endBatch();
        results.addAll(run(executor::flushStatements));
        return results;
    }

    /** A query or a commit would flush the batch unseen, so a batch with inserts is flushed first. */
    void flushInserts() throws SQLException {
        if (batching && database != null) {
            flush();
        }
    }

    void endTransaction() {
        endBatch();
        pending.clear();
        database = null;
    }

    private void endBatch() {
        batching = false;
        schemaChangeIsQueued = false;
        earlyResults.clear();
        forgetLocation();
    }

    private void forgetLocation() {
        if (database != null) {
            database.forgetLocation();
        }
    }

    /** Whether nothing can change a parameter between here and the database. */
    boolean isInnermost() {
        return executor instanceof BaseExecutor || executor.getClass() == CachingExecutor.class;
    }

    Tables tables() {
        return shared.tables.get();
    }

    SessionDatabase database() {
        try {
            if (schemaChangeIsQueued) {
                // It decides which table a name reaches, so it must run before that table is judged.
                earlyResults.addAll(flush());
            }
            // A transaction of the application's own making may switch connections.
            Connection connection = executor.getTransaction().getConnection();
            if (database == null || database.get() != connection) {
                database = tables().databaseOf(connection);
            }
            return database;
        } catch (SQLException e) {
            // Spring looks inside MyBatis's own exceptions, and translates the driver's as it would without idgen.
            throw new ExecutorException("Cannot use the session's connection: " + e.getMessage(), e);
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
        PendingRows rows = pending.get(column.ids());
        if (rows == null) {
            rows = new PendingRows(column, database());
            pending.put(column.ids(), rows);
        }
        rows.writtenBy(statement);
        return rows;
    }
}
