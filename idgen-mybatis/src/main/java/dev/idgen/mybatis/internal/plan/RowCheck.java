package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import dev.idgen.mybatis.internal.sql.KeySlots.Slot;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.StatementType;
import org.jspecify.annotations.Nullable;

/** Compares the keyed rows of a rendered INSERT with the objects of its call. */
final class RowCheck {
    private final MappedStatement statement;
    private final RenderedSql rendered;
    private final Rows rows;
    private final KeySlots slots;
    private final ObjectIds ids;
    /** How many rows, from the first on, are known to get their own object's id. */
    private int matched;

    RowCheck(MappedStatement statement, RenderedSql rendered, ObjectIds ids) {
        this.statement = statement;
        this.rendered = rendered;
        this.rows = rendered.keyed().rows();
        this.slots = rows.slots();
        this.ids = ids;
    }

    RenderedSql rendered() {
        return rendered;
    }

    ObjectIds ids() {
        return ids;
    }

    /** Whether the SQL has its own source for any row's key. A literal is the object's if {@code ${id}} wrote it. */
    boolean computed() {
        for (int row = 0; row < slots.size(); row++) {
            Kind kind = slots.get(row).kind();
            if (kind == Kind.COLUMN || kind == Kind.EXPRESSION) {
                return true;
            }
            if (kind == Kind.LITERAL
                    && (row >= ids.size()
                            || !IdType.same(slots.text(row), ids.get(row).value()))) {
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

    private boolean bringsOtherKey(int row) {
        Slot slot = slots.get(row);
        Object key = slot.kind() == Kind.PARAMETER ? rendered.keyOf(rows, row) : null;
        if (key == null) {
            return false;
        }
        int object = Math.min(row, ids.size() - 1);
        Object id = ids.get(object).value();
        if (IdType.same(key, id)) {
            // An unset id and a natural key may both be 0.
            return rendered.keyed().inferred()
                    && IdType.isUnset(key)
                    && !ids.key().isReadBy(rendered.values().expression(slot.parameter()));
        }
        boolean contradictsTheId = !ids.get(object).wasUnset() && (id instanceof Number || id instanceof String);
        return rendered.keyed().inferred() || !contradictsTheId;
    }

    /** Whether the rows stand in the order of their objects, one for each, and each binds its id or leaves room for it. */
    boolean everyRowHasItsId() {
        while (slots.size() == ids.size() && matched < slots.size() && hasItsId(matched)) {
            matched++;
        }
        return matched == slots.size();
    }

    private boolean hasItsId(int row) {
        Slot slot = slots.get(row);
        ObjectId id = ids.get(row);
        if (slot.absent()) {
            return id.drawn() != null;
        }
        boolean readsTheProperty = slot.kind() == Kind.PARAMETER
                && rendered.values()
                        .reads(slot.parameter(), id.owner(), ids.key().name());
        return readsTheProperty || IdType.same(id.value(), rendered.keyOf(rows, row));
    }

    /** Whether the one row gets the fresh id of the parameter itself, because it leaves room for it or reads its property. */
    boolean holdsForEveryParameterLike(@Nullable Object parameter) {
        Slot slot = slots.get(0);
        ObjectId id = ids.get(0);
        return id.owner() == parameter
                && id.wasUnset()
                && (slot.absent()
                        || (slot.kind() == Kind.PARAMETER
                                && rendered.values()
                                        .reads(
                                                slot.parameter(),
                                                id.owner(),
                                                ids.key().name())));
    }

    /** Decides which objects keep the ids that they came with. The others get fresh ones, as from AUTO_INCREMENT. */
    ObjectIds keepPresetIds(PendingRows pending) {
        return ids.renewing(object -> {
            Object id = Objects.requireNonNull(ids.get(object).value());
            boolean omitted = slots.absent() > 0
                    && (slots.size() != ids.size() || slots.get(object).absent());
            // Had the database generated the keys, an object that joins a batch again would have none yet.
            boolean renewed = omitted || (slots.conflict() == Conflict.FAIL && pending.isQueued(id));
            if (!renewed) {
                pending.keep(id);
            }
            return renewed;
        });
    }

    /** Refuses the call unless every row will have its own object's id, once the absent keys are added. */
    void verify(MyBatisSettings settings) {
        if (ids.needing().isEmpty() && slots.absent() == 0) {
            verifyPresetIds();
            return;
        }
        boolean ignoresOneRow = slots.conflict() == Conflict.IGNORE && ids.size() == 1;
        if (slots.conflict() != Conflict.FAIL && !ignoresOneRow && !settings.allowUpserts()) {
            throw new Refusal(
                    statement,
                    "after a conflict, an upsert or an INSERT IGNORE of several rows would leave an object with a new id"
                            + " that no row has",
                    "Remove its keyProperty or selectKey, set the ids beforehand and bind them, or accept this with "
                            + MyBatisSettings.ALLOW_UPSERTS.name() + "=true");
        }
        requireRoomForKeys(statement, rendered, rows, false);
        if (slots.size() != ids.size()) {
            throw new Refusal(
                    statement,
                    "it writes " + slots.size() + " row(s) into "
                            + rows.column().table() + " for " + ids.size() + " object(s)",
                    "Let keyProperty lead to the objects, as in \"orders.id\", and filter them before the call");
        }
        ids.requireHeld();
        if (!everyRowHasItsId()) {
            throw mismatch(matched, "its object has the id " + ids.get(matched).value());
        }
        if (slots.absent() > 0
                && slots.size() > 1
                && !new RowOrder(statement.getConfiguration(), slots, rendered.values(), ids).isProven()) {
            throw new Refusal(
                    statement,
                    "its rows are, or may be, in another order than the objects that keyProperty leads to",
                    "Let <foreach> and keyProperty name the same collection, or bind each object's id in its row");
        }
    }

    /**
     * Refuses SQL in which idgen cannot give each row an id of its own.
     *
     * @param mayBeFiltered whether it does no harm if a row is not written, as where no object holds its id
     */
    static void requireRoomForKeys(MappedStatement statement, RenderedSql rendered, Rows rows, boolean mayBeFiltered) {
        if (!rows.slots().plain() || (rows.slots().selected() && !mayBeFiltered)) {
            throw new Refusal(
                    statement,
                    "it is an INSERT ... SELECT, or its rows have no place for the key, so idgen cannot give each row in "
                            + rows.column().table() + " an id",
                    "Write it as INSERT INTO table (columns) VALUES (...), or set the ids beforehand and bind them");
        }
        if (!rendered.markersMatchValues()) {
            throw new Refusal(
                    statement,
                    "its SQL has " + rendered.plan().parsed().parameters() + " parameter marker(s) for "
                            + rendered.values().size() + " value(s)",
                    "Look for an unclosed quote, or a #{...} inside a string or comment");
        }
        if (rows.slots().absent() > 0 && statement.getStatementType() == StatementType.STATEMENT) {
            throw new Refusal(statement, "its statementType cannot bind an id", "Make it PREPARED");
        }
    }

    /** The statement is free to skip, repeat or sort objects that have their ids already. */
    private void verifyPresetIds() {
        if (!rendered.markersMatchValues() || everyRowHasItsId()) {
            return;
        }
        Set<String> all = IntStream.range(0, ids.size())
                .mapToObj(object -> String.valueOf(ids.get(object).value()))
                .collect(Collectors.toSet());
        for (int row = 0; row < slots.size(); row++) {
            if (!all.contains(String.valueOf(rendered.keyOf(rows, row)))) {
                throw mismatch(row, "no object has that id");
            }
        }
    }

    private Refusal mismatch(int row, String contrast) {
        String column = rows.column().definition().name();
        return new Refusal(
                statement,
                "row " + (row + 1) + " would get " + column + " = " + rendered.keyOf(rows, row) + ", but " + contrast,
                "Bind the key property there, or leave " + column + " out of the INSERT, which also helps where another"
                        + " plugin renders the SQL beforehand");
    }
}
