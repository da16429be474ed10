package dev.idgen.mybatis;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/** A change of schema that waits in a session's batch. It must run before the table of a later insert is judged. */
final class QueuedSwitch {
    private static final Pattern SWITCH = Pattern.compile("(?i)(^|;)\\s*+(re)?set\\b|\\bsearch_path\\b");

    // Each statement is looked at once, since that renders it again. Weak for the same reason as Habits.
    private final Set<MappedStatement> harmless = Collections.newSetFromMap(new WeakHashMap<>());
    private final List<Object> earlyResults = new ArrayList<>();
    private boolean waiting;

    void notice(MappedStatement queued, @Nullable Object parameter) {
        if (waiting || harmless.contains(queued)) {
            return;
        }
        waiting = SWITCH.matcher(queued.getBoundSql(parameter).getSql()).find();
        if (!waiting) {
            harmless.add(queued);
        }
    }

    /** Whether there was a change to run. */
    boolean run(Executor executor) throws SQLException {
        if (!waiting) {
            return false;
        }
        waiting = false;
        earlyResults.addAll(executor.flushStatements());
        return true;
    }

    /** The batch ends. Returns the {@link BatchResult}s of what {@link #run} has flushed of it. */
    List<Object> end() {
        List<Object> results = new ArrayList<>(earlyResults);
        earlyResults.clear();
        waiting = false;
        return results;
    }
}
