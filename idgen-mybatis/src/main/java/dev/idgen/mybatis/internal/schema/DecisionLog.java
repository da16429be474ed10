package dev.idgen.mybatis.internal.schema;

import dev.idgen.mybatis.internal.schema.Tables.Reference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says once what is done about each table, however many statements and spellings lead to it. */
final class DecisionLog {
    private static final Logger log = LoggerFactory.getLogger("dev.idgen.mybatis.SegmentIdInterceptor");

    private final BoundedCache<String, Boolean> logged = new BoundedCache<>(Tables.GENERATION, mark -> 1);

    void leaves(Reference table, String reason) {
        info(table, "idgen leaves " + table.name().folded() + " alone: " + reason);
    }

    void info(Reference table, String decision) {
        once(decision + ". (" + table.tenant() + ")", log::info);
    }

    void warn(String message) {
        once(message, log::warn);
    }

    private synchronized void once(String message, Consumer<String> level) {
        if (logged.get(message) == null) {
            logged.put(message, true);
            level.accept(message);
        }
    }
}
