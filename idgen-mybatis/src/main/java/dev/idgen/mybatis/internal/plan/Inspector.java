package dev.idgen.mybatis.internal.plan;

import dev.idgen.IdGenException;
import dev.idgen.internal.schema.IdRequest;
import dev.idgen.mybatis.Inspection;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plus.MyBatisPlus;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.SessionDatabase;
import dev.idgen.mybatis.internal.table.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.session.Configuration;

/** Plans each statement whose SQL is known without a call, as if it were called with objects that have no ids. */
public final class Inspector {
    private final Planner planner;
    private final SessionDatabase database;
    private final Map<String, String> counters = new TreeMap<>();
    private final Map<String, String> refusals = new TreeMap<>();

    private Inspector(Tables tables, Connection connection) throws SQLException {
        this.planner = new Planner(tables);
        this.database = new SessionDatabase(connection, tables);
    }

    public static Inspection inspect(Tables tables, Configuration configuration, Connection connection)
            throws SQLException {
        Inspector inspector = new Inspector(tables.forInspection(), connection);
        // Dynamic table names depend on the caller.
        if (!MyBatisPlus.renamesTables(configuration)) {
            // MyBatis lists each statement under two names, and puts objects of another class under ambiguous ones.
            for (Object statement : new HashSet<Object>(configuration.getMappedStatements())) {
                if (statement instanceof MappedStatement mapped) {
                    inspector.inspect(mapped);
                }
            }
            MyBatisPlus.entitiesThatAskForIds(configuration)
                    .forEach(entity -> inspector.inspect(configuration, entity));
        }
        return new Inspection(inspector.counters, inspector.refusals);
    }

    private void inspect(Configuration configuration, MyBatisPlus.Entity entity) {
        try {
            IdColumn column = database.table(configuration, entity.table(), IdRequest.ASSIGN_ID)
                    .columnOfEntity(entity.keyProperty(), entity.keyColumn());
            Optional.ofNullable(column).ifPresent(this::serves);
        } catch (IdGenException e) {
            // The table does not exist yet.
        }
    }

    private void inspect(MappedStatement mapped) {
        SqlTemplate template = SqlTemplate.of(mapped);
        if (template == null || template.samples().stream().noneMatch(InsertParser::mayInsert)) {
            return;
        }
        try {
            MapperStatement statement = planner.statement(mapped);
            for (BoundSql sample : template.render(mapped)) {
                InsertPlan plan = planner.plan(statement, sample.getSql(), () -> database);
                List<Target> served = plan.targets().stream()
                        .filter(target -> !statement.bindingPlugins.mayFill(target))
                        .toList();
                served.forEach(target -> serves(target.column()));
                served.forEach(target -> check(new RenderedSql(statement, plan, sample, null), target));
            }
        } catch (Refusal e) {
            refusals.put(mapped.getId(), e.reason());
        } catch (IdGenException e) {
            // The table does not exist yet, so nothing can be said of the statement.
        }
    }

    private void serves(IdColumn column) {
        String table = column.table().folded();
        counters.put(table, planner.tables.rules().describeCounterOf(table));
    }

    /** Applies the {@link Refusals} that a call would meet if it passed one object, without an id. */
    private void check(RenderedSql sql, Target target) {
        KeySlots slots = target.slots();
        for (int row = 0; row < slots.size(); row++) {
            if (!target.mayTakeObjectIds()) {
                Refusals.requireNoSecondSource(sql, target, row);
            } else if (target.column().named() && slots.kind(row).isComputed()) {
                throw Refusals.computedKey(sql, target.column());
            }
        }
        if (slots.blanks() == 0 && !bindsKeyProperty(sql, target)) {
            return;
        }
        if (sql.fillsObjectsFirst(target, slots.size() == 1)) {
            Refusals.requireRowForEachId(sql, target, slots.size(), planner.tables.settings);
        } else {
            Refusals.requireRoomForKeys(sql, target, true);
        }
        Refusals.requireNoLastKey(sql, target, target.key() == null);
    }

    /** Only then is a bound key known to be missing. Any other marker may well bring one. */
    private static boolean bindsKeyProperty(RenderedSql sql, Target target) {
        KeySlots slots = target.slots();
        return target.mayTakeObjectIds()
                && IntStream.range(0, slots.size())
                        .filter(row -> sql.binds(slots, row))
                        .anyMatch(row -> sql.readsPropertyNamed(
                                slots.marker(row), target.property().name()));
    }
}
