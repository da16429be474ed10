package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdSource;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.InsertPlan.KeyedRows;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.schema.SessionDatabase;
import dev.idgen.mybatis.internal.schema.Table;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
    private Object[] drawn = {};
    private @Nullable RenderedSql sent;
    private @Nullable SqlCompleter completer;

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
        try {
            StaticInsert proven = statement.proven();
            int result = StaticInsert.DECLINED;
            if (proven != null
                    && parameter != null
                    && parameter.getClass() == proven.parameterClass()
                    && session.isInnermost()) {
                result = proven.execute(statement, parameter, session, executor);
            }
            if (result == StaticInsert.DECLINED) {
                result =
                        statement.keys().isEmpty() ? sendWithoutObjects(null, mapped.getKeyGenerator()) : fillAndSend();
            }
            session.executed(sent, result);
            return result;
        } catch (SQLException | RuntimeException e) {
            if (objects != null) {
                objects.restore();
            }
            throw e;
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
            KeyedRows shard = probeWithPlaceholders(probe);
            return shard == null
                    ? sendWithoutObjects(probe, mapped.getKeyGenerator())
                    : send(fillOrRefuse(shard, objects(shard.key()), null));
        }
        if (statement.selectKey() != null && !fitsSelectKey(keyed) && lacksKeys(probe)) {
            return sendRowsOfOneHolder(probe);
        }
        if (!fillsObjects(probe)) {
            statement.stopExpecting();
            return sendWithoutObjects(probe, mapped.getKeyGenerator());
        }
        ObjectIds ids = new RowCheck(mapped, probe, objects(keyed.key()))
                .keepPresetIds(session.pending(keyed.rows().column(), mapped));
        return send(ids.needing().isEmpty() ? new RowCheck(mapped, probe, ids) : fillOrRefuse(keyed, ids, probe));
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
        RowCheck check = column == null ? null : fill(column, ids, null);
        if (check != null && check.everyRowHasItsId()) {
            return check;
        }
        if (column != null) {
            statement.stopExpecting();
            ids.restore();
        }
        return null;
    }

    /** Where the probe names no table that exists, the id may be what picks a shard. Null if it is not. */
    private @Nullable KeyedRows probeWithPlaceholders(@Nullable RenderedSql probe) {
        Table named = probe == null ? null : probe.plan().mainTable();
        boolean mayPickShard = !statement.isStatic() && (named == null || named.isMissing());
        ObjectIds ids = mayPickShard ? findObjects(statement.keys().get(0)) : null;
        if (ids == null || !ids.allUnsetAndWritable()) {
            return null;
        }
        ids.fill(LongStream.rangeClosed(1, ids.size()).boxed().toArray());
        RenderedSql shard = probe();
        KeyedRows keyed = shard == null ? null : shard.plan().keyed();
        boolean found = shard != null && keyed != null && keyed.key().equals(ids.key()) && fillsObjects(shard);
        ids.restore();
        return found ? keyed : null;
    }

    /**
     * The rows have no objects, as in a list of numbers. A map or bean that holds them gets the key that its select key
     * would have found: on MySQL the first, and elsewhere the last.
     */
    private int sendRowsOfOneHolder(RenderedSql probe) throws SQLException {
        ObjectIds found = findObjects(probe.keyed().key());
        ObjectId holder = found == null || found.size() != 1 ? null : found.get(0);
        if (holder != null && probe.keyed().rows().column().format() == null) {
            holder.numberType(); // Refuses the call while nothing is written.
        }
        int result = sendWithoutObjects(probe, NoKeyGenerator.INSTANCE);
        List<Object> ids = completer == null ? List.of() : completer.freshIds();
        if (holder != null && !ids.isEmpty()) {
            holder.fill(ids.get(probe.plan().dialect() == Dialect.MYSQL ? 0 : ids.size() - 1));
        }
        return result;
    }

    private boolean fitsSelectKey(KeyedRows keyed) {
        ObjectIds ids = findObjects(keyed.key());
        return ids != null && ids.size() == keyed.rows().slots().size();
    }

    private static boolean lacksKeys(RenderedSql probe) {
        Rows rows = probe.keyed().rows();
        return rows.slots().absent() > 0
                || IntStream.range(0, rows.slots().size()).anyMatch(row -> probe.keyOf(rows, row) == null);
    }

    /** Whether the keys of the keyed rows are the ids of the call's objects. */
    private boolean fillsObjects(RenderedSql probe) {
        KeyedRows keyed = probe.keyed();
        IdColumn column = keyed.rows().column();
        boolean bindsSnowflakeIds = keyed.rows().slots().absent() == 0 && MyBatisPlus.assignsIds(mapped, parameter);
        if (bindsSnowflakeIds && !column.listed()) {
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
        boolean mustBindTheId = column.listed() && !keyed.inferred();
        return !check.computed() && (mustBindTheId || !check.bringsOtherKeys());
    }

    private RowCheck fillOrRefuse(KeyedRows keyed, ObjectIds ids, @Nullable RenderedSql probe) {
        IdColumn column = keyed.rows().column();
        RowCheck check = fill(column, ids, probe);
        if (check == null) {
            throw new Refusal(
                    mapped,
                    "with its ids set it writes another table than " + column.table() + ", whose key they came from",
                    "Give all its tables one key in " + MyBatisSettings.TABLE_KEYS.name());
        }
        // Only without ids does a statement show what it would do about them.
        if (ids.allUnsetAndWritable()) {
            statement.expect(check.rendered().keyed());
        }
        return check;
    }

    /** Draws the ids and renders the SQL with them. Null if that writes a table with another counter. */
    private @Nullable RowCheck fill(IdColumn column, ObjectIds ids, @Nullable RenderedSql probe) {
        drawn = column.ids().next(ids.needing().size(), ids.narrowestType(column.format()), session.database());
        ids.fill(drawn);
        RenderedSql rendered = render(parameter);
        if (probe != null && rendered.plan().parsed().target() == null) {
            // A "save" statement inserts only objects that have no id, so the SQL from before the draw is the one.
            statement.stopExpecting();
            rendered = probe;
        }
        KeyedRows keyed = rendered.plan().keyed();
        if (keyed == null
                || !keyed.key().equals(ids.key())
                || !keyed.rows().column().counter().equals(column.counter())) {
            return null;
        }
        if (suitsDrawnIds(keyed.rows(), column)) {
            return new RowCheck(mapped, rendered, ids);
        }
        // Each round moves the counter past more rows, so this ends.
        ids.restore();
        return fill(keyed.rows().column(), ids, probe);
    }

    /** Whether the ids are free in the table that the SQL has turned out to write, which they may have picked. */
    private boolean suitsDrawnIds(Rows rows, IdColumn drawnFor) {
        if (rows.column().ids() != drawnFor.ids()) {
            SessionDatabase database = session.database();
            IdSource source = rows.column().ids().source(database);
            if (!source.isAboveRows(drawn[0], database) || !source.isAboveRows(drawn[drawn.length - 1], database)) {
                return false;
            }
        }
        return !rows.slots().hidesCollisions()
                || session.pending(rows.column(), mapped).areFree(rows.slots(), drawn);
    }

    private int send(RowCheck check) throws SQLException {
        Rows rows = check.rendered().keyed().rows();
        ObjectIds ids = check.ids();
        PendingRows pending = session.pending(rows.column(), mapped);
        check.verify(session.tables().settings());
        MappedStatement copy =
                new KeyReturn(statement, check, rows.column(), rows.slots(), session.database()).chooseCopy(pending);
        BoundSql sql = session.isInnermost() ? complete(check.rendered(), ids, false) : null;
        if (sql != null
                && statement.isStatic()
                && check.holdsForEveryParameterLike(parameter)
                && copy == statement.sharedCopy(NoKeyGenerator.INSTANCE)
                && !rows.column().readBack().isDue()) {
            remember(check.rendered().plan(), ids.key(), copy, sql);
        }
        int result = statement.execute(
                executor, copy, parameter, changed -> sql == null ? completeAgain(changed, rows, ids) : sql);
        if (result == BatchExecutor.BATCH_UPDATE_RETURN_VALUE) {
            pending.queued(drawn);
        }
        if (rows.slots().conflict() == Conflict.IGNORE
                && ids.size() == 1
                && !ids.needing().isEmpty()) {
            if (result == 0) {
                ids.restore();
            } else if (result < 0) {
                pending.takeBackIfIgnored(ids.get(0));
            }
        }
        return result;
    }

    /** Renders the SQL once more, after a plugin that idgen could not get behind has had its turn. */
    private BoundSql completeAgain(@Nullable Object changed, Rows rows, ObjectIds ids) {
        RenderedSql again = render(changed);
        KeyedRows keyed = again.plan().keyed();
        if (keyed == null || !keyed.rows().column().equals(rows.column())) {
            throw new Refusal(mapped, "another plugin changed its table", "Register SegmentIdInterceptor first");
        }
        new RowCheck(mapped, again, ids).verify(session.tables().settings());
        return complete(again, ids, false);
    }

    /** @param probed the SQL, if it has been rendered */
    private int sendWithoutObjects(@Nullable RenderedSql probed, KeyGenerator generator) throws SQLException {
        boolean ownKeys = generator == mapped.getKeyGenerator();
        boolean parameterMayChange = !session.isInnermost() || (statement.generatesBefore() && ownKeys);
        if (parameterMayChange) {
            return statement.execute(
                    executor,
                    statement.sharedCopy(generator),
                    parameter,
                    changed -> complete(render(changed), null, ownKeys));
        }
        RenderedSql rendered = probed == null ? probe() : probed;
        if (rendered == null
                || (statement.isStatic() && rendered.plan().targets().isEmpty())) {
            sent = rendered;
            if (rendered != null) {
                session.willRun(mapped, rendered);
            }
            return executor.update(mapped, parameter);
        }
        // Dynamic SQL is costly and a provider may count its calls, so the probe is executed even if it is unchanged.
        BoundSql sql = complete(rendered, null, ownKeys);
        MappedStatement copy = statement.sharedCopy(generator);
        if (statement.keys().isEmpty()
                && statement.selectKey() == null
                && !rendered.plan().addedKeys().isEmpty()) {
            remember(rendered.plan(), null, copy, sql);
        }
        return statement.execute(executor, copy, parameter, same -> sql);
    }

    private BoundSql complete(RenderedSql rendered, @Nullable ObjectIds ids, boolean runsSelectKey) {
        sent = rendered;
        session.willRun(mapped, rendered);
        completer = new SqlCompleter(statement, rendered, session, runsSelectKey);
        return completer.complete(ids);
    }

    private void remember(InsertPlan plan, @Nullable KeyProperty key, MappedStatement copy, BoundSql sql) {
        if (parameter != null && StaticInsert.suits(statement, plan)) {
            Rows rows = plan.targets().get(0);
            statement.proven(new StaticInsert(plan, rows, key, parameter.getClass(), copy, sql.getParameterMappings()));
        }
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
            objects = ObjectIds.of(mapped, key, parameter);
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
