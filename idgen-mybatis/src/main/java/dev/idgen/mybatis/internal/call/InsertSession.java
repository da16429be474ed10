package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.Planner;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.StatementCopies.Updater;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import dev.idgen.mybatis.internal.table.SessionDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.ibatis.executor.BaseExecutor;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.executor.CachingExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.jspecify.annotations.Nullable;

/** The plugin's part in one session, which like the session serves one thread at a time. */
public final class InsertSession {
    /**
     * What all sessions of a plugin share.
     *
     * @param planner gives the one for the current settings
     * @param refusals counts the calls that were refused
     * @param entitiesLeftAlone the {@code ASSIGN_ID} entities whose tables have turned out not to be idgen's
     */
    public record Shared(Supplier<Planner> planner, LongAdder refusals, Set<Class<?>> entitiesLeftAlone) {}

    /** Carries the database's failure out of code that can throw no {@code SQLException}. */
    private static final class UncheckedFailure extends RuntimeException {
        UncheckedFailure(SQLException cause) {
            super(cause);
        }
    }

    /** Whether nothing can change a parameter between here and the database. */
    final boolean innermost;

    final LastKeyGuard lastKey = new LastKeyGuard();
    final Shared shared;

    private final Executor executor;
    private final Supplier<SessionDatabase> databaseOnDemand = this::database;
    /** Null until a statement needs it, since asking for it may start the JPA factories. */
    private @Nullable Planner planner;

    private @Nullable MapperStatement latest;
    /** Whether a call is under way. Plugins and nested queries may make further calls within it. */
    private boolean running;

    // These last for one call, or with the batch executor, until the flush.
    private final List<PendingRows> pending = new ArrayList<>(2);
    private @Nullable SessionDatabase database;
    private Batch batch = new Batch();
    private boolean batchMayChangeSchema;

    /** The results of what idgen has flushed early, which the application's next flush returns. */
    private final List<BatchResult> earlyResults = new ArrayList<>();

    public InsertSession(Shared shared, Executor executor) {
        this.shared = shared;
        this.executor = executor;
        this.innermost = executor instanceof BaseExecutor || executor.getClass() == CachingExecutor.class;
    }

    public int update(Updater target, MappedStatement mapped, @Nullable Object parameter) throws SQLException {
        InsertCall call = new InsertCall(statement(mapped), parameter, this);
        return run(target, call::run);
    }

    <T> T query(MappedStatement mapped, BoundSql sql, SqlFunction<BoundSql, T> query) throws SQLException {
        flushInserts();
        if (!InsertParser.mayInsert(sql.getSql())) {
            return run(sql, same -> {
                lastKey.check(mapped, same.getSql());
                return query.apply(same);
            });
        }
        InsertCall call = new InsertCall(statement(mapped), sql.getParameterObject(), this);
        return run(sql, same -> call.runQuery(same, query));
    }

    /** An executor renders a cursor's SQL itself, so idgen cannot add ids to it. */
    void beforeCursor(MappedStatement mapped, @Nullable Object parameter) throws SQLException {
        flushInserts();
        // Looking at a query's SQL would render it twice, so one that is put together at run time is taken at its word.
        boolean mayInsert = mapped.getSqlCommandType() != SqlCommandType.SELECT
                || mapped.isDirtySelect()
                || (mapped.getSqlSource() instanceof RawSqlSource
                        && InsertParser.mayInsert(mapped.getBoundSql(parameter).getSql()));
        if (!mayInsert) {
            return;
        }
        MapperStatement statement = statement(mapped);
        if (!statement.neverServed) {
            run(mapped.getBoundSql(parameter), sql -> {
                if (plan(statement, sql, parameter).plan().targets().stream()
                        .anyMatch(target -> target.column().named())) {
                    throw statement.refusal(
                            "it inserts rows and returns a Cursor, so idgen can neither add their ids nor note them",
                            "Return a List");
                }
                return sql;
            });
        }
    }

    private MapperStatement statement(MappedStatement mapped) {
        planner = shared.planner.get();
        if (latest == null || !latest.standsFor(mapped, planner.tables.rules())) {
            latest = planner.statement(mapped);
        }
        return latest;
    }

    private Planner planner() {
        return Objects.requireNonNull(planner);
    }

    /** Runs a call into the executor, and tells the tables that it writes if it fails. */
    private <A, T> T run(A argument, SqlFunction<A, T> work) throws SQLException {
        if (running) {
            return work.apply(argument);
        }
        running = true;
        try {
            return work.apply(argument);
        } catch (UncheckedFailure e) {
            throw (SQLException) Objects.requireNonNull(e.getCause());
        } catch (SQLException | RuntimeException e) {
            failed(e);
            throw e;
        } finally {
            running = false;
            if (batch.size() == 0) {
                forgetTables();
            }
        }
    }

