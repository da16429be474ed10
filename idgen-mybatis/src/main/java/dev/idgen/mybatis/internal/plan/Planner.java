package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.sql.InsertParser;
import dev.idgen.mybatis.internal.sql.InsertedTables;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.BoundedCache;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import dev.idgen.mybatis.internal.table.SessionDatabase;
import dev.idgen.mybatis.internal.table.Tables;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** Finds out which tables a SQL text writes, and plans it once for each set of them, under one state of the settings. */
public final class Planner {
    private static final int STATEMENTS = 4096;
    /** A {@code <foreach>} gives another text for each size of list, and {@code ${table}} another for each table. */
    private static final int BYTES_OF_PLANS = 4 << 20;
    /** Each statement holds its latest plan beside the cache, so that one must be small. */
    private static final int LONGEST_LAST_PLAN = 4096;

    public final Tables tables;

    // Some plugins make a new statement for every call.
    private final BoundedCache<MappedStatement, MapperStatement> statements =
            new BoundedCache<>(STATEMENTS, statement -> 1);
    private final BoundedCache<PlanKey, InsertPlan> plans = new BoundedCache<>(BYTES_OF_PLANS, InsertPlan::bytes);

    /** @param tables empty for a text's first plan, whose parse tells later calls which tables to look for */
    private record PlanKey(MapperStatement statement, String sql, List<PhysicalTable> tables) {}

    public Planner(Tables tables) {
        this.tables = tables;
    }

    public MapperStatement statement(MappedStatement mapped) {
        MapperStatement known = statements.get(mapped);
        if (known == null) {
            return statements.add(mapped, new MapperStatement(mapped, tables.rules()));
        } else if (known.standsFor(mapped, tables.rules())) {
            return known;
        }
        MapperStatement changed = new MapperStatement(mapped, tables.rules());
        statements.put(mapped, changed);
        return changed;
    }

    /** Asks for the database only if the SQL may insert into a table that idgen may serve. */
    @SuppressWarnings("ReferenceEquality") // Comparing two plans would walk all their rows.
    public InsertPlan plan(MapperStatement statement, String sql, Supplier<SessionDatabase> database) {
        InsertPlan last = statement.lastPlan;
        InsertPlan known =
                last != null && last.sql().equals(sql) ? last : plans.get(new PlanKey(statement, sql, List.of()));
        InsertPlan plan;
        if (known != null && stillApplies(known, statement, database)) {
            plan = known;
        } else if (InsertParser.mayInsert(sql) && InsertedTables.mayInclude(sql, statement::mayBeServed)) {
            plan = planInsert(statement, sql, known == null || known.isEmpty() ? null : known, database.get());
        } else {
            plan = InsertPlan.empty(statement, sql);
        }
        if (plan != last && sql.length() <= LONGEST_LAST_PLAN) {
            statement.lastPlan = plan;
        }
        return plan;
    }

    /** Whether the plan's names still reach the same tables. With each tenant or shard, they reach others. */
    private static boolean stillApplies(InsertPlan plan, MapperStatement statement, Supplier<SessionDatabase> session) {
        if (plan.isEmpty()) {
            return true;
        }
        SessionDatabase database = session.get();
        for (int i = 0; i < plan.tables().size(); i++) {
            if (table(statement, plan.parsed(), i, plan.request(), database)
                    != plan.tables().get(i)) {
                return false;
            }
        }
        return plan.syntax() == database.syntax();
    }

    /** @param earlier a plan of the same text, for other tables */
    private InsertPlan planInsert(
            MapperStatement statement, String sql, @Nullable InsertPlan earlier, SessionDatabase database) {
        Syntax syntax = database.syntax();
        ParsedSql parsed =
                earlier != null && earlier.syntax() == syntax ? earlier.parsed() : InsertParser.parse(sql, syntax);
        IdRequest request = parsed.main() == null ? IdRequest.NONE : statement.requestFor(parsed.main());
        List<PhysicalTable> found = IntStream.range(0, parsed.tables().size())
                .mapToObj(i -> table(statement, parsed, i, request, database))
                .toList();
        PlanKey key = new PlanKey(statement, sql, earlier == null ? List.of() : found);
        InsertPlan plan = earlier == null ? null : plans.get(key);
        if (plan == null || plan.syntax() != syntax) {
            plan = InsertPlan.of(statement, parsed, syntax, request, found);
            plans.put(key, plan);
        }
        return plan;
    }

    /** Only the statement's main INSERT gets its keys returned, and so only that can ask for them. */
    private static PhysicalTable table(
            MapperStatement statement, ParsedSql parsed, int index, IdRequest request, SessionDatabase database) {
        SqlName written = parsed.tables().get(index);
        return database.table(
                statement.mapped.getConfiguration(),
                statement.actualName(written, parsed.sql()),
                written.equals(parsed.main()) ? request : IdRequest.NONE);
    }
}
