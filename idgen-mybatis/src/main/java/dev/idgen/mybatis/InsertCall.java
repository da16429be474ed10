package dev.idgen.mybatis;

import dev.idgen.IdSequence;
import dev.idgen.mybatis.IdSource.Draw;
import dev.idgen.mybatis.Insert.Conflict;
import dev.idgen.mybatis.Rendering.Target;
import dev.idgen.mybatis.SessionStatement.DatabaseKeys;
import java.sql.SQLException;
import org.apache.ibatis.executor.BaseExecutor;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.CachingExecutor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.jspecify.annotations.Nullable;

/**
 * One call of a statement that may insert.
 *
 * <p>A probe renders the SQL as it would be without the plugin, which shows the table and where its keys come from. If
 * they are ours, the ids are set, the SQL is rendered again and checked row by row, and that very SQL is executed. A
 * statement with a {@linkplain Habits habit} skips the probe.
 */
final class InsertCall {
    private final Invocation invocation;
    private final SessionStatement statement;
    private final MappedStatement mapped;
    private final @Nullable Object parameter;
    private final SessionTables tables;
    private @Nullable Ids ids;
    private @Nullable Shortcut shortcut;

    InsertCall(Invocation invocation, SessionStatement statement, SessionTables tables) {
        this.invocation = invocation;
        this.statement = statement;
        this.mapped = statement.mapped();
        this.parameter = invocation.getArgs()[1];
        this.tables = tables;
    }

    Object execute() throws ReflectiveOperationException, SQLException {
        boolean succeeded = false;
        AssignedNumbers assigned = new AssignedNumbers(mapped, tables);
        try {
            assigned.fill(parameter);
            KeyProperty key = chooseKey();
            Object result = key == null ? executeWithoutKey() : executeWithKey(key);
            succeeded = true;
            return result;
        } finally {
            if (!succeeded && ids != null) {
                ids.restore();
            }
            if (!succeeded) {
                assigned.restore();
            }
        }
    }

    /** After {@link #execute}, the quick way to repeat this call in the same session, if there is one. */
    @Nullable
    Shortcut shortcut() {
        return shortcut;
    }

    private @Nullable KeyProperty chooseKey() {
        BoundSql sql = statement.keyInDoubt() ? tryRender() : null;
        SqlName written = sql == null ? null : statement.parse(sql.getSql()).target();
        if (sql != null && written != null) {
            statement.chooseKey(tables.physical(written, sql.getSql()), tables);
        }
        return statement.key();
    }

    private Object executeWithoutKey() throws ReflectiveOperationException, SQLException {
        boolean selectedAfter = KeyProperty.isSelectedAfter(mapped);
        BoundSql sql = selectedAfter || tables.rules().listsAny() ? tryRender() : null;
        if (sql == null) {
            return invocation.proceed();
        }
        Rendering probe = read(sql);
        if (selectedAfter) {
            requireKeyToSelect(probe.parsed());
        }
        return leaveAlone(probe);
    }

    /** Where nothing generates the key, {@code last_insert_id()} and its like answer for some other row. */
    private void requireKeyToSelect(ParsedSql parsed) {
        SqlName written = parsed.target();
        Table table = written == null ? null : tables.find(tables.physical(written, parsed.sql()), null, null);
        if (written != null
                && table != null
                && !table.listed()
                && statement.slots(parsed, written, table.column()).absent() > 0) {
            throw new Refusal(
                    mapped,
                    "its selectKey asks for a key after the INSERT, but " + table + " generates none",
                    "Replace the selectKey with a keyProperty");
        }
    }

    private Object executeWithKey(KeyProperty key) throws ReflectiveOperationException, SQLException {
        Rendering expected = fillByHabit(key);
        if (expected != null) {
            return take(expected, key);
        }
        BoundSql sql = tryRender();
        Rendering probe = sql == null ? null : read(sql);
        if (probe == null || probe.target() == null) {
            return executeUnplaced(probe, key);
        }
        if (!isOurs(probe, key)) {
            statement.habit().giveUp();
            return leaveAlone(probe);
        }
        Ids objects = ids(key);
        // Only without ids does a statement show what it would do about them.
        if (objects.needed() == objects.size()) {
            statement.habit().learn(probe.target().written());
        }
        check(probe, key).renewWhereAbsent();
        return take(objects.needed() == 0 ? probe : fill(probe.target().table(), objects, probe), key);
    }

