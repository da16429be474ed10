package dev.idgen.mybatis;

import dev.idgen.mybatis.Rendering.Target;
import java.util.HashSet;
import java.util.Set;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** Keeps the database from generating a key in a table that was taken over, where it would collide with a later id. */
final class ListedTables {
    private ListedTables() {}

    /**
     * Refuses an INSERT into a listed table that does not bring its keys.
     *
     * @param filled a table whose keys idgen has set and checked
     */
    static void guard(MappedStatement statement, Rendering rendering, @Nullable SqlName filled, SessionTables tables) {
        if (!tables.rules().listsAny()) {
            return;
        }
        ParsedSql parsed = rendering.parsed();
        Set<SqlName> seen = new HashSet<>();
        for (Insert insert : parsed.inserts()) {
            if (insert.table().equals(filled) || !seen.add(insert.table())) {
                continue;
            }
            SqlName physical = tables.physical(insert.table(), parsed.sql());
            Table table = tables.rules().lists(physical.folded()) ? tables.find(physical, null, null) : null;
            if (table == null) {
                continue;
            }
            Target target = new Target(insert.table(), table, new KeySlots(parsed, insert.table(), table.column()));
            boolean assigned = MyBatisPlus.assignsIds(statement, rendering.sql().getParameterObject());
            int row = rowWithoutKey(target, new BoundValues(statement.getConfiguration(), rendering.sql()), assigned);
            if (row >= 0) {
                throw collision(statement, table, "leaves the key of row " + (row + 1) + " to the database");
            }
        }
    }

    /**
     * The first row whose key would come from the database, or -1.
     *
     * @param assignedLater whether something else will fill the ids that are bound
     */
    static int rowWithoutKey(Target target, BoundValues bound, boolean assignedLater) {
        for (int row = 0; row < target.slots().size(); row++) {
            KeySlots.Slot slot = target.slots().get(row);
            boolean hasKey = switch (slot.kind()) {
                case ABSENT -> false;
                case EXPRESSION -> !target.table().listed();
                case PARAMETER ->
                    assignedLater
                            || slot.parameter() >= bound.size()
                            || isKey(bound.get(slot.parameter()), target.table());
                case LITERAL, COLUMN -> true;
            };
            if (!hasKey) {
                return row;
            }
        }
        return -1;
    }

    /** MySQL takes 0 for "generate one", which only a listed table can do. */
    private static boolean isKey(@Nullable Object value, Table table) {
        return value != null && !(table.listed() && IdType.same(value, 0));
    }

    static Refusal collision(MappedStatement statement, Table table, String conduct) {
        return new Refusal(
                statement,
                "it " + conduct + ", but the ids of " + table + " come from idgen (" + Rules.TABLES.name()
                        + ") and the two would collide",
                "Give it a keyProperty and no selectKey and leave "
                        + table.column().name() + " out, or bind an id from "
                        + (table.source() instanceof PlainIds ? "the key" : "the format") + " \""
                        + table.source().key() + "\"");
    }
}
