package dev.idgen.mybatis.internal.call;

import dev.idgen.internal.table.IdType;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.parameter.ObjectId;
import dev.idgen.mybatis.internal.parameter.ObjectIds;
import dev.idgen.mybatis.internal.parameter.Refusal;
import dev.idgen.mybatis.internal.plan.Refusals;
import dev.idgen.mybatis.internal.plan.RenderedSql;
import dev.idgen.mybatis.internal.plan.Target;
import dev.idgen.mybatis.internal.plan.Target.Naming;
import dev.idgen.mybatis.internal.sql.Insert.Conflict;
import dev.idgen.mybatis.internal.sql.Insert.ValueKind;
import dev.idgen.mybatis.internal.sql.KeySlots;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares the rows that a rendered INSERT writes into one table with the objects that are to hold their ids. */
@SuppressWarnings("ReferenceEquality") // A plan has each target once.
final class RowObjects {
    final RenderedSql rendered;
    final Target target;
    final ObjectIds ids;
    private final KeySlots slots;
    private final String property;
    /** How many rows, from the first on, are known to get their own object's id. */
    private int matched;

    RowObjects(RenderedSql rendered, Target target, ObjectIds ids) {
        this.rendered = rendered;
        this.target = target;
        this.slots = target.slots();
        this.ids = ids;
        this.property = ids.key().name();
    }

    /** The same objects, in SQL that was rendered again after a plugin that idgen could not get behind. */
    RowObjects in(RenderedSql again) {
        return new RowObjects(again, sameTarget(target, again), ids);
    }

    static Target sameTarget(Target earlier, RenderedSql again) {
        Target target = again.plan().keyed();
        if (target == null || target.column().ids() != earlier.column().ids()) {
            throw again.refusal("another plugin changed its table", "Register SegmentIdInterceptor first");
        }
        return target;
    }

    boolean areThoseOf(Target rows) {
        return rows == target;
    }

    /** False if the statement computes its keys, or binds them from elsewhere than the objects' ids. */
    boolean takesTheirIds() {
        boolean computed = IntStream.range(0, slots.size()).anyMatch(this::computesKey);
        if (computed && target.column().named()) {
            throw Refusals.computedKey(rendered, target.column());
        }
        boolean mustBindTheId = target.column().named() && target.naming() == Naming.NAMED;
        return !computed && (mustBindTheId || !IntStream.range(0, slots.size()).allMatch(this::bringsOtherKey));
    }

    /** A literal is the object's id if {@code ${id}} wrote it. */
    private boolean computesKey(int row) {
        Object id = row < ids.size() ? ids.get(row).value() : null;
        return slots.kind(row) == ValueKind.LITERAL
                ? !IdType.same(keyOf(row), id)
                : slots.kind(row).isComputed();
    }

    private @Nullable Object keyOf(int row) {
        return rendered.keyOf(slots, row);
    }

    /** Whether a row binds a key that does not come from its object's id, and does not contradict it. */
    private boolean bringsOtherKey(int row) {
        Object key = slots.kind(row) == ValueKind.PARAMETER ? keyOf(row) : null;
        ObjectId id = ids.get(Math.min(row, ids.size() - 1));
        if (IdType.same(key, id.value())) {
            // An unset id and a natural key may both be 0.
            return target.naming() != Naming.NAMED
                    && IdType.isUnset(key)
                    && !rendered.readsPropertyNamed(slots.marker(row), property);
        }
        boolean contradictsTheId = !id.wasUnset() && (id.value() instanceof Number || id.value() instanceof String);
        return key != null && (target.naming() != Naming.NAMED || !contradictsTheId);
    }

    /** Whether the rows stand in the order of their objects, one for each, and each binds its id or leaves room for it. */
    boolean everyRowHasItsId() {
        while (slots.size() == ids.size() && matched < slots.size() && hasItsId(matched)) {
            matched++;
        }
        return matched == slots.size();
    }

    private boolean hasItsId(int row) {
        ObjectId id = ids.get(row);
        if (slots.isBlank(row)) {
            return id.drawn() != null;
        }
        boolean readsTheId =
                slots.kind(row) == ValueKind.PARAMETER && rendered.reads(slots.marker(row), id.owner, property);
        return readsTheId || IdType.same(id.value(), keyOf(row));
    }

    /** Decides which objects keep the ids that they came with. The others get fresh ones, as from AUTO_INCREMENT. */
    ObjectIds keepPresetIds(PendingRows pending) {
        return ids.keepingIdsExcept(object -> {
            Object id = Objects.requireNonNull(ids.get(object).value());
            boolean omitted = slots.blanks() > 0 && (slots.size() != ids.size() || slots.isBlank(object));
            // Had the database generated the keys, an object that joins a batch again would have none yet.
            boolean renewed = omitted || (slots.conflict() == Conflict.FAIL && pending.isQueued(id));
            if (!renewed) {
                pending.keep(id);
            }
            return renewed;
        });
    }

    /** Refuses the call unless every row will have its own object's id, once the missing keys are added. */
    Draft verified(MyBatisSettings settings) {
        if (ids.needing().isEmpty() && slots.blanks() == 0) {
            verifyPresetIds();
        } else {
            verifyFreshIds(settings);
        }
        return new Draft.ObjectsFilled(this);
    }

    private void verifyFreshIds(MyBatisSettings settings) {
        Refusals.requireRowForEachId(rendered, target, ids.size(), settings);
        if (slots.size() != ids.size()) {
            throw rendered.refusal(
                    "it writes " + slots.size() + " row(s) into " + target.written() + " for " + ids.size()
                            + " object(s)",
                    "Let keyProperty lead to the objects, as in \"orders.id\", and filter them before the call");
        }
        ids.requireHeld();
        if (!everyRowHasItsId()) {
            throw mismatch(matched, "its object has the id " + ids.get(matched).value());
        } else if (slots.blanks() > 0 && slots.size() > 1 && !new RowOrder(rendered, slots, ids).isProven()) {
            throw rendered.refusal(
                    "its rows are, or may be, in another order than the objects that keyProperty leads to",
                    "Let <foreach> and keyProperty name the same collection, or bind each object's id in its row");
        }
    }

    /** The statement is free to skip, repeat or sort objects that have their ids already. */
    private void verifyPresetIds() {
        if (rendered.markersMatchValues() && !everyRowHasItsId()) {
            Set<String> all =
                    ids.all().stream().map(id -> String.valueOf(id.value())).collect(Collectors.toSet());
            for (int row = 0; row < slots.size(); row++) {
                if (!all.contains(String.valueOf(keyOf(row)))) {
                    throw mismatch(row, "no object has that id");
                }
            }
        }
    }

    private Refusal mismatch(int row, String contrast) {
        String column = target.column().definition().name();
        return rendered.refusal(
                "row " + (row + 1) + " would get " + column + " = " + keyOf(row) + ", but " + contrast,
                "Bind the key property there, or leave " + column + " out of the INSERT, which also helps where another"
                        + " plugin renders the SQL beforehand");
    }
}
