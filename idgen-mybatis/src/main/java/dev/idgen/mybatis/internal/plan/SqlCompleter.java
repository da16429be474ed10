package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.plan.InsertPlan.AddedKey;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.schema.IdColumn;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.KeySlots.Slot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.jspecify.annotations.Nullable;

/**
 * Gives every row of a rendered INSERT its key. The rows of a key property get their objects' ids. Any other row that
 * lacks a key gets a fresh id, of which the application is not told.
 */
final class SqlCompleter {
    private final InsertStatement statement;
    private final MappedStatement mapped;
    private final RenderedSql rendered;
    private final InsertSession session;
    private final boolean runsSelectKey;
    private final List<Object> freshIds = new ArrayList<>();
    private List<ParameterMapping> mappings;
    /** Whether {@link #mappings} is a changed copy of the statement's. */
    private boolean rebound;

    /** @param runsSelectKey whether the statement's select key, if it has one, is run */
    SqlCompleter(InsertStatement statement, RenderedSql rendered, InsertSession session, boolean runsSelectKey) {
        this.runsSelectKey = runsSelectKey;
        this.statement = statement;
        this.mapped = statement.mapped();
        this.rendered = rendered;
        this.session = session;
        this.mappings = rendered.sql().getParameterMappings();
    }

    /** @param objects those of the plan's keyed rows, filled and checked; null if the call has none to fill */
    BoundSql complete(@Nullable ObjectIds objects) {
        InsertPlan plan = rendered.plan();
        BoundSql given = rendered.sql();
        if (objects != null && !objects.needing().isEmpty()) {
            supplying(rendered.keyed().rows());
        }
        if (objects != null && plan.targets().size() == 1 && plan.addedKeys().isEmpty()) {
            return given;
        }
        Rows keyed = objects == null ? null : rendered.keyed().rows();
        List<IntFunction<@Nullable Object>> idsByTarget =
                new ArrayList<>(plan.targets().size());
        for (Rows rows : plan.targets()) {
            idsByTarget.add(
                    objects != null && rows.equals(keyed)
                            ? row -> objects.get(row).drawn()
                            : serve(rows));
        }
        if (plan.addedKeys().isEmpty() && !rebound) {
            return given;
        }
        List<ParameterMapping> all =
                new ArrayList<>(mappings.size() + plan.addedKeys().size());
        BoundSql completed =
                new BoundSql(mapped.getConfiguration(), plan.completedSql(), all, given.getParameterObject());
        Map<String, Object> variables = completed.getAdditionalParameters();
        variables.putAll(given.getAdditionalParameters());
        int copied = 0;
        for (AddedKey key : plan.addedKeys()) {
            while (copied < key.slot().parameter()) {
                all.add(mappings.get(copied++));
            }
            all.add(key.mapping());
            variables.put(
                    key.mapping().getProperty(), idsByTarget.get(key.target()).apply(key.row()));
        }
        while (copied < mappings.size()) {
            all.add(mappings.get(copied++));
        }
        return completed;
    }

    /** Looks after rows that have no objects, and gives the ids of those that omit their key, one after another. */
    private IntFunction<@Nullable Object> serve(Rows rows) {
        KeySlots slots = rows.slots();
        if (rows.column().listed() && slots.computed()) {
            throw collision(mapped, rows.column(), "computes the key in SQL");
        }
        if (slots.absent() > 0) {
            RowCheck.requireRoomForKeys(mapped, rendered, rows, true);
        }
        PendingRows pending = session.pending(rows.column(), mapped);
        if (rows.owned() && rendered.markersMatchValues() && slots.absent() < slots.size()) {
            lookAtGivenKeys(rows, pending);
        }
        Iterator<Object> fresh = slots.absent() > 0
                ? Arrays.asList(draw(rows, slots.absent(), pending)).iterator()
                : Collections.emptyIterator();
        return row -> fresh.next();
    }

