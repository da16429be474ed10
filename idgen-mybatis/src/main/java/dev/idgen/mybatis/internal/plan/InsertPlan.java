package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.IdRequest;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.LastKey;
import dev.idgen.mybatis.internal.sql.ParsedSql;
import dev.idgen.mybatis.internal.sql.Syntax;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do for one statement, SQL text and set of physical tables. All sessions share it. Only the parameter's values
 * are left for each call to look at.
 *
 * @param request how the statement asks for the keys of its main INSERT
 * @param tables the physical table of each of {@code parsed.tables()}
 * @param targets the rows of each table that gets ids
 * @param keyed the target whose rows stand for the objects of a key property, if one does
 */
public record InsertPlan(
        ParsedSql parsed,
        Syntax syntax,
        LastKey lastKey,
        IdRequest request,
        List<PhysicalTable> tables,
        List<Target> targets,
        @Nullable Target keyed,
        SqlWriter writer) {
    // Rough sizes, for the cache.
    private static final int BYTES = 512;
    private static final int BYTES_FOR_EACH_ROW = 160;

    /** The plan of a text that writes no table of idgen's, and so has not been parsed. */
    static InsertPlan empty(MapperStatement statement, String sql) {
        ParsedSql unparsed = new ParsedSql(sql, List.of(), List.of(), null, 0, Integer.MAX_VALUE);
        SqlWriter writer = new SqlWriter(statement.mapped.getConfiguration(), unparsed, Syntax.OTHER, List.of());
        return new InsertPlan(unparsed, Syntax.OTHER, LastKey.NONE, IdRequest.NONE, List.of(), List.of(), null, writer);
    }

    static InsertPlan of(
            MapperStatement statement, ParsedSql parsed, Syntax syntax, IdRequest request, List<PhysicalTable> tables) {
        List<Target> targets = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            Target target = target(statement, parsed, parsed.tables().get(i), tables.get(i), rowsOf(targets));
            if (target != null) {

                targets.add(target);
            }
        }
        Target keyed = targets.stream()
                .filter(target -> target.key() != null)
                .findAny()
                .orElse(null);
        SqlWriter writer = new SqlWriter(statement.mapped.getConfiguration(), parsed, syntax, targets);
        return new InsertPlan(
                parsed, syntax, LastKey.in(parsed.sql(), syntax), request, tables, targets, keyed, writer);
    }

    /** Null if the table's keys are left to the database. A table that is not named is served only for a key property. */
    private static @Nullable Target target(
            MapperStatement statement, ParsedSql parsed, SqlName written, PhysicalTable table, int first) {
        KeyProperty key = written.equals(parsed.main()) ? statement.likeliestKey(any -> namesTheKey(any, table)) : null;
        IdColumn ofKey = key == null ? null : table.columnOf(key.name(), key.column());
        IdColumn column = ofKey == null ? table.namedColumn() : ofKey;
        if (column == null) {
            return null;
        }
        KeySlots slots = new KeySlots(parsed, written, column.definition());
        boolean last = written.equals(parsed.lastTableBefore(Integer.MAX_VALUE));
        Target.Naming naming = key == null ? Target.Naming.INFERRED : Target.Naming.of(key, column);
        Target target = new Target(first, written, table, column, slots, last, key, naming);
        if (ofKey != null && keyStandsForTheId(statement, target)) {
            return target;
        }
        return table.namedColumn() == null ? null : target.withoutKey();
    }

    private static boolean namesTheKey(KeyProperty key, PhysicalTable table) {
        IdColumn column = table.columnOf(key.name(), key.column());
        return column != null && Target.Naming.of(key, column) == Target.Naming.NAMED;
    }

    /** Whether the key property gets the rows' id. A select key then acts as a key property, and is not run. */
    private static boolean keyStandsForTheId(MapperStatement statement, Target target) {
        SelectKey selectKey = statement.selectKey;
        KeySlots slots = target.slots();
        boolean omitsNamedKey = target.naming() == Target.Naming.NAMED && slots.blanks() > 0;
        if (target.naming() == Target.Naming.MISNAMED && !(statement.wantsKeys && slots.conflict() == Conflict.FAIL)) {
            return false;
        } else if (selectKey == null) {
            return true;
        } else if (selectKey.before()) {
            // It draws from a sequence. If the INSERT does not use the value as its key, it is some other number.
            return omitsNamedKey || slots.blanks() == 0;
        }
        boolean selectsIt = selectKey.selectsLastKey(
                target.written(), target.column().definition().name());
        if (target.last() && !selectsIt && !selectKey.looksUpTheRow() && omitsNamedKey) {
            throw statement.refusal(
                    "its selectKey asks for a key after the INSERT, but " + target.written() + " generates none",
                    "Replace the selectKey with a keyProperty");
        }
        return target.last() && selectsIt;
    }

    private static int rowsOf(List<Target> targets) {
        Target last = targets.isEmpty() ? null : targets.get(targets.size() - 1);
        return last == null ? 0 : last.first() + last.slots().size();
    }

    public String sql() {
        return parsed.sql();
    }

    /** Whether it names no table that idgen would have to look at. */
    public boolean isEmpty() {
        return tables.isEmpty();
    }

    /** How many rows the targets have together. */
    public int rowCount() {
        return rowsOf(targets);
    }

    int bytes() {
        long rows = parsed.inserts().stream().mapToLong(KeySlots::countIn).sum();
        return (int) Math.min(Integer.MAX_VALUE, BYTES + 2L * sql().length() + BYTES_FOR_EACH_ROW * rows);
    }
}
