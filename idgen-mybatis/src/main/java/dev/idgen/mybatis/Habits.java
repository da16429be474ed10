package dev.idgen.mybatis;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Which table each statement writes. Ids must be set before the SQL is rendered, yet only rendered SQL names the table.
 * Expecting the table of the last call spares the first of two renderings; the expectation is then checked.
 */
final class Habits {
    // Weak, because some plugins make a new statement for every call.
    private final Map<MappedStatement, Habit> habits = Collections.synchronizedMap(new WeakHashMap<>());

    static final class Habit {
        private volatile @Nullable SqlName table;
        private volatile boolean varies;

        @Nullable
        SqlName table() {
            return varies ? null : table;
        }

        void learn(SqlName written) {
            table = written;
        }

        /** Ends all expecting, since each wrong guess wastes ids. */
        void giveUp() {
            varies = true;
        }
    }

    Habit of(MappedStatement statement) {
        return habits.computeIfAbsent(statement, same -> new Habit());
    }
}
