package dev.idgen.mybatis.internal.call;

import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.InsertPlan;
import dev.idgen.mybatis.internal.plan.KeyDestination;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.InsertedTables;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the objects of a statement with a key property need ids, and for which column. To see that, it
 * renders the SQL as it would be without the plugin. It draws no id, and leaves the objects as they came.
 */
record KeyProbe(MapperStatement statement, CallParameter parameter, InsertSession session) {
    sealed interface Verdict {}

    /** It holds no SQL, so that a large text is gone before the one with the ids is rendered. */
    record IdsNeeded(KeyDestination destination, ObjectIds ids) implements Verdict {}

    /**
     * No object needs an id before the INSERT, so the SQL that the probe has rendered is the call's.
     *
     * @param draft null if it could not be rendered
     */
    record NoIdsNeeded(@Nullable Draft draft) implements Verdict {}

    Verdict run() {
        RenderedSql sql = parameter.tryRender();
        Target target = sql == null ? null : sql.plan().keyed();
        if (sql != null && target != null) {
            return examine(sql, target);
        }
        KeyDestination shard = sql == null || idsMayPickTable(sql.plan()) ? tablePickedByIds(sql) : null;
        return shard != null
                ? new IdsNeeded(shard, parameter.objects(shard.key()))
                : new NoIdsNeeded(sql == null ? null : new Draft.RowsOnly(sql));
    }

    /** For SQL that writes the key property's rows into a table that idgen serves. */
    private Verdict examine(RenderedSql sql, Target target) {
        ObjectIds found = parameter.findObjects(target.property());
        if (statement.bindingPlugins.mayFill(target)
                && found != null
                && found.all().stream().anyMatch(ObjectId::wasUnset)) {
            return new NoIdsNeeded(new Draft.RowsOnly(statement.bindingPlugins.leaveAlone(sql, target)));
        }
        boolean objectForEachRow =
                found != null && found.size() == target.slots().size();
        if (!sql.fillsObjectsFirst(target, objectForEachRow) && sql.lacksKeys(target.slots())) {
            if (found != null) {
                found.narrowestType(target.column().format()); // Refuses a property that cannot hold the id.
            }
            statement.expectation.giveUp();
            return new NoIdsNeeded(new Draft.ObjectsAfterwards(sql, target, found));
        }
        if (!keysAreObjectIds(sql, target)) {
            statement.expectation.giveUp();
            return new NoIdsNeeded(new Draft.RowsOnly(sql));
        }
        ObjectIds ids = new RowObjects(sql, target, parameter.objects(target.property()))
                .keepPresetIds(session.pending(target.column(), statement.mapped));
        return ids.needing().isEmpty()
                ? new NoIdsNeeded(new RowObjects(sql, target, ids).verified(session.settings()))
                : new IdsNeeded(target.destination(), ids);
    }

    /** Whether the keys of the target's rows are the ids of the call's objects. */
    private boolean keysAreObjectIds(RenderedSql sql, Target target) {
        boolean keepsSnowflakeIds =
                !target.column().named() && target.slots().blanks() == 0 && parameter.getsIdsFromMyBatisPlus();
        if (!target.mayTakeObjectIds() || keepsSnowflakeIds) {
            return false;
        }
        // A key property that fits nothing is harmless as long as the statement brings its own keys.
        ObjectIds ids = parameter.findObjects(target.property());
        return ids == null ? sql.lacksKeys(target.slots()) : new RowObjects(sql, target, ids).takesTheirIds();
    }

    /** Without ids, {@code orders_${id % 64}} names a table that does not exist, or that no setting names. */
    private boolean idsMayPickTable(InsertPlan plan) {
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

    /**
     * Renders the SQL with the made-up ids 1, 2, 3 and so on, to see which table the statement writes once its objects
     * have ids. Null if it takes no ids of theirs then either.
     */
    @SuppressWarnings("ReferenceEquality") // A statement has each of its key properties once.
    private @Nullable KeyDestination tablePickedByIds(@Nullable RenderedSql withoutIds) {
        ObjectIds ids = parameter.findObjects(Objects.requireNonNull(statement.likeliestKey(key -> false)));
        if (ids == null || !ids.allUnsetAndWritable()) {
            return null;
        }
        ids.fill(LongStream.rangeClosed(1, ids.size()).boxed().toArray());
        RenderedSql withIds = parameter.tryRender();
        if (withIds == null) {
            ids.restore();
            return null;
        }
        Target target = withIds.plan().keyed();
        KeyDestination found = target != null && ids.key() == target.key() && keysAreObjectIds(withIds, target)
                ? target.destination()
                : null;
        ids.restore();
        if (withoutIds != null && writeSameTables(withIds.plan(), withoutIds.plan())) {
            statement.expectation.idPicksNoTable();
        }
        return found;
    }

    private static boolean writeSameTables(InsertPlan one, InsertPlan other) {
        return InsertedTables.in(one.sql()).equals(InsertedTables.in(other.sql()));
    }
}