    /** The probe shows no table of ours. If it shows none at all, the id may be what picks a shard. */
    private Object executeUnplaced(@Nullable Rendering probe, KeyProperty key)
            throws ReflectiveOperationException, SQLException {
        boolean namesTable = probe != null && probe.parsed().target() != null && !tables.lastWasMissing();
        Target shard = namesTable || isStatic() ? null : probeWithPlaceholders(key);
        if (shard == null) {
            return probe == null ? invocation.proceed() : leaveAlone(probe);
        }
        statement.habit().learn(shard.written());
        return take(fill(shard.table(), ids(key), null), key);
    }

    /** Null if there is no habit or this call departs from it; the ids are then as they were. */
    private @Nullable Rendering fillByHabit(KeyProperty key) {
        SqlName habit = statement.habit().table();
        Table table = habit == null ? null : tables.find(tables.physical(habit), key.name(), key.column());
        Ids objects = table == null ? null : tryIds(key);
        if (table == null
                || objects == null
                || !objects.allUnsetAndWritable()
                || MyBatisPlus.assignsIds(mapped, parameter)) {
            return null;
        }
        Draw draw = table.fill(objects, tables.connection());
        Rendering rendering = read(mapped.getBoundSql(parameter));
        Target target = rendering.target();
        if (target == null
                || !target.table().sharesKeyWith(draw)
                || check(rendering, key).computed()
                || check(rendering, key).bringsOtherKey(0)) {
            statement.habit().giveUp();
        } else if (target.table().accepts(draw)) {
            return rendering;
        }
        objects.restore();
        return null;
    }

    private @Nullable Target probeWithPlaceholders(KeyProperty key) {
        Ids objects = tryIds(key);
        if (objects == null || !objects.allUnsetAndWritable()) {
            return null;
        }
        objects.fillWithPlaceholders();
        BoundSql sql = tryRender();
        Rendering probe = sql == null ? null : read(sql);
        Target target = probe != null && probe.target() != null && isOurs(probe, key) ? probe.target() : null;
        objects.restore();
        return target;
    }

    private boolean isOurs(Rendering probe, KeyProperty key) {
        Target target = probe.requireTarget();
        if (!target.table().listed() && target.slots().absent() == 0 && MyBatisPlus.assignsIds(mapped, parameter)) {
            return false;
        }
        if (tryIds(key) == null) {
            // A key property that fits nothing is harmless as long as the statement brings its own keys.
            return ListedTables.rowWithoutKey(target, new BoundValues(mapped.getConfiguration(), probe.sql()), false)
                    >= 0;
        }
        RowCheck rows = check(probe, key);
        if (rows.computed() && target.table().listed()) {
            throw ListedTables.collision(mapped, target.table(), "computes the key in SQL");
        }
        return !rows.computed()
                && ((target.table().listed() && !target.table().column().inferred()) || !rows.bringsOtherKeys());
    }

    private Rendering fill(Table probed, Ids objects, @Nullable Rendering probe) {
        Table table = probed;
        while (true) {
            Draw draw = table.fill(objects, tables.connection());
            Rendering rendering = read(mapped.getBoundSql(parameter));
            if (probe != null && rendering.parsed().target() == null) {
                // A "save" statement inserts only objects that have no id, so the SQL from before the draw is the one.
                statement.habit().giveUp();
                return probe;
            }
            Target target = rendering.target();
            if (target == null || !target.table().sharesKeyWith(draw)) {
                throw new Refusal(
                        mapped,
                        "with its ids set it writes another table than " + table + ", whose key they came from",
                        "Give all its tables one key in " + Rules.TABLE_KEYS.name());
            }
            if (target.table().accepts(draw)) {
                return rendering;
            }
            // The ids picked a shard whose rows were not read yet. Each round reads one more, so this ends.
            objects.restore();
            table = target.table();
        }
    }