    /** The ids that rows without objects have got so far. */
    List<Object> freshIds() {
        return freshIds;
    }

    private Object[] draw(Rows rows, int count, PendingRows pending) {
        supplying(rows);
        Object[] ids = pending.drawFree(rows.slots(), count);
        Collections.addAll(freshIds, ids);
        return ids;
    }

    /** The database generates no key for these rows, so nothing may go on to ask it for one. */
    private void supplying(Rows rows) {
        boolean last = rows.written().equals(rendered.plan().parsed().lastTable());
        SelectKey selectKey = runsSelectKey ? statement.selectKey() : null;
        boolean selected = last
                && selectKey != null
                && !selectKey.before()
                && selectKey.usesLastKey(rendered.plan().dialect());
        if (rows.lastKeyIsUsed() || selected) {
            throw LastKeyGuard.refusal(mapped, rows.column());
        }
        if (last) {
            session.lastKey().supplied(rows.column());
        }
    }

    private void lookAtGivenKeys(Rows rows, PendingRows pending) {
        IdColumn column = rows.column();
        // MySQL takes 0 for "generate one", which only a listed table can do.
        Predicate<@Nullable Object> isUnset = column.listed() ? IdType::isUnset : Objects::isNull;
        boolean assignedLater = MyBatisPlus.assignsIds(mapped, rendered.sql().getParameterObject());
        for (int row = 0; row < rows.slots().size(); row++) {
            Slot slot = rows.slots().get(row);
            if (slot.kind() != Kind.PARAMETER && slot.kind() != Kind.LITERAL) {
                continue;
            }
            Object key = rendered.keyOf(rows, row);
            if (slot.kind() == Kind.PARAMETER && column.listed() && isSelected(slot) && !isUnset.test(key)) {
                throw collision(mapped, column, "gets the key from its selectKey");
            }
            boolean zeroMeansNull = slot.kind() == Kind.PARAMETER && isInNullif(rows, row);
            Predicate<@Nullable Object> lacksKey = zeroMeansNull ? IdType::isUnset : isUnset;
            if (key != null && !lacksKey.test(key)) {
                if (key instanceof Number && IdType.isUnset(key)) {
                    rows.table().warnOfZeroKey();
                }
                pending.keep(key);
            } else if (slot.kind() == Kind.PARAMETER && !assignedLater) {
                drawWhenBound(rows, slot.parameter(), lacksKey, pending);
            }
        }
    }

    private static boolean isInNullif(Rows rows, int row) {
        return rows.slots().text(row).regionMatches(true, 0, "nullif", 0, "nullif".length());
    }

    private boolean isSelected(Slot slot) {
        SelectKey selectKey = statement.selectKey();
        return selectKey != null
                && selectKey.before()
                && selectKey.properties().stream()
                        .anyMatch(
                                key -> key.expression().equals(rendered.values().expression(slot.parameter())));
    }

    private void drawWhenBound(Rows rows, int parameter, Predicate<@Nullable Object> isUnset, PendingRows pending) {
        if (!rebound) {
            rebound = true;
            mappings = new ArrayList<>(mappings);
        }
        mappings.set(
                parameter, KeyHandlers.unlessSet(mapped.getConfiguration(), mappings.get(parameter), isUnset, () -> {
                    RowCheck.requireRoomForKeys(mapped, rendered, rows, true);
                    return draw(rows, 1, pending)[0];
                }));
    }

    static Refusal collision(MappedStatement statement, IdColumn column, String conduct) {
        return new Refusal(
                statement,
                "it " + conduct + ", but the ids of " + column.table() + " come from idgen ("
                        + MyBatisSettings.TABLES.name() + ") and the two would collide",
                "Give it a keyProperty and no selectKey and leave "
                        + column.definition().name() + " out, or bind an id from "
                        + (column.format() == null ? "the key" : "the format") + " \"" + column.counter() + "\"");
    }
}
