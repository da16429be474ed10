package dev.idgen.mybatis.internal.table;

import dev.idgen.internal.schema.OtherKeySource;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Whether a table keeps the ids that it is given, where a trigger could replace them.
 *
 * <p>One insert proves nothing: idgen starts just above the table's rows, and so does a trigger that counts. So two
 * inserts are read back, with a gap between their ids that the trigger would not leave.
 */
public final class ReadBack {
    public static final int INSERTS = 2;
    private static final int FAILED = -1;

    /** How many inserts must still pass. */
    private final AtomicInteger due;

    ReadBack(OtherKeySource other) {
        this.due = new AtomicInteger(other.mayReplaceIds() ? INSERTS : 0);
    }

    public boolean hasBegun() {
        return due.get() < INSERTS;
    }

    public boolean passed() {
        return due.get() == 0;
    }

    public boolean failed() {
        return due.get() == FAILED;
    }

    public void record(boolean keptItsIds) {
        due.updateAndGet(inserts -> !keptItsIds ? FAILED : inserts > 0 ? inserts - 1 : inserts);
    }
}
