package dev.idgen.internal.table;

import dev.idgen.IdGenException;
import dev.idgen.internal.jdbc.sql.Fallbacks;
import dev.idgen.internal.jdbc.sql.Savepoints;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The column that receives a key's ids.
 *
 * @param table as it stands in SQL, quoted and qualified as the database wants, or a subquery with an alias
 * @param column as it stands in SQL
 * @param generator null unless the column had its keys from a sequence or table that is not part of its definition
 */
public record KeyColumn(
        String table, String column, @Nullable GeneratorQuery generator) {
    /**
     * Gives a generator's next value. All ids so far are below that value times {@code idsPerValue}.
     *
     * @param table in which the generator counts, as it stands in SQL; null for a sequence
     */
    public record GeneratorQuery(
            String sql,
            List<String> parameters,
            long idsPerValue,
            @Nullable String table) {}

    public KeyColumn(String table, String column) {
        this(table, column, null);
    }

    /** Runs reads of this column, and explains their failure. ShardingSphere throws unchecked exceptions. */
    <T> T read(Connection connection, SqlFunction<SqlRunner, T> reads) {
        try {
            return reads.apply(SqlRunner.on(connection, Duration.ZERO));
        } catch (IdGenException e) {
            throw e;
        } catch (SQLException | RuntimeException e) {
            throw new IdGenException(
                    "Cannot read the highest " + column + " of " + table + ", above which its ids must start: "
                            + e.getMessage(),
                    e);
        }
    }

    /** A query whose metadata describes the column. */
    String selectNothing() {
        return "select " + column + " from " + table + " where 1 = 0";
    }

    long highestId(SqlRunner sql) throws SQLException {
        return onPrimary(sql, selectMax(), query -> highest(sql, query));
    }

    long highestIdUpTo(SqlRunner sql, long ceiling) throws SQLException {
        return onPrimary(sql, selectMax() + " where " + column + " <= " + ceiling, query -> highest(sql, query));
    }

    /**
     * On MySQL a failed insert leaves its transaction open, with a snapshot that may be older than an import. This read
     * sees past it, and gives 0 where there is no such snapshot. It keeps others from inserting above the rows until the
     * transaction ends, so it is only for healing a collision.
     */
    long highestIdBeyondSnapshot(SqlRunner sql, LongSupplier ceiling) throws SQLException {
        boolean mayBeStale = sql.dialect().isMySqlOrMariaDb()
                && !sql.connection().getAutoCommit()
                && sql.connection().getTransactionIsolation() == Connection.TRANSACTION_REPEATABLE_READ;
        if (!mayBeStale) {
            return 0;
        }
        // Not max(), for which Seata would lock every row that the condition matches.
        String rows = "select " + column + " from " + table + " where " + column + " <= " + ceiling.getAsLong();
        return highest(sql, rows + " order by " + column + " desc limit 1 for update");
    }

    /** The lowest ids of a numeric column that are at least {@code from}. */
    List<Long> idsFrom(SqlRunner sql, long from, int limit) throws SQLException {
        String query =
                "select " + column + " from " + table + " where " + column + " >= " + from + " order by " + column;
        return sql.firstRows(limit, query, row -> clamp(row.getBigDecimal(1)));
    }

    boolean hasRows(SqlRunner sql) throws SQLException {
        return hasValue(sql, selectMax());
    }

    boolean contains(SqlRunner sql, Object id) throws SQLException {
        return hasValue(sql, selectMax() + " where " + column + " = ?", id);
    }

    /** ShardingSphere needs the alias to merge the shards' answers. */
    private String selectMax() {
        return "select max(" + column + ") as highest from " + table;
    }

    /**
     * Runs a query for one value, in a form that a read/write splitter sends to the primary, since a replica may lack
     * the newest rows. A locking clause does that. It locks nothing here, because it does not reach into the subquery.
     *
     * <p>Every splitter knows FOR UPDATE. But Seata wants to know that clause's table, and fails if there is none. Such
     * a failure has no SQLState and never reached the database, so the query can be repeated with the shared lock's
     * clause, which Seata leaves alone.
     */
    private static <T> T onPrimary(SqlRunner sql, String query, SqlFunction<String, T> run) throws SQLException {
        boolean mySql = sql.dialect().isMySqlOrMariaDb();
        if (!mySql && sql.dialect() != SqlDialect.POSTGRESQL) {
            return run.apply(query);
        }
        try {
            return Savepoints.around(sql, same -> run.apply("select (" + query + ") for update"));
        } catch (SQLException e) {
            if (e.getSQLState() == null) {
                return run.apply("select (" + query + ") " + (mySql ? "lock in share mode" : "for share"));
            } else if (SqlErrors.isPassing(e) || SqlErrors.isMissingTable(e)) {
                throw e;
            }
            // If the query itself is at fault, it fails again.
            T result = run.apply(query);
            Fallbacks.warnOnce(sql, e, "A read/write splitter may send idgen's reads of a table's ids to a replica.");
            return result;
        }
    }

    private static boolean hasValue(SqlRunner sql, String query, Object... parameters) throws SQLException {
        return onPrimary(sql, query, marked -> sql.rows(marked, row -> row.getObject(1) != null, parameters))
                .contains(true);
    }

    /** The highest number in the result, or 0. A sharding layer may answer with a row from each shard. */
    public static long highest(SqlRunner sql, String query, Object... parameters) throws SQLException {
        return sql.rows(query, row -> row.getObject(1) == null ? 0 : clamp(row.getBigDecimal(1)), parameters).stream()
                .reduce(0L, Math::max);
    }

    static long clamp(BigDecimal value) {
        return value.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    @Override
    public String toString() {
        return table + "." + column;
    }
}
