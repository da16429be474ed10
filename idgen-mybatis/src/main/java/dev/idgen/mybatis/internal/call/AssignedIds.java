package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.plan.MapperStatement;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.plus.MyBatisPlus.Entity;
import dev.idgen.mybatis.internal.table.IdColumn;
import java.util.List;
import java.util.Objects;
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
        ObjectIds ids = all.keepingIdsExcept(index -> isReplaced(all.get(index)));
        for (ObjectId id : all.all()) {
            if (!isReplaced(id)) {
                pending.keep(Objects.requireNonNull(id.value()));
            }
        }
        remember(column, ids);
        if (!ids.needing().isEmpty()) {
            ids.fill(column.ids().next(ids.needing().size(), ids.narrowestType(column.format()), session.database()));
        }
    }

    /** Whether the ids of that column's rows were drawn or noted here already. */
    boolean cover(IdColumn column) {
        return !filled.isEmpty() && filled.stream().anyMatch(known -> known.column.ids() == column.ids());
    }

    /**
     * A hand-written INSERT may omit the id and have no key property. Its entities would then get other ids than their
     * rows, so they are treated as a key property's objects. Null for any other call.
     */
    @Nullable
    RowObjects fillWhereOmitted(RenderedSql sql) {
        Target target = MyBatisPlus.handles(statement.mapped) ? sql.plan().main() : null;
        if (target == null || target.slots().blanks() == 0) {
            return null;
        }
        for (List<Object> objects : MyBatisPlus.entitiesWithAssignId(parameter)) {
            Entity entity = Entity.of(objects.get(0).getClass());
            if (entity.table().folded().equals(target.written().folded())
                    && objects.size() == target.slots().size()) {
                takeBack();
                ObjectIds all = idsOf(entity, objects);
                return all.all().stream().anyMatch(this::isReplaced) ? fill(sql, target, all) : null;
            }
        }
        return null;
    }

    private RowObjects fill(RenderedSql sql, Target target, ObjectIds all) {
        IdColumn column = target.column();
        PendingRows pending = session.pending(column, statement.mapped);
        ObjectIds ids = new RowObjects(sql, target, all).keepPresetIds(pending);
        remember(column, ids);
        ids.fill(pending.drawFree(target.slots(), ids.needing().size(), ids.narrowestType(column.format())));
        return new RowObjects(sql, target, ids);
    }

    void takeBack() {
        filled.forEach(known -> known.ids.restore());
    }

    private void remember(IdColumn column, ObjectIds ids) {
        filled = Stream.concat(filled.stream(), Stream.of(new Filled(column, ids)))
                .toList();
    }

    private boolean isReplaced(ObjectId id) {
        return id.wasUnset() || MyBatisPlus.replaces(statement.mapped.getConfiguration(), id.value());
    }

    private ObjectIds idsOf(Entity entity, List<Object> objects) {
        return ObjectIds.of(KeyProperty.of(statement.mapped, entity.keyProperty(), entity.keyColumn(), null), objects);
    }
}
