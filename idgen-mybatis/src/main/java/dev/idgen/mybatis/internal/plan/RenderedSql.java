package dev.idgen.mybatis.internal.plan;

import dev.idgen.mybatis.internal.parameter.BoundValues;
import dev.idgen.mybatis.internal.plan.InsertPlan.KeyedRows;
import dev.idgen.mybatis.internal.plan.InsertPlan.Rows;
import dev.idgen.mybatis.internal.sql.Insert.Kind;
import dev.idgen.mybatis.internal.sql.KeySlots.Slot;
import java.util.Objects;
import org.apache.ibatis.mapping.BoundSql;
import org.jspecify.annotations.Nullable;

/** A statement's SQL for one state of its parameter, with its plan and the values that it binds. */
record RenderedSql(BoundSql sql, InsertPlan plan, BoundValues values) {
    KeyedRows keyed() {
        return Objects.requireNonNull(plan.keyed());
    }

    /** The key that a row binds or spells out. Null if the markers cannot be matched with the values. */
    @Nullable
    Object keyOf(Rows rows, int row) {
        Slot slot = rows.slots().get(row);
        if (slot.kind() != Kind.PARAMETER) {
            return rows.slots().text(row);
        }
        return slot.parameter() < values.size() ? values.get(slot.parameter()) : null;
    }

    boolean markersMatchValues() {
        return plan.parsed().parameters() == values.size();
    }
}
