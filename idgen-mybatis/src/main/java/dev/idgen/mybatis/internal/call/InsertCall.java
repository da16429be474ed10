package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.StatementCopies.Updater;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * One call of a mapper's statement, from top to bottom. docs/architecture.md walks through it with an example.
 *
 * <ol>
 *   <li>Is the table served? Most statements that are not show it in their text, and pass untouched.
 *   <li>The {@link Drafter} renders the SQL, and gives ids to the objects that are to hold them.
 *   <li>{@link RowIds} gives ids to the rows that have no such object.
 *   <li>The plan's {@code SqlWriter} adds the keys that the SQL lacks.
 *   <li>A copy of the statement runs that SQL. {@link KeyReturn} chooses what the copy reads back.
 *   <li>The session confirms that no row was lost to a taken id.
 * </ol>
 */
record InsertCall(MapperStatement statement, @Nullable Object parameter, InsertSession session) {
    /** A draft whose rows all have their ids, and the SQL that stores them. */
    record Completed(Draft draft, RowIds ids, BoundSql sql) {}

    int run(Updater executor) throws SQLException {
        Drafter drafter = new Drafter(statement, parameter, session);
        try {
            drafter.entities.assign();
            if (statement.neverServed && drafter.entities.isEmpty()) {
                return session.passedOver(statement, executor.update(statement.mapped, parameter));
            }
            Draft draft = drafter.draft();
            if (draft == null || drafter.mustRenderAgain(draft)) {
                return runWithLateSql(executor, drafter, draft);
            }
            Completed call = complete(draft, drafter.entities);
            int count = statement.copies.execute(executor, copyFor(draft), parameter, same -> call.sql);
            return confirm(call, count);
        } catch (SQLException | RuntimeException e) {
            drafter.takeIdsBack();
            throw e;
        }
    }

    /** For an {@code INSERT ... RETURNING} that is declared as a query. MyBatis has rendered it, and it fills no object. */
    <T> T runQuery(BoundSql rendered, SqlFunction<BoundSql, T> query) throws SQLException {
        Draft draft = new Draft.RowsOnly(session.plan(statement, rendered, parameter));
        Completed call = complete(draft, new AssignedIds(statement, parameter, session));
        T result = query.apply(call.sql);
        confirm(call, Statement.SUCCESS_NO_INFO);
        return result;
    }

    private Completed complete(Draft draft, AssignedIds entities) {
        RenderedSql sql = draft.sql();
        session.lastKey.check(statement, sql.plan());
        RowIds ids = new RowIds(draft, entities, session);
        return new Completed(
                draft, ids, sql.plan().writer().write(sql.sql(), ids.mappings(), ids.fresh(), ids.needGuard()));
    }

    private MappedStatement copyFor(@Nullable Draft draft) {
        if (draft == null || draft.keepsKeyGenerator()) {
            return statement.copies.plain();
        }
        return draft instanceof Draft.ObjectsFilled filled
                ? KeyReturn.copyFor(filled.objects(), session)
                : statement.copies.shared(NoKeyGenerator.INSTANCE);
    }

    private int confirm(Completed call, int count) throws SQLException {
        session.executed(call, count);
        if (call.draft instanceof Draft.ObjectsAfterwards later) {
            later.fill(call.ids.of(later.target()));
        }
        return count;
    }

    /**
     * The statement's own key generator, or a plugin that idgen could not get behind, may yet change the parameter. So
     * the steps that need the SQL run only when the executor asks for it.
     */
    private int runWithLateSql(Updater executor, Drafter drafter, @Nullable Draft draft) throws SQLException {
        AtomicReference<@Nullable Completed> completed = new AtomicReference<>();
        int count = statement.copies.execute(executor, copyFor(draft), parameter, changed -> {
            Completed call = complete(drafter.renderAgain(draft, changed), drafter.entities);
            completed.set(call);
            return call.sql;
        });
        Completed call = completed.get();
        // Such a plugin may also have answered without any SQL.
        return call == null ? count : confirm(call, count);
    }
}
