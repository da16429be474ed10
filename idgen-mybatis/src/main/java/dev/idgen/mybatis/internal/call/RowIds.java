package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.parameter.MyBatisVersion;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.IdHandler;
import dev.idgen.mybatis.internal.plan.Refusals;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.ObjectTypeHandler;
import org.apache.ibatis.type.TypeHandler;
import org.jspecify.annotations.Nullable;

/**
 * The id of every row of one call. The rows of a key property have their objects' ids. Any other row that lacks a key
 * gets a fresh id, which only a MyBatis-Plus entity that stands for the row is told.
 */
final class RowIds {
    private final RenderedSql sql;
    private final AssignedIds entities;
    private final InsertSession session;
    /** For each row of the plan's targets: its fresh id, or null if it brings its own. */
    private final @Nullable Object[] fresh;

    private List<ParameterMapping> mappings;

    RowIds(Draft draft, AssignedIds entities, InsertSession session) {
        this.sql = draft.sql();
        this.entities = entities;
        this.session = session;
        this.fresh = new Object[sql.plan().rowCount()];
        this.mappings = sql.mappings();
        RowObjects objects = draft instanceof Draft.ObjectsFilled filled ? filled.objects() : null;
        for (Target target : sql.plan().targets()) {
            if (objects != null && objects.areThoseOf(target)) {
                takeFrom(objects);
            } else {
                drawFor(target, rowsWithoutKey(target), draft.keepsKeyGenerator());
            }
            if (target.slots().hidesCollisions() && entities.cover(target.column())) {
                guardIdsOfEntities(target);
            }
        }
        entities.requireFreeInUnlistedTables(sql);
    }

    @Nullable
    Object[] fresh() {
        return fresh;
    }

    /** The fresh ids of one target's rows, in their order. */
    List<Object> of(Target target) {
        int end = target.first() + target.slots().size();
        return Arrays.stream(fresh, target.first(), end)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The MyBatis-Plus entities that this call has given ids for the target's table. */
    List<ObjectId> entitiesOf(Target target) {
        return entities.givenFor(target.column());
    }

    /** Those of the statement's own markers. One that was to bind null for a key now binds the row's id. */
    List<ParameterMapping> mappings() {
        return mappings;
    }

    /** Once an upsert has drawn ids, the later calls of its batch are guarded too, so that they have the same text. */
    boolean needGuard() {
        for (Target target : sql.plan().targets()) {
            if (target.slots().hidesCollisions() && pending(target).needGuard()) {
                return true;
            }
        }
        return false;
    }

    private void takeFrom(RowObjects objects) {
        Target target = objects.target;
        if (!objects.ids.needing().isEmpty()) {
            session.lastKey.supplying(sql, target, false);
            for (int row = 0; row < target.slots().size(); row++) {
                fresh[target.first() + row] = objects.ids.get(row).drawn();
            }
        }
    }

    /** Entities get their ids before the SQL is known, so an upsert would take those for the application's own. */
    private void guardIdsOfEntities(Target target) {
        Map<Object, Object> drawnByValue = new HashMap<>();
        entitiesOf(target).forEach(id -> drawnByValue.put(String.valueOf(id.value()), id.drawn()));
        KeySlots slots = target.slots();
        Map<Object, List<Integer>> rowsById = new LinkedHashMap<>();
        for (int row = 0; row < slots.size(); row++) {
            boolean bringsKey = sql.binds(slots, row) || slots.kind(row) == ValueKind.LITERAL;
            Object id = bringsKey ? drawnByValue.get(String.valueOf(sql.keyOf(slots, row))) : null;
            if (id != null) {
                rowsById.computeIfAbsent(id, first -> new ArrayList<>(1)).add(row);
            }
        }
        rowsById.forEach((id, rows) -> {
            // An entity that is passed twice meets its own row, which a guard would take for a stranger's.
            if (rows.size() == 1) {
                fresh[target.first() + rows.get(0)] = id;
            }
        });
        if (!rowsById.isEmpty()) {
            pending(target).requireFree(slots, rowsById.keySet().toArray());
        }
    }

    /** The other rows bring their keys, which the counter is told of. */
    private BitSet rowsWithoutKey(Target target) {
        KeySlots slots = target.slots();
        BitSet lacking = new BitSet(slots.size());
        boolean areNoted = entities.cover(target.column());
        for (int row = 0; row < slots.size(); row++) {
            boolean bound = sql.binds(slots, row);
            Object key = bound || slots.kind(row) == ValueKind.LITERAL ? sql.keyOf(slots, row) : null;
            if (slots.isBlank(row) || (bound && isUnset(target, key))) {
                lacking.set(row);
            } else {
                Refusals.requireNoSecondSource(sql, target, row);
                if (key != null && !areNoted) {
                    pending(target).keep(key);
                }
            }
        }
        if (lacking.cardinality() > slots.blanks() && MyBatisPlus.assignsIds(sql.statement().mapped, sql.parameter())) {
            // MyBatis-Plus is about to fill the properties that are bound.
            lacking.stream().filter(row -> !slots.isBlank(row)).forEach(lacking::clear);
        }
        return lacking;
    }

    /** MySQL takes 0 for "generate one", so a named table does too. Any other has bound a key that is not its id property. */
    private static boolean isUnset(Target target, @Nullable Object key) {
        return target.column().named() ? IdType.isUnset(key) : key == null;
    }

    @SuppressWarnings("ReferenceEquality") // The statement's own list is shared, and so is copied before a change.
    private void drawFor(Target target, BitSet rows, boolean runsSelectKey) {
        if (rows.isEmpty()) {
            return;
        }
        Refusals.requireRoomForKeys(sql, target, true);
        session.lastKey.supplying(sql, target, runsSelectKey);
        Map<Integer, ObjectId> owners = target.slots().blanks() == 0 ? Map.of() : entities.ofBlankRows(sql, target);
        IdType type = ObjectIds.narrowestType(owners.values(), target.column().format());
        Object[] drawn = pending(target).drawFree(target.slots(), rows.cardinality(), type);
        for (int row = rows.nextSetBit(0), next = 0; row >= 0; row = rows.nextSetBit(row + 1), next++) {
            fresh[target.first() + row] = drawn[next];
            if (owners.containsKey(row)) {
                owners.get(row).fill(drawn[next]);
            } else if (!target.slots().isBlank(row)) {
                int marker = target.slots().marker(row);
                mappings = mappings == sql.mappings() ? new ArrayList<>(mappings) : mappings;
                mappings.set(marker, binding(drawn[next], mappings.get(marker), target));
            }
        }
    }

    /** A {@code ParameterHandler} plugin may still fill the property, and its value then goes into the row instead. */
    @SuppressWarnings("unchecked") // As MyBatis, which hands any value to a mapping's handler.
    private ParameterMapping binding(Object id, ParameterMapping given, Target target) {
        // MyBatis 3.6 may leave the handler to be chosen by the value.
        TypeHandler<?> own = Objects.requireNonNullElseGet(given.getTypeHandler(), ObjectTypeHandler::new);
        return MyBatisVersion.withHandler(sql.statement().mapped.getConfiguration(), given, new IdHandler() {
            @Override
            public void setParameter(PreparedStatement jdbc, int at, Object value, JdbcType type) throws SQLException {
                if (isUnset(target, value)) {
                    super.setParameter(jdbc, at, id, type);
                } else {
                    ((TypeHandler<Object>) own).setParameter(jdbc, at, value, type);
                }
            }
        });
    }

    private PendingRows pending(Target target) {
        return session.pending(target.column(), sql.statement().mapped);
    }
}