    private void failed(Exception failure) {
        if (failure instanceof Refusal) {
            shared.refusals.increment();
        }
        if (database != null) {
            planner().tables.forgetWhatIsMissing();
        }
        pending.forEach(rows -> rows.failed(failure));
    }

    /** Takes note of a call that idgen had no part in, and returns its count. */
    int passedOver(MapperStatement statement, int count) {
        if (statement.inserts) {
            lastKey.insertedElsewhere();
        }
        if (count == BatchExecutor.BATCH_UPDATE_RETURN_VALUE) {
            batch.addUntouched();
        }
        return count;
    }

    /** Takes note of a call that has run or joined the batch. Fails if a row was ignored because its id was taken. */
    void executed(InsertCall.Completed call, int count) throws SQLException {
        boolean queued = count == BatchExecutor.BATCH_UPDATE_RETURN_VALUE;
        RenderedSql sql = call.draft().sql();
        for (Target target : sql.plan().targets()) {
            PendingRows written = pending(target.column(), sql.statement().mapped);
            written.add(call, target, batch.size(), queued);
            if (!queued) {
                written.check(new int[] {count}, true);
            }
        }
        if (queued) {
            batch.add(sql.statement(), sql.plan().sql());
        }
        if (count <= 0 && sql.plan().isEmpty()) {
            batchMayChangeSchema |=
                    queued && InsertParser.mayChangeSchema(sql.plan().sql());
            if (InsertParser.isDefinition(sql.plan().sql())) {
                planner().tables.forgetWhatIsMissing();
            }
        }
    }

    List<BatchResult> flush() throws SQLException {
        List<BatchResult> results = new ArrayList<>(earlyResults);
        earlyResults.clear();
        Batch calls = batch;
        batch = new Batch();
        batchMayChangeSchema = false;
        results.addAll(run(calls, this::send));
        return results;
    }

    private List<BatchResult> send(Batch calls) throws SQLException {
        List<BatchResult> flushed = executor.flushStatements();
        for (PendingRows rows : pending) {
            if (rows.mayHaveIgnoredRows()) {
                rows.check(calls.countsIn(flushed), flushed.size() == 1);
            }
        }
        return calls.asWithoutIdgen(flushed);
    }

    /** A query or a commit would flush the batch unseen, so a batch for which idgen has read tables is flushed first. */
    void flushInserts() throws SQLException {
        if (batch.size() > 0 && database != null) {
            flush();
        } else if (!running) {
            discardBatch();
        }
    }

    void discardBatch() {
        pending.forEach(PendingRows::takeGuardedIdsBack);
        batch = batch.size() == 0 ? batch : new Batch();
        batchMayChangeSchema = false;
        earlyResults.clear();
        forgetTables();
    }

    private void forgetTables() {
        pending.clear();
        database = null;
    }

    MyBatisSettings settings() {
        return planner().tables.settings;
    }

    SessionDatabase database() {
        try {
            if (batchMayChangeSchema) {
                // That statement decides which table a name reaches, so it must run before a table is looked up.
                earlyResults.addAll(flush());
                forgetTables();
            }
            // A transaction of the application's own making may switch connections.
            Connection connection = executor.getTransaction().getConnection();
            if (database == null || database.get() != connection) {
                database = new SessionDatabase(connection, planner().tables);
            }
            return database;
        } catch (SQLException e) {
            throw new UncheckedFailure(e);
        }
    }

    /** The table that a name in a statement will reach, in SQL that is not known yet. */
    PhysicalTable table(MapperStatement statement, SqlName written, IdRequest request) {
        return database().table(statement.mapped.getConfiguration(), statement.actualName(written, null), request);
    }

    RenderedSql plan(MapperStatement statement, BoundSql sql, @Nullable Object parameter) {
        return new RenderedSql(statement, planner().plan(statement, sql.getSql(), databaseOnDemand), sql, parameter);
    }

    PendingRows pending(IdColumn column, MappedStatement statement) {
        for (int i = pending.size() - 1; i >= 0; i--) {
            if (pending.get(i).column.ids() == column.ids()) {
                return pending.get(i).writtenBy(statement);
            }
        }
        PendingRows rows = new PendingRows(column, database());
        pending.add(rows);
        return rows.writtenBy(statement);
    }
}
