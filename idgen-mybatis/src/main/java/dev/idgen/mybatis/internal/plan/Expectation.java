package dev.idgen.mybatis.internal.plan;

import org.jspecify.annotations.Nullable;

/**
 * Where a statement has put objects that had no ids. Ids must be set before the SQL is rendered, yet only rendered SQL
 * names the table. So a first call is rendered twice, and later calls expect the same table and are rendered once.
 */
public final class Expectation {
    private volatile @Nullable KeyDestination destination;
    private volatile boolean wasWrong;
    private volatile boolean idMayPickTable = true;

    public @Nullable KeyDestination get() {
        return wasWrong ? null : destination;
    }

    public void learn(KeyDestination seen) {
        destination = seen;
    }

    /** False once a call has named the same table with ids as without. */
    public boolean idMayPickTable() {
        return idMayPickTable;
    }

    public void idPicksNoTable() {
        idMayPickTable = false;
    }

    /** For good, since each wrong guess wastes ids. */
    public void giveUp() {
        wasWrong = true;
    }
}
