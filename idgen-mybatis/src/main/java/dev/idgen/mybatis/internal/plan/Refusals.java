package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.TableRules;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.parameter.SelectKey;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.table.IdColumn;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.StatementType;

/** The reasons to refuse an insert that lie in its SQL alone. Each call checks them, and so does the {@link Inspector}. */
public final class Refusals {
    private Refusals() {}

    /**
     * Refuses SQL in which idgen cannot give each row an id of its own.
     *
     * @param mayBeFiltered whether it does no harm if a row is not written, as where no object holds its id
     */
    public static void requireRoomForKeys(RenderedSql sql, Target target, boolean mayBeFiltered) {
        KeySlots slots = target.slots();
        int markers = sql.plan().parsed().parameters();
        if (!slots.plain() || (!mayBeFiltered && slots.selected())) {
            throw sql.refusal(
                    "it is an INSERT ... SELECT, or its rows have no place for the key, so idgen cannot give each row in "
                            + target.written() + " an id",
                    "Write it with VALUES (...), or bind ids that you set. If it selects from no table, remove its keyProperty");
        } else if (markers > 0 && sql.mappings().isEmpty()) {
            throw sql.refusal(
                    "it has bare ? markers and binds them itself, as MyBatis-Flex does, so idgen cannot add an id",
                    "Give the entity a key generator that draws from idgen, as docs/reference/mybatis.md shows under"
                            + " MyBatis-Flex");
        } else if (!sql.markersMatchValues()) {
            throw sql.refusal(
                    "its SQL has " + markers + " parameter marker(s) for "
                            + sql.mappings().size() + " value(s)",
                    "Look for an unclosed quote, or a #{...} inside a string or comment");
        } else if (slots.blanks() > 0 && sql.statement().mapped.getStatementType() == StatementType.STATEMENT) {
            throw sql.refusal("its statementType cannot bind an id", "Make it PREPARED");
        } else if (slots.followSchemaSwitch() && target.written().qualifier() == null) {
            throw sql.refusal(
                    "it switches to another database or schema before it writes " + target.written()
                            + ", so idgen cannot tell above which rows the ids must be",
                    "Write the table's name with its schema");
        }
    }

    /** Refuses to give objects ids that may end up in no row. */
    public static void requireRowForEachId(RenderedSql sql, Target target, int objects, MyBatisSettings settings) {
        Conflict conflict = target.slots().conflict();
        if (conflict != Conflict.FAIL && !(conflict == Conflict.IGNORE && objects == 1) && !settings.allowsUpserts()) {
            throw sql.refusal(
                    "after a conflict, an upsert or an INSERT IGNORE of several rows would leave an object with a new id"
                            + " that no row has",
                    "Remove its keyProperty or selectKey, set the ids beforehand and bind them, or accept this with "
                            + MyBatisSettings.ALLOW_UPSERTS.name() + "=true");
        }
        requireRoomForKeys(sql, target, false);
    }

    /** Refuses a row of a named table that gets its key from SQL or from a select key. */
    public static void requireNoSecondSource(RenderedSql sql, Target target, int row) {
        ValueKind kind = target.slots().kind(row);
        SelectKey selectKey = sql.statement().selectKey;
        if (target.column().named() && kind == ValueKind.EXPRESSION) {
            throw computedKey(sql, target.column());
        } else if (target.column().named()
                && selectKey != null
                && sql.binds(target.slots(), row)
                && selectKey.supplies(sql.expression(target.slots().marker(row)))) {
            throw secondSource(sql, target.column(), "gets the key from its selectKey");
        }
    }

    public static Refusal computedKey(RenderedSql sql, IdColumn column) {
        return secondSource(sql, column, "computes the key in SQL");
    }

    private static Refusal secondSource(RenderedSql sql, IdColumn column, String conduct) {
        String counter = (column.format() == null ? "the key \"" : "the format \"") + column.counter() + "\"";
        return sql.refusal(
                "it " + conduct + ", but the ids of " + column.table() + " come from idgen (" + TableRules.TABLES.name()
                        + ") and the two would collide",
                "Give it a keyProperty and no selectKey and leave the key column out, or bind an id from " + counter);
    }

    /** The database generates no key for rows with idgen's ids, so the statement may not go on to ask it for one. */
    public static void requireNoLastKey(RenderedSql sql, Target target, boolean runsSelectKey) {
        InsertPlan plan = sql.plan();
        SelectKey key = runsSelectKey && target.last() ? sql.statement().selectKey : null;
        if ((key != null && !key.before() && key.usesLastKey(plan.syntax()))
                || plan.lastKey().isUsedAfter(target.written(), plan.parsed())) {
            throw lastKey(sql.statement().mapped, target.column());
        }
    }

    public static Refusal lastKey(MappedStatement statement, IdColumn column) {
        String cause = "it asks for the last generated key, but the id in " + column.table()
                + " comes from idgen, so the database would answer with another row's key";
        return new Refusal(statement, cause, "Give that insert a keyProperty, and bind the object's id here");
    }
}
