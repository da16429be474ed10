package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.call.KeyProbe.IdsNeeded;
import dev.idgen.mybatis.internal.call.KeyProbe.NoIdsNeeded;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.Expectation;
import dev.idgen.mybatis.internal.plan.KeyDestination;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.table.IdColumn;
import org.jspecify.annotations.Nullable;

/**
 * Gives ids to one call's objects, and renders the SQL that stores them.
 *
 * <p>The ids must be set before the SQL is rendered, so that {@code <if test="id != null">} sees them. But only rendered
 * SQL names the table, from whose counter they come. So a statement's first call takes three steps:
 *
 * <ol>
 *   <li>A {@link KeyProbe} renders the SQL without ids, to learn the table and which objects need one.
 *   <li>Those objects get ids from the table's counter.
 *   <li>The SQL is rendered again, and checked to store each id in its object's row.
 * </ol>
 *
 * <p>The statement's {@link Expectation} remembers the table, so later calls begin with the second step. If their SQL
 * then turns out otherwise, they take the ids back and start from the first.
 */
@SuppressWarnings("ReferenceEquality") // Key properties, tables and their sources of ids each exist once.
final class Drafter {
    final AssignedIds entities;

    private final MapperStatement statement;
    private final CallParameter parameter;
    private final InsertSession session;

    Drafter(MapperStatement statement, @Nullable Object parameter, InsertSession session) {
        this.statement = statement;
        this.parameter = new CallParameter(statement, parameter, session);
        this.session = session;
        this.entities = new AssignedIds(statement, parameter, session);
    }

    /** Null if the SQL cannot be rendered yet, or at all. MyBatis reports the latter when the call goes on. */
    @Nullable
    Draft draft() {
        if (statement.keys.isEmpty()) {
            return withoutKeyProperty();
        }
        Draft expected = asExpected();
        return expected != null ? expected : afterProbe();
    }

    /** Whether another plugin, or the statement's own key generator, may yet change the parameter. */
    boolean mustRenderAgain(Draft draft) {
        return !session.innermost || (statement.generatesBefore && draft.keepsKeyGenerator());
    }

    /** The same draft, for a parameter that others have changed since. */
    Draft renderAgain(@Nullable Draft draft, @Nullable Object changed) {
        RenderedSql sql = new CallParameter(statement, changed, session).render();
        if (draft instanceof Draft.ObjectsFilled filled) {
            return filled.objects().in(sql).verified(session.settings());
        } else if (draft instanceof Draft.ObjectsAfterwards later) {
            return new Draft.ObjectsAfterwards(sql, RowObjects.sameTarget(later.target(), sql), later.objects());
        }
        return new Draft.RowsOnly(sql);
    }

    /** For a call that has failed. */
    void takeIdsBack() {
        parameter.restoreIds();
        entities.takeBack();
    }

    /** No object waits for an id, so SQL that would have to be rendered again is not rendered now. */
    private @Nullable Draft withoutKeyProperty() {
        RenderedSql sql = statement.generatesBefore || !session.innermost ? null : parameter.tryRender();
        return sql == null ? null : new Draft.RowsOnly(sql);
    }

    /** Null if nothing is expected or this call departs from it; the ids are then as they were. */
    private @Nullable Draft asExpected() {
        KeyDestination expected = statement.expectation.get();
        if (expected == null || parameter.getsIdsFromMyBatisPlus()) {
            return null;
        }
        ObjectIds ids = parameter.findObjects(expected.key());
        if (ids == null
                || !ids.allUnsetAndWritable()
                || session.table(statement, expected.written(), IdRequest.GENERATED_KEY) != expected.table()) {
            return null;
        }
        RowObjects rows = drawAndRender(expected.column(), ids);
        if (rows != null && rows.target.mayTakeObjectIds() && rows.everyRowHasItsId()) {
            return rows.verified(session.settings());
        }
        statement.expectation.giveUp();
        ids.restore();
        return null;
    }

    private @Nullable Draft afterProbe() {
        KeyProbe.Verdict verdict = new KeyProbe(statement, parameter, session).run();
        if (!(verdict instanceof IdsNeeded needed)) {
            return ((NoIdsNeeded) verdict).draft();
        }
        RowObjects rows = drawAndRender(needed.destination().column(), needed.ids());
        if (rows == null) {
            throw statement.refusal(
                    "with its ids set it writes another table than "
                            + needed.destination().written() + ", whose key they came from",
                    "Give all its tables one key in " + TableRules.TABLE_KEYS.name());
        }
        // We learn how a statement treats missing ids only from a call whose objects have none.
        if (needed.ids().allUnsetAndWritable()) {
            statement.expectation.learn(rows.target.destination());
        }
        return rows.verified(session.settings());
    }

    /** Null if the SQL with the ids writes no table on the column's counter. */
    private @Nullable RowObjects drawAndRender(IdColumn column, ObjectIds ids) {
        IdType type = ids.narrowestType(column.format());
        Object[] drawn = column.ids().next(ids.needing().size(), type, session.database());
        RenderedSql sql = setIdsAndRender(column, ids, drawn);
        Target target = sql.plan().keyed();
        if (target == null
                || ids.key() != target.key()
                || !target.column().counter().equals(column.counter())) {
            return null;
        }
        if (areFree(drawn, column, target)) {
            return new RowObjects(sql, target, ids);
        }
        // Each round moves the counter past more rows, so this ends.
        ids.restore();
        return drawAndRender(target.column(), ids);
    }

    private RenderedSql setIdsAndRender(IdColumn column, ObjectIds ids, Object[] drawn) {
        ids.fill(drawn);
        RenderedSql sql = parameter.render();
        boolean insertsNothing = sql.plan().keyed() == null
                && InsertParser.parse(sql.plan().sql(), column.syntax()).main() == null;
        if (insertsNothing) {
            // A "save" statement inserts only objects that have no id, so its SQL must be rendered without them.
            statement.expectation.giveUp();
            ids.restore();
            sql = parameter.render();
            ids.fill(drawn);
        }
        return sql;
    }

    /** The ids may have picked another table on the counter than the one they were drawn for, with rows of its own. */
    private boolean areFree(Object[] drawn, IdColumn drawnFor, Target target) {
        IdColumn written = target.column();
        boolean aboveRows = written.ids() == drawnFor.ids() || written.ids().areAboveRows(drawn, session.database());
        return aboveRows && session.pending(written, statement.mapped).areFree(target.slots(), drawn);
    }
}
