package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdSource;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.InsertPlan.KeyedRows;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.SessionDatabase;
import dev.idgen.mybatis.internal.schema.Table;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * One call of a statement that may insert.
 *
 * <p>A probe renders the SQL as it would be without the plugin, and its plan shows the table and where the keys come
 * from. If they belong to the call's objects, the ids are set, the SQL is rendered again and checked row by row, and that
 * very SQL is executed. A statement that {@linkplain InsertStatement#expected() knows what to expect} skips the probe.
 */
final class InsertCall {
    private final InsertStatement statement;
    private final MappedStatement mapped;
    private final @Nullable Object parameter;
    private final InsertSession session;
    private final InsertSession.Updater executor;
    private @Nullable ObjectIds objects;
    private @Nullable RenderedSql sent;

    InsertCall(
            InsertStatement statement,
            @Nullable Object parameter,
            InsertSession session,
            InsertSession.Updater executor) {
        this.statement = statement;
        this.mapped = statement.mapped();
        this.parameter = parameter;
        this.session = session;
        this.executor = executor;
    }

    int execute() throws SQLException {
        List<ObjectIds> assigned = AssignedNumbers.fill(mapped, parameter, session);
        boolean succeeded = false;
        try {
            int result =
                    statement.keys().isEmpty() ? sendWithoutObjects(null, mapped.getKeyGenerator()) : fillAndSend();
            succeeded = true;
            session.executed(sent, result);
            return result;
        } finally {
            if (!succeeded) {
                assigned.forEach(ObjectIds::restore);
            }
            if (!succeeded && objects != null) {
                objects.restore();
            }
        }
    }

    private int fillAndSend() throws SQLException {
        RowCheck expected = fillAsExpected();
        if (expected != null) {
            return send(expected);
        }
        RenderedSql probe = probe();
        KeyedRows keyed = probe == null ? null : probe.plan().keyed();
        if (probe == null || keyed == null) {
            return fillShardOrLeave(probe);
        }
        if (statement.selectKey() != null && !fitsSelectKey(keyed) && lacksKeys(probe)) {
            // MyBatis would put the selected key into a map that nobody reads, as beside a list of numbers.
            return sendWithoutObjects(probe, NoKeyGenerator.INSTANCE);
        }
        if (!fillsObjects(probe)) {
            statement.stopExpecting();
            return sendWithoutObjects(probe, mapped.getKeyGenerator());
        }
        ObjectIds ids = objects(keyed.key());
        // Only without ids does a statement show what it would do about them.
        if (ids.needed() == ids.size()) {
            statement.expect(keyed);
        }
        RowCheck check = new RowCheck(mapped, probe, ids);
        check.keepPresetIds(session.pending(keyed.rows().column(), mapped));
        return send(ids.needed() == 0 ? check : fill(keyed.rows().column(), ids, probe));
    }

    /** Null if nothing is expected or this call departs from it; the ids are then as they were. */
    private @Nullable RowCheck fillAsExpected() {
        KeyedRows expected = statement.expected();
        ObjectIds ids = expected == null ? null : findObjects(expected.key());
        if (expected == null
                || ids == null
                || !ids.allUnsetAndWritable()
                || MyBatisPlus.assignsIds(mapped, parameter)) {
            return null;
        }
        Table table = session.table(mapped.getConfiguration(), expected.rows().written(), null);
        IdColumn column = table == expected.rows().table()
                ? expected.rows().column()
                : table.columnOf(expected.key().name(), expected.key().column());
        if (column == null) {
            return null;
        }
        Object[] drawn = draw(column, ids);
        RenderedSql rendered = render(parameter);
        RowCheck check = sharesCounter(rendered, column, ids) ? new RowCheck(mapped, rendered, ids) : null;
        if (check == null || !check.everyRowHasItsId()) {
            statement.stopExpecting();
        } else if (accepts(rendered, column, drawn)) {
            return check;
        }
        ids.restore();
        return null;
    }

    /** The probe has no rows for the objects. If it names no table that exists, the id may be what picks a shard. */
    private int fillShardOrLeave(@Nullable RenderedSql probe) throws SQLException {
        Table named = probe == null ? null : probe.plan().mainTable();
        boolean mayPickShard = !statement.isStatic() && (named == null || named.isMissing());
        ObjectIds ids = mayPickShard ? findObjects(statement.keys().get(0)) : null;
        if (ids != null && ids.allUnsetAndWritable()) {
            ids.fillWithPlaceholders();
            RenderedSql shard = probe();
            KeyedRows keyed = shard == null ? null : shard.plan().keyed();
            boolean found = shard != null && keyed != null && keyed.key().equals(ids.key()) && fillsObjects(shard);
            ids.restore();
            if (found && keyed != null) {
                statement.expect(keyed);
                return send(fill(keyed.rows().column(), ids, null));
            }
        }
        return sendWithoutObjects(probe, mapped.getKeyGenerator());
    }

    private boolean fitsSelectKey(KeyedRows keyed) {
        ObjectIds ids = findObjects(keyed.key());
        return ids != null && ids.size() == keyed.rows().slots().size();
    }

    private static boolean lacksKeys(RenderedSql probe) {
        Rows rows = probe.keyed().rows();
        return rows.slots().hasAbsent()
                || IntStream.range(0, rows.slots().size()).anyMatch(row -> probe.keyOf(rows, row) == null);
    }

    /** Whether the keys of the keyed rows are the ids of the call's objects. */
    private boolean fillsObjects(RenderedSql probe) {
        KeyedRows keyed = probe.keyed();
        IdColumn column = keyed.rows().column();
        if (!column.listed() && !keyed.rows().slots().hasAbsent() && MyBatisPlus.assignsIds(mapped, parameter)) {
            return false;
        }
        ObjectIds ids = findObjects(keyed.key());
        if (ids == null) {
            // A key property that fits nothing is harmless as long as the statement brings its own keys.
            return lacksKeys(probe);
        }
        RowCheck check = new RowCheck(mapped, probe, ids);
        if (check.computed() && column.listed()) {
            throw SqlCompleter.collision(mapped, column, "computes the key in SQL");
        }
        return !check.computed() && ((column.listed() && !keyed.inferred()) || !check.bringsOtherKeys());
    }

    private RowCheck fill(IdColumn probed, ObjectIds ids, @Nullable RenderedSql probe) {
        IdColumn column = probed;
        while (true) {
            Object[] drawn = draw(column, ids);
            RenderedSql rendered = render(parameter);
            if (probe != null && rendered.plan().mainTable() == null) {
                // A "save" statement inserts only objects that have no id, so the SQL from before the draw is the one.
                statement.stopExpecting();
                rendered = probe;
            }
            if (!sharesCounter(rendered, column, ids)) {
                throw new Refusal(
                        mapped,
                        "with its ids set it writes another table than " + column.table()
                                + ", whose key they came from",
                        "Give all its tables one key in " + MyBatisSettings.TABLE_KEYS.name());
            }
            if (accepts(rendered, column, drawn)) {
                return new RowCheck(mapped, rendered, ids);
            }
            // Each round moves the counter past more rows, so this ends.
            ids.restore();
            column = rendered.keyed().rows().column();
        }
    }

    private Object[] draw(IdColumn column, ObjectIds ids) {
        Object[] drawn = column.next(ids.needed(), ids.narrowestType(column.format()), session.database());
        ids.fill(drawn);
        return drawn;
    }

    private static boolean sharesCounter(RenderedSql rendered, IdColumn drawnFor, ObjectIds ids) {
        KeyedRows keyed = rendered.plan().keyed();
        return keyed != null
                && keyed.key().equals(ids.key())
                && keyed.rows().column().counter().equals(drawnFor.counter());
    }

    /** Whether the ids suit the table that the SQL has turned out to write, which they may have picked. */
    private boolean accepts(RenderedSql rendered, IdColumn drawnFor, Object[] drawn) {
        Rows rows = rendered.keyed().rows();
        if (rows.column() != drawnFor) {
            SessionDatabase database = session.database();
            IdSource source = rows.column().source(database);
            if (!source.isAboveRows(drawn[0], database) || !source.isAboveRows(drawn[drawn.length - 1], database)) {
                return false;
            }
        }
        return !rows.slots().hidesCollisions()
                || session.pending(rows.column(), mapped).areFree(rows.slots(), drawn);
    }

    private int send(RowCheck check) throws SQLException {
        RenderedSql rendered = check.rendered();
        Rows rows = rendered.keyed().rows();
        ObjectIds ids = check.ids();
        PendingRows pending = session.pending(rows.column(), mapped);
        check.verify(session.tables().settings());
        MappedStatement copy = new KeyReturn(statement, check, session).chooseCopy(pending);
        BoundSql sql = session.isInnermost() ? complete(rendered, ids) : null;
        int result = statement.execute(
                executor, copy, parameter, changed -> sql == null ? completeAgain(changed, rows, ids) : sql);
        if (result == BatchExecutor.BATCH_UPDATE_RETURN_VALUE) {
            pending.queued(ids);
        }
        if (rows.slots().conflict() == Conflict.IGNORE && ids.size() == 1 && ids.needed() == 1) {
            if (result == 0) {
                ids.restore();
            } else if (result < 0) {
                pending.takeBackIfIgnored(ids);
            }
        }
        return result;
    }

    /** Renders the SQL once more, after a plugin that idgen could not get behind has had its turn. */
    private BoundSql completeAgain(@Nullable Object changed, Rows rows, ObjectIds ids) {
        RenderedSql again = render(changed);
        KeyedRows keyed = again.plan().keyed();
        if (keyed == null || keyed.rows().column() != rows.column()) {
            throw new Refusal(mapped, "another plugin changed its table", "Register SegmentIdInterceptor first");
        }
        new RowCheck(mapped, again, ids).verify(session.tables().settings());
        return complete(again, ids);
    }

    /** @param probed the SQL, if it has been rendered */
    private int sendWithoutObjects(@Nullable RenderedSql probed, KeyGenerator generator) throws SQLException {
        boolean parameterMayChange =
                !session.isInnermost() || (statement.generatesBefore() && generator == mapped.getKeyGenerator());
        if (parameterMayChange) {
            return statement.execute(
                    executor, statement.sharedCopy(generator), parameter, changed -> complete(render(changed), null));
        }
        RenderedSql rendered = probed == null ? probe() : probed;
        if (rendered == null
                || (statement.isStatic() && rendered.plan().targets().isEmpty())) {
            sent = rendered;
            return executor.update(mapped, parameter);
        }
        // Dynamic SQL is costly and a provider may count its calls, so the probe is executed even if it is unchanged.
        BoundSql sql = complete(rendered, null);
        return statement.execute(executor, statement.sharedCopy(generator), parameter, same -> sql);
    }

    private BoundSql complete(RenderedSql rendered, @Nullable ObjectIds ids) {
        sent = rendered;
        return new SqlCompleter(statement, rendered, session).complete(ids);
    }

    private RenderedSql render(@Nullable Object from) {
        return session.read(statement, mapped.getBoundSql(from));
    }

    /** Null if the SQL cannot be rendered, which MyBatis reports when the call goes on. */
    private @Nullable RenderedSql probe() {
        BoundSql sql;
        try {
            sql = mapped.getBoundSql(parameter);
        } catch (RuntimeException e) {
            return null;
        }
        return session.read(statement, sql);
    }

    private ObjectIds objects(KeyProperty key) {
        if (objects == null || !objects.key().equals(key)) {
            objects = new ObjectIds(mapped, key, parameter);
        }
        return objects;
    }

    /** Null if the key property fits nothing. */
    private @Nullable ObjectIds findObjects(KeyProperty key) {
        try {
            return objects(key);
        } catch (Refusal e) {
            return null;
        }
    }
}