    private Object take(Rendering rendering, KeyProperty key) throws SQLException {
        Target target = rendering.requireTarget();
        Table table = target.table();
        ReadBack readBack = table.readBack();
        readBack.refuseIfFailed(mapped);
        BoundSql sql = complete(rendering, key);
        Ids objects = ids(key);
        DatabaseKeys keys =
                new ReturnedKeys(mapped, key, rendering, tables.database().dialect()).choose(objects);
        if (readBack.isDue()
                && objects.needed() > 0
                && target.slots().conflict() == Conflict.FAIL
                && !tables.database().awaits(readBack)) {
            if (readBack.needsGap()) {
                table.source().skip(tables.connection());
            }
            Object result = send(statement.checkedCopy(keys, readBack.expecting(objects.outermost())), sql, table, key);
            if (result.equals(BatchExecutor.BATCH_UPDATE_RETURN_VALUE)) {
                tables.database().markBatched(readBack);
            }
            return result;
        }
        StatementCopy copy = statement.copy(keys);
        if (isLastPlugin()
                && isStatic()
                && !readBack.isDue()
                && keys != DatabaseKeys.ALL_UNBATCHED
                && table.source() instanceof PlainIds source
                && !MyBatisPlus.renamesTables(mapped.getConfiguration())
                && Shortcut.fits(rendering, key, objects)) {
            IdSequence sequence = source.sequence(tables.connection(), objects.largest());
            shortcut = new Shortcut(mapped, key, sql, objects, sequence, copy);
        }
        return send(copy, sql, table, key);
    }

    private Object send(StatementCopy copy, BoundSql sql, Table table, KeyProperty key) throws SQLException {
        if (isLastPlugin()) {
            return copy.execute(invocation, same -> sql);
        }
        return copy.execute(invocation, changed -> {
            Rendering again = read(mapped.getBoundSql(changed));
            if (again.target() == null || !again.target().table().equals(table)) {
                throw new Refusal(mapped, "another plugin changed its table", "Register SegmentIdInterceptor first");
            }
            return complete(again, key);
        });
    }

    private BoundSql complete(Rendering rendering, KeyProperty key) {
        Target target = rendering.requireTarget();
        check(rendering, key).verify(tables.rules());
        ListedTables.guard(mapped, rendering, target.written(), tables);
        return target.slots().absent() == 0
                ? rendering.sql()
                : AddedKeys.bind(mapped, rendering.sql(), target.slots(), ids(key));
    }

    private Object leaveAlone(Rendering probe) throws ReflectiveOperationException, SQLException {
        ListedTables.guard(mapped, probe, null, tables);
        // Dynamic SQL is costly and a provider may count its calls, so the probe is executed where it is still true.
        boolean reuse = isLastPlugin() && !KeyProperty.hasOwnGenerator(mapped) && !isStatic();
        Object result = reuse
                ? statement.copy(DatabaseKeys.ALL).execute(invocation, same -> probe.sql())
                : invocation.proceed();
        if (result instanceof Integer rows && rows > 0) {
            tables.written();
        }
        return result;
    }

    private boolean isStatic() {
        return mapped.getSqlSource() instanceof RawSqlSource;
    }

    /** Whether nothing can change the parameter between here and the database. */
    private boolean isLastPlugin() {
        return invocation.getTarget() instanceof CachingExecutor || invocation.getTarget() instanceof BaseExecutor;
    }

    private Rendering read(BoundSql sql) {
        ParsedSql parsed = statement.parse(sql.getSql());
        SqlName written = parsed.target();
        KeyProperty key = statement.key();
        if (key == null || written == null) {
            return new Rendering(sql, parsed, null);
        }
        Table table = tables.find(tables.physical(written, parsed.sql()), key.name(), key.column());
        return new Rendering(
                sql,
                parsed,
                table == null ? null : new Target(written, table, statement.slots(parsed, written, table.column())));
    }

    private RowCheck check(Rendering rendering, KeyProperty key) {
        return new RowCheck(mapped, rendering, ids(key));
    }

    /** Null if the SQL cannot be rendered, which MyBatis reports when the call goes on. */
    private @Nullable BoundSql tryRender() {
        try {
            return mapped.getBoundSql(parameter);
        } catch (RuntimeException e) {
            return null;
        }
    }

    private Ids ids(KeyProperty key) {
        if (ids == null) {
            ids = new Ids(mapped, key, parameter);
        }
        return ids;
    }

    private @Nullable Ids tryIds(KeyProperty key) {
        try {
            return ids(key);
        } catch (Refusal e) {
            return null;
        }
    }
}
