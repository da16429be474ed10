package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.plus.MyBatisPlus.Entity;
import dev.idgen.mybatis.internal.sql.Insert.Row;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.table.IdColumn;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ids of one call's MyBatis-Plus entities with {@code ASSIGN_ID}. MyBatis-Plus fills those that are still unset once
 * the SQL is rendered, so idgen sets them first wherever they are to be its own.
 */
final class AssignedIds {
    private final MapperStatement statement;
    private final @Nullable Object parameter;
    private final InsertSession session;
    private List<Filled> filled = List.of();

    private record Filled(IdColumn column, ObjectIds ids) {}

    AssignedIds(MapperStatement statement, @Nullable Object parameter, InsertSession session) {
        this.statement = statement;
        this.parameter = parameter;
        this.session = session;
    }

    /** Fills the entities of tables with a format, and if idgen is the configured generator, all that it may serve. */
    void assign() {
        if (!MyBatisPlus.handles(statement.mapped)) {
            return;
        }
        boolean asked = MyBatisPlus.asksForIds(statement.mapped.getConfiguration());
        TableRules rules = session.settings().rules();
        if (!asked && rules.formats().isEmpty()) {
            return;
        }
        for (List<Object> objects : MyBatisPlus.entitiesWithAssignId(parameter)) {
            Entity entity = Entity.of(objects.get(0).getClass());
            String table = statement.actualName(entity.table(), null).folded();
            IdColumn column = !rules.excludes(table) && (asked || rules.formatOf(table) != null)
                    ? session.table(statement, entity.table(), IdRequest.ASSIGN_ID)
                            .columnOfEntity(entity.keyProperty(), entity.keyColumn())
                    : null;
            if (column == null) {
                session.shared.entitiesLeftAlone().add(entity.type());
            } else {
                assign(column, idsOf(entity, objects));
            }
        }
    }

    private void assign(IdColumn column, ObjectIds all) {
        PendingRows pending = session.pending(column, statement.mapped);
        all.all().stream()
                .filter(id -> !isReplaced(id))
                .forEach(id -> pending.keep(Objects.requireNonNull(id.value())));
        ObjectIds ids = replacedIn(all);
        remember(column, ids);
        if (!ids.needing().isEmpty()) {
            ids.fill(column.ids().next(ids.needing().size(), ids.narrowestType(column.format()), session.database()));
        }
    }

    /** Whether the call has no entity whose id is idgen's. */
    boolean isEmpty() {
        return filled.isEmpty();
    }

    /** Whether the ids of that column's rows were drawn or noted here already. */
    boolean cover(IdColumn column) {
        return !filled.isEmpty() && filled.stream().anyMatch(known -> known.column.ids() == column.ids());
    }

    /** An unlisted table's SQL stays as it is, and so gets no guard. But an upsert's new ids can still be looked for. */
    void requireFreeInUnlistedTables(RenderedSql sql) {
        for (Filled known : filled) {
            if (known.column.named()
                    || known.ids.needing().isEmpty()
                    || !InsertParser.mayHideConflicts(sql.plan().sql())) {
                continue;
            }
            ParsedSql parsed = InsertParser.parse(sql.plan().sql(), known.column.syntax());
            Object[] drawn = known.ids.needing().stream().map(ObjectId::drawn).toArray();
            for (SqlName table : parsed.tables()) {
                if (statement
                        .actualName(table, parsed.sql())
                        .folded()
                        .equals(known.column.table().folded())) {
                    KeySlots slots = new KeySlots(parsed, table, known.column.definition());
                    session.pending(known.column, statement.mapped).requireFree(slots, drawn);
                }
            }
        }
    }

    /** The ids that this call has given to the column's entities. */
    List<ObjectId> givenFor(IdColumn column) {
        return filled.stream()
                .filter(known -> known.column.ids() == column.ids())
                .flatMap(known -> known.ids.needing().stream())
                .filter(id -> id.drawn() != null)
                .toList();
    }

    /**
     * The entity that each row stands for, where a hand-written INSERT leaves the id out and has no key property. Without
     * this, the row would get one id and the entity another. A row stands for the one new entity whose properties it binds.
     */
    Map<Integer, ObjectId> ofBlankRows(RenderedSql sql, Target target) {
        if (!MyBatisPlus.handles(statement.mapped)) {
            return Map.of();
        }
        IdentityHashMap<Object, ObjectId> unmatched = newEntitiesOf(target);
        Map<Integer, ObjectId> byRow = new HashMap<>();
        Iterator<Row> rows = target.slots().rows();
        for (int row = 0; !unmatched.isEmpty() && rows.hasNext(); row++) {
            Set<ObjectId> read = sql.ownersIn(rows.next())
                    .map(unmatched::get)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
            if (read.isEmpty() && target.slots().size() == 1) {
                read = Set.copyOf(unmatched.values());
            }
            if (read.size() == 1 && target.slots().isBlank(row)) {
                byRow.put(
                        row,
                        Objects.requireNonNull(unmatched.remove(read.iterator().next().owner)));
            }
        }
        return byRow;
    }

    /** The ids of the table's entities that came without one. */
    private IdentityHashMap<Object, ObjectId> newEntitiesOf(Target target) {
        IdentityHashMap<Object, ObjectId> found = new IdentityHashMap<>();
        if (!cover(target.column())) {
            for (List<Object> objects : MyBatisPlus.entitiesWithAssignId(parameter)) {
                Entity entity = Entity.of(objects.get(0).getClass());
                if (entity.table().folded().equals(target.written().folded())) {
                    remember(target.column(), replacedIn(idsOf(entity, objects)));
                }
            }
        }
        filled.stream()
                .filter(known -> known.column.ids() == target.column().ids())
                .forEach(known -> known.ids.needing().forEach(id -> found.put(id.owner, id)));
        return found;
    }

    void takeBack() {
        filled.forEach(known -> known.ids.restore());
    }

    private void remember(IdColumn column, ObjectIds ids) {
        filled = Stream.concat(filled.stream(), Stream.of(new Filled(column, ids)))
                .toList();
    }

    private ObjectIds replacedIn(ObjectIds all) {
        return all.needing(all.all().stream().filter(this::isReplaced).toList());
    }

    private boolean isReplaced(ObjectId id) {
        return id.value() == null || MyBatisPlus.replaces(statement.mapped.getConfiguration(), id.value());
    }

    private ObjectIds idsOf(Entity entity, List<Object> objects) {
        return ObjectIds.of(KeyProperty.of(statement.mapped, entity.keyProperty(), entity.keyColumn(), null), objects);
    }
}
