package dev.idgen.mybatis.internal.schema;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Whether a table keeps the ids that it is given, where a trigger could replace them.
 *
 * <p>One insert proves nothing: idgen starts just above the table's rows, and so does a trigger that counts. So two
 * inserts are read back, with a gap between their ids that the trigger would not leave.
 */
public final class ReadBack {
    public static final int INSERTS = 2;

    private final @Nullable String doubt;
    private final AtomicInteger passed = new AtomicInteger();
    private volatile boolean failed;

    /** @param doubt why the table might replace an id; null if it cannot */
    ReadBack(@Nullable String doubt) {
        this.doubt = doubt;
    }

    public boolean isDue() {
        return doubt != null && passed.get() < INSERTS;
    }

    public boolean needsGap() {
        return passed.get() == 0;
    }

    public boolean failed() {
        return failed;
    }

    public void record(boolean keptTheIds) {
        if (keptTheIds) {
            passed.incrementAndGet();
        } else {
            failed = true;
        }
    }

    /** Says what is wrong with the table, after its name. */
    public String cause() {
        return " does not keep the ids that it is given (" + doubt + ")";
    }
}
