package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.Expectation.ExpectedTable;
import dev.idgen.mybatis.internal.plan.InsertPlan;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.plan.Target.Naming;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.InsertedTables;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.ibatis.mapping.BoundSql;
import org.jspecify.annotations.Nullable;

/**
 * Renders one call's SQL, and gives ids to the objects that are to hold them.
 *
 * <p>A <i>probe</i> renders the SQL as it would be without the plugin. Its plan shows the table, and where the keys come
 * from. If they are the ids of the call's objects, those are set, and the SQL is rendered again so that it sees them.
 * Later calls skip the probe: see {@link Expectation}.
 */
@SuppressWarnings("ReferenceEquality") // A statement has each of its key properties once.
final class Drafter {
    final AssignedIds entities;

    private final MapperStatement statement;
    private final @Nullable Object parameter;
    private final InsertSession session;
    /** The objects of the key property, once they have been looked for. */
    private @Nullable ObjectIds objects;

    /** What a probe shows. Only one that is final holds its SQL, so that a large one is gone before the next is made. */
    private sealed interface Finding {}

    private record IdsNeeded(ExpectedTable destination, ObjectIds ids) implements Finding {}

    private record NothingToFill(@Nullable Draft draft) implements Finding {}

    Drafter(MapperStatement statement, @Nullable Object parameter, InsertSession session) {
        this.statement = statement;
        this.parameter = parameter;
        this.session = session;
        this.entities = new AssignedIds(statement, parameter, session);
    }

    /** Null if the SQL cannot be rendered yet, or at all. MyBatis reports the latter when the call goes on. */
    @Nullable
    Draft draft() {
        if (statement.keys.isEmpty()) {
            RenderedSql sql = statement.generatesBefore || !session.innermost ? null : probe();
            return sql == null ? null : new Draft.RowsOnly(sql);
        }
        Draft expected = asExpected();
        if (expected != null) {
            return expected;
        }
        Finding finding = examine(probe());
        return finding instanceof IdsNeeded needed
                ? fillOrRefuse(needed.destination, needed.ids)
                : ((NothingToFill) finding).draft;
    }

    boolean mustRenderAgain(Draft draft) {
        return !session.innermost || (statement.generatesBefore && draft.keepsKeyGenerator());
    }

    /** The same draft, for a parameter that others have changed since. */
    Draft renderAgain(@Nullable Draft draft, @Nullable Object changed) {
        RenderedSql sql = session.plan(statement, statement.mapped.getBoundSql(changed), changed);
        if (draft instanceof Draft.ObjectsFilled filled) {
            return verified(filled.objects().in(sql));
        } else if (draft instanceof Draft.ObjectsAfterwards later) {
            return new Draft.ObjectsAfterwards(sql, RowObjects.sameTarget(later.target(), sql), later.objects());
        }
        return new Draft.RowsOnly(sql);
    }

    /** For a call that has failed. */
    void takeIdsBack() {
        if (objects != null) {
            objects.restore();
        }
        entities.takeBack();
    }

    /** Null if nothing is expected or this call departs from it; the ids are then as they were. */
    private @Nullable Draft asExpected() {
        ExpectedTable expected = statement.expectation.get();
        if (expected == null || MyBatisPlus.assignsIds(statement.mapped, parameter)) {
            return null;
        }
        ObjectIds ids = findObjects(expected.key());
        if (ids == null
                || !ids.allUnsetAndWritable()
                || session.table(statement, expected.written(), IdRequest.GENERATED_KEY) != expected.table()) {
            return null;
        }
        RowObjects rows = fill(expected.column(), ids);
        if (rows != null && rows.target.naming() != Naming.MISNAMED && rows.everyRowHasItsId()) {
            return verified(rows);
        }
        statement.expectation.giveUp();
        ids.restore();
        return null;
    }

    private Finding examine(@Nullable RenderedSql probe) {
        Target keyed = probe == null ? null : probe.plan().keyed();
        if (probe != null && keyed != null) {
            return examineKeyedRows(probe, keyed);
        }
        ExpectedTable shard = probe == null || mayLackShard(probe.plan()) ? probeWithPlaceholders(probe) : null;
        return shard == null
                ? new NothingToFill(probe == null ? null : new Draft.RowsOnly(probe))
                : new IdsNeeded(shard, objects(shard.key()));
    }

    private Finding examineKeyedRows(RenderedSql probe, Target target) {
        ObjectIds found = findObjects(target.property());
        if (statement.bindingPlugins.mayFill(target)
                && found != null
                && found.all().stream().anyMatch(ObjectId::wasUnset)) {
            return new NothingToFill(new Draft.RowsOnly(statement.bindingPlugins.leaveAlone(probe, target)));
        }
        // A select key's parameter may be a list of plain values, or only hold the rows.
        boolean selectsOneKey = statement.selectKey != null
                && (found == null || found.size() != target.slots().size());
        if ((selectsOneKey || target.naming() == Naming.MISNAMED) && probe.lacksKeys(target.slots())) {
            if (found != null) {
                found.narrowestType(target.column().format()); // Refuses a property that cannot hold the id.
            }
            statement.expectation.giveUp();
            return new NothingToFill(new Draft.ObjectsAfterwards(probe, target, found));
        } else if (!takesIdsOfObjects(probe, target)) {
            statement.expectation.giveUp();
            return new NothingToFill(new Draft.RowsOnly(probe));
        }
        ObjectIds ids = new RowObjects(probe, target, objects(target.property()))
                .keepPresetIds(session.pending(target.column(), statement.mapped));
        return ids.needing().isEmpty()
                ? new NothingToFill(verified(new RowObjects(probe, target, ids)))
                : new IdsNeeded(target.destination(), ids);
    }

