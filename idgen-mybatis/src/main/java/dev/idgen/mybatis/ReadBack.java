package dev.idgen.mybatis;

import dev.idgen.IdGenException;
import dev.idgen.internal.table.KeyColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.NoKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a table keeps the ids that it is given, where a trigger could replace them.
 *
 * <p>One insert proves nothing: idgen starts just above the table's rows, and so does a trigger that counts. So two
 * inserts are read back, with a gap between their ids that the trigger would not leave.
 */
final class ReadBack {
    static final int INSERTS = 2;

    private final KeyColumn column;
    private final Dialect dialect;
    private final @Nullable String doubt;
    private final AtomicInteger passed = new AtomicInteger();
    private volatile boolean failed;

    /** @param doubt why the table might replace an id; null if it cannot */
    ReadBack(KeyColumn column, Dialect dialect, @Nullable String doubt) {
        this.column = column;
        this.dialect = dialect;
        this.doubt = doubt;
    }

    boolean isDue() {
        return doubt != null && (failed || passed.get() < INSERTS);
    }

    boolean needsGap() {
        return passed.get() == 0;
    }

    boolean failed() {
        return failed;
    }

    void refuseIfFailed(MappedStatement statement) {
        if (failed) {
            throw new Refusal(statement, cause(), "Let the trigger keep a given id, and restart");
        }
    }

    /** Looks for the ids as soon as the rows are written, which under the batch executor is within the flush. */
    KeyGenerator expecting(List<Object> ids) {
        return new NoKeyGenerator() {
            @Override
            public void processAfter(Executor executor, MappedStatement statement, Statement jdbc, Object parameter) {
                try {
                    verify(statement, jdbc.getConnection(), ids);
                } catch (SQLException e) {
                    throw new IdGenException(
                            "Cannot read back the rows of " + statement.getId() + ": " + e.getMessage(), e);
                }
            }
        };
    }

    private void verify(MappedStatement statement, Connection connection, List<Object> ids) throws SQLException {
        for (Object id : ids) {
            // A proxy in front of MySQL may send a plain read to a replica that lags.
            if (!exists(connection, id, "") && !(dialect == Dialect.MYSQL && exists(connection, id, " for update"))) {
                failed = true;
                throw new IdGenException("After " + statement.getId() + " no row has the id " + id + ": " + cause()
                        + ". Roll back; in auto-commit the rows stay, with other ids. " + cure() + ".");
            }
        }
        passed.incrementAndGet();
    }

    private boolean exists(Connection connection, Object id, String lock) throws SQLException {
        String query = "select " + column.column() + " from " + column.table() + " where " + column.column() + " = ?";
        try (PreparedStatement select = connection.prepareStatement(query + lock)) {
            select.setObject(1, id);
            try (ResultSet row = select.executeQuery()) {
                return row.next();
            }
        }
    }

    private String cause() {
        return column.table() + " does not keep the ids that it is given (" + doubt + ")";
    }

    private static String cure() {
        return "Let the trigger keep a given id, or list the table in " + Rules.EXCLUDE_TABLES.name() + ", and restart";
    }
}
