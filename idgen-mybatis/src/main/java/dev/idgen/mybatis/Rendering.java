package dev.idgen.mybatis;

import java.util.Objects;
import org.apache.ibatis.mapping.BoundSql;
import org.jspecify.annotations.Nullable;

/**
 * A statement's SQL for one state of its parameter.
 *
 * @param target the table of its top-level INSERT; null if there is none or it is left alone
 */
record Rendering(BoundSql sql, ParsedSql parsed, @Nullable Target target) {
    record Target(SqlName written, Table table, KeySlots slots) {}

    Target requireTarget() {
        return Objects.requireNonNull(target);
    }
}
