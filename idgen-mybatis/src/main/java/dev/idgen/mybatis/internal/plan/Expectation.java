package dev.idgen.mybatis.internal.plan;

import dev.idgen.internal.schema.SqlName;
import dev.idgen.mybatis.internal.parameter.KeyProperty;
import dev.idgen.mybatis.internal.table.IdColumn;
import dev.idgen.mybatis.internal.table.PhysicalTable;
import org.jspecify.annotations.Nullable;

/**
 * Where a statement has put objects that had no ids. Ids must be set before the SQL is rendered, yet only rendered SQL
 * names the table. So a first call is rendered twice, and later calls expect the same table and are rendered once.
 */
public final class Expectation {
    private volatile @Nullable ExpectedTable destination;
    private volatile boolean wasWrong;
    private volatile boolean idMayPickTable = true;

    /**
     * The column that a key property's ids went to. It holds no SQL, which may be large.
     *
     * @param written the table's name in the statement
     */
    public record ExpectedTable(SqlName written, PhysicalTable table, IdColumn column, KeyProperty key) {}

    public @Nullable ExpectedTable get() {
        return wasWrong ? null : destination;
    }

    public void learn(ExpectedTable seen) {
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
