package dev.idgen.mybatis;

import dev.idgen.mybatis.Insert.Conflict;
import dev.idgen.mybatis.Insert.Kind;
import dev.idgen.mybatis.Rendering.Target;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.StatementType;
import org.jspecify.annotations.Nullable;

/** Compares the rows of a rendered INSERT with the objects of its call. */
final class RowCheck {
    private final MappedStatement statement;
    private final ParsedSql parsed;
    private final Target target;
    private final KeySlots slots;
    private final BoundValues bound;
    private final Ids ids;

    RowCheck(MappedStatement statement, Rendering rendering, Ids ids) {
        this.statement = statement;
        this.parsed = rendering.parsed();
        this.target = rendering.requireTarget();
        this.slots = target.slots();
        this.bound = new BoundValues(statement.getConfiguration(), rendering.sql());
        this.ids = ids;
    }

    /** Whether the SQL has its own source for any row's key. A literal is the object's if {@code ${id}} wrote it. */
    boolean computed() {
        for (int row = 0; row < slots.size(); row++) {
            Kind kind = slots.get(row).kind();
            if (kind == Kind.COLUMN || kind == Kind.EXPRESSION) {
                return true;
            }
            if (kind == Kind.LITERAL && (row >= ids.size() || !IdType.same(slots.text(row), ids.value(row)))) {
                return true;
            }
        }
        return false;
    }

    /** Whether every row binds a key that does not come from its object's id, and contradicts none. */
    boolean bringsOtherKeys() {
        for (int row = 0; row < slots.size(); row++) {
            if (!bringsOtherKey(row)) {
                return false;
            }
        }
        return true;
    }

    boolean bringsOtherKey(int row) {
        KeySlots.Slot slot = slots.get(row);
        Object key = slot.kind() == Kind.PARAMETER && slot.parameter() < bound.size() ? keyOf(row) : null;
        if (key == null) {
            return false;
        }
        int object = Math.min(row, ids.size() - 1);
        Object id = ids.value(object);
        boolean inferred = target.table().column().inferred();
        if (IdType.same(key, id)) {
            // An unset id and a natural key may both be 0.
            return inferred && IdType.same(key, 0) && !ids.isReadBy(bound.expression(slot.parameter()));
        }
        return inferred || ids.wasUnset(object) || !(id instanceof Number || id instanceof String);
    }

    /** Whether the rows stand in the order of their objects, one for each. */
    boolean inOrder() {
        return slots.size() == ids.size()
                && IntStream.range(0, slots.size())
                        .allMatch(
                                row -> slots.get(row).kind() == Kind.ABSENT || IdType.same(ids.value(row), keyOf(row)));
    }

    /** A row that leaves its key to the database gets a fresh id, as it would from AUTO_INCREMENT. */
    void renewWhereAbsent() {
        for (int object = 0; slots.absent() > 0 && object < ids.size(); object++) {
            if (slots.size() != ids.size() || slots.get(object).kind() == Kind.ABSENT) {
                ids.renew(object);
            }
        }
    }

    /** Refuses the call unless every row will have its own object's id, once the absent keys are added. */
    void verify(Rules rules) {
        if (ids.needed() == 0 && slots.absent() == 0) {
            verifyPresetIds();
        } else {
            verifyForm(rules);
            ids.requireHeld();
            verifyRows();
        }
        if (target.table().selfGenerating()
                && ids.needed() < ids.size()
                && ListedTables.rowWithoutKey(target, bound, false) >= 0) {
            throw ListedTables.collision(statement, target.table(), "binds the id 0, which asks the database for one");
        }
    }

    private void verifyForm(Rules rules) {
        if (slots.conflict() != Conflict.FAIL && !rules.allowUpserts()) {
            throw new Refusal(
                    statement,
                    "after a conflict, an upsert or INSERT IGNORE would leave an object with a new id that no row has",
                    "Set the ids beforehand and bind them, or accept this with " + Rules.ALLOW_UPSERTS.name()
                            + "=true");
        }
        if (!slots.plain()) {
            throw new Refusal(
                    statement,
                    "it is an INSERT ... SELECT or has no list of columns, so its rows cannot be matched with objects",
                    "Write it as INSERT INTO table (columns) VALUES (...), or set the ids beforehand and bind them");
        }
        if (slots.size() != ids.size()) {
            throw new Refusal(
                    statement,
                    "it writes " + slots.size() + " row(s) into " + target.table() + " for " + ids.size()
                            + " object(s)",
                    "Let keyProperty lead to the objects, as in \"orders.id\", and filter them before the call");
        }
        if (parsed.parameters() != bound.size()) {
            throw new Refusal(
                    statement,
                    "its SQL has " + parsed.parameters() + " parameter marker(s) for " + bound.size() + " value(s)",
                    "Look for an unclosed quote, or a #{...} inside a string or comment");
        }
        if (slots.absent() > 0 && statement.getStatementType() == StatementType.STATEMENT) {
            throw new Refusal(statement, "its statementType cannot bind an id", "Make it PREPARED");
        }
    }

    private void verifyRows() {
        for (int row = 0; row < slots.size(); row++) {
            boolean own = slots.get(row).kind() == Kind.ABSENT
                    ? ids.drawn(row) != null
                    : IdType.same(ids.value(row), keyOf(row));
            if (!own) {
                throw mismatch(row, "its object has the id " + ids.value(row));
            }
        }
        if (slots.absent() > 0 && !new RowOrder(statement.getConfiguration(), slots, bound, ids).isProven()) {
            throw new Refusal(
                    statement,
                    "its rows are, or may be, in another order than the objects that keyProperty leads to",
                    "Let <foreach> and keyProperty name the same collection, or bind each object's id in its row");
        }
    }

    /** The statement is free to skip, repeat or sort objects that have their ids already. */
    private void verifyPresetIds() {
        if (parsed.parameters() != bound.size()) {
            return;
        }
        Set<String> all = new HashSet<>();
        for (int row = 0; row < slots.size(); row++) {
            Object key = keyOf(row);
            if (row < ids.size() && IdType.same(ids.value(row), key)) {
                continue;
            }
            for (int object = all.isEmpty() ? 0 : ids.size(); object < ids.size(); object++) {
                all.add(String.valueOf(ids.value(object)));
            }
            if (!all.contains(String.valueOf(key))) {
                throw mismatch(row, "no object has that id");
            }
        }
    }

    private @Nullable Object keyOf(int row) {
        KeySlots.Slot slot = slots.get(row);
        return slot.kind() == Kind.PARAMETER ? bound.get(slot.parameter()) : slots.text(row);
    }

    private Refusal mismatch(int row, String contrast) {
        String column = target.table().column().name();
        return new Refusal(
                statement,
                "row " + (row + 1) + " would get " + column + " = " + keyOf(row) + ", but " + contrast,
                "Bind the key property there, or leave " + column + " out of the INSERT, which also helps where another"
                        + " plugin renders the SQL beforehand");
    }
}