    /** Whether the keys of the target's rows are the ids of the call's objects. */
    private boolean takesIdsOfObjects(RenderedSql probe, Target target) {
        boolean keepsSnowflakeIds = !target.column().named()
                && target.slots().blanks() == 0
                && MyBatisPlus.assignsIds(statement.mapped, parameter);
        if (target.naming() == Naming.MISNAMED || keepsSnowflakeIds) {
            return false;
        }
        // A key property that fits nothing is harmless as long as the statement brings its own keys.
        ObjectIds ids = findObjects(target.property());
        return ids == null ? probe.lacksKeys(target.slots()) : new RowObjects(probe, target, ids).takesTheirIds();
    }

    /** Without ids, {@code orders_${id % 64}} names a table that does not exist, or that no setting names. */
    private boolean mayLackShard(InsertPlan plan) {
        if (plan.isEmpty()) {
            // Such shards must share a counter, so most applications can have none.
            return statement.expectation.idMayPickTable()
                    && session.settings().rules().mayShareCounters()
                    && InsertParser.mayInsert(plan.sql());
        }
        for (PhysicalTable table : plan.tables()) {
            if (!table.isMissing()) {
                return false;
            }
        }
        return true;
    }

    /** The table that the statement writes once its objects have ids. Null if it takes no ids of theirs then either. */
    private @Nullable ExpectedTable probeWithPlaceholders(@Nullable RenderedSql withoutIds) {
        ObjectIds ids = findObjects(Objects.requireNonNull(statement.likeliestKey(key -> false)));
        if (ids == null || !ids.allUnsetAndWritable()) {
            return null;
        }
        ids.fill(LongStream.rangeClosed(1, ids.size()).boxed().toArray());
        RenderedSql shard = probe();
        Target target = shard == null ? null : shard.plan().keyed();
        ExpectedTable found =
                shard != null && target != null && ids.key() == target.key() && takesIdsOfObjects(shard, target)
                        ? target.destination()
                        : null;
        ids.restore();
        if (shard != null
                && withoutIds != null
                && InsertedTables.in(shard.plan().sql())
                        .equals(InsertedTables.in(withoutIds.plan().sql()))) {
            statement.expectation.idPicksNoTable();
        }
        return found;
    }

    private Draft fillOrRefuse(ExpectedTable destination, ObjectIds ids) {
        RowObjects rows = fill(destination.column(), ids);
        if (rows == null) {
            throw statement.refusal(
                    "with its ids set it writes another table than " + destination.written()
                            + ", whose key they came from",
                    "Give all its tables one key in " + TableRules.TABLE_KEYS.name());
        }
        // We learn how a statement treats missing ids only from a call whose objects have none.
        if (ids.allUnsetAndWritable()) {
            statement.expectation.learn(rows.target.destination());
        }
        return verified(rows);
    }

    /** Draws the ids and renders the SQL with them. Null if that writes a table with another counter. */
    private @Nullable RowObjects fill(IdColumn column, ObjectIds ids) {
        IdType type = ids.narrowestType(column.format());
        Object[] drawn = column.ids().next(ids.needing().size(), type, session.database());
        ids.fill(drawn);
        RenderedSql sql = render();
        if (sql.plan().keyed() == null
                && InsertParser.parse(sql.plan().sql(), column.syntax()).main() == null) {
            // A "save" statement inserts only objects that have no id, so its SQL must be rendered without them.
            statement.expectation.giveUp();
            ids.restore();
            sql = render();
            ids.fill(drawn);
        }
        Target target = sql.plan().keyed();
        if (target == null
                || ids.key() != target.key()
                || !target.column().counter().equals(column.counter())) {
            return null;
        }
        // The SQL may have turned out to write another table on that counter, which the ids themselves have picked.
        IdColumn written = target.column();
        boolean aboveRows = written.ids() == column.ids() || written.ids().areAboveRows(drawn, session.database());
        if (aboveRows && session.pending(written, statement.mapped).areFree(target.slots(), drawn)) {
            return new RowObjects(sql, target, ids);
        }
        // Each round moves the counter past more rows, so this ends.
        ids.restore();
        return fill(written, ids);
    }

    private Draft verified(RowObjects rows) {
        rows.verify(session.settings());
        return new Draft.ObjectsFilled(rows);
    }

    private RenderedSql render() {
        return session.plan(statement, statement.mapped.getBoundSql(parameter), parameter);
    }

    /** Null if the SQL cannot be rendered. */
    private @Nullable RenderedSql probe() {
        BoundSql sql;
        try {
            sql = statement.mapped.getBoundSql(parameter);
        } catch (RuntimeException e) {
            return null;
        }
        return session.plan(statement, sql, parameter);
    }

    private ObjectIds objects(KeyProperty key) {
        objects = objects == null || objects.key() != key ? ObjectIds.of(key, parameter) : objects;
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
