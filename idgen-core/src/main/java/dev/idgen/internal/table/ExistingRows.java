package dev.idgen.internal.table;

import dev.idgen.IdGenException;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.sql.MissingTable;
import dev.idgen.internal.jdbc.sql.Savepoints;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/**
 * One reading of a key column.
 *
 * @param highestId 0 for an empty table, and for a text column
 * @param hasText whether it is a text column with rows, of which the highest number is not known
 */
record ExistingRows(KeyColumn column, ColumnType type, long highestId, boolean hasText) {
    static ExistingRows read(SqlRunner sql, KeyColumn column) throws SQLException {
        ColumnType type = ColumnType.read(sql.connection(), column);
        return type.text()
                ? new ExistingRows(column, type, 0, column.hasRows(sql))
                : new ExistingRows(column, type, column.highestId(sql), false);
    }

    /** Passes over tables that do not exist, such as an entity's that only some tenants have. */
    static List<ExistingRows> readAll(Connection connection, List<KeyColumn> columns) {
        return columns.stream()
                .distinct()
                .flatMap(column -> column.read(connection, sql -> readIfPresent(sql, column)).stream())
                .toList();
    }

    private static Optional<ExistingRows> readIfPresent(SqlRunner sql, KeyColumn column) throws SQLException {
        try {
            return Optional.of(Savepoints.around(sql, same -> read(same, column)));
        } catch (SQLException | RuntimeException e) {
            // The unchecked exception is ShardingSphere's.
            boolean missing = e instanceof SQLException failure
                    ? new MissingTable(sql, column.table()).explains(failure)
                    : e.getClass().getSimpleName().equals("TableNotFoundException");
            if (missing) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Whether the column has, or had, a generator of its own. */
    boolean hasGenerator() {
        return type.generatesKeys() || column.generator() != null;
    }

    /**
     * The id above which a key must continue.
     *
     * @param generated how far each column's own generator has counted, or 0 where that does not matter
     * @param ceilingFor given the highest id found, answers with a takeover's ceiling or {@code Long.MAX_VALUE}. Ids
     *     above a ceiling are the old generator's, and do not count. It is asked after the rows are read, because a
     *     takeover may begin at any time
     */
    static long highestId(
            Connection connection,
            List<ExistingRows> tables,
            ToLongFunction<ExistingRows> generated,
            LongUnaryOperator ceilingFor) {
        long highest = tables.stream()
                .mapToLong(rows -> Math.max(rows.highestId, generated.applyAsLong(rows)))
                .reduce(0, Math::max);
        long ceiling = ceilingFor.applyAsLong(highest);
        return highest <= ceiling
                ? highest
                : tables.stream()
                        .mapToLong(rows -> rows.highestIdUpTo(connection, ceiling))
                        .reduce(0, Math::max);
    }

    /** The last key that the column has generated, or 0. If it cannot be read, {@code ifUnknown} is told why. */
    long lastGenerated(Connection connection, Consumer<SQLException> ifUnknown) {
        // Neither a subquery nor a sharded table gets its keys from one column's generator.
        boolean hasOwn = type.generatesKeys() && !column.table().startsWith("(") && !DataSources.isSharded(connection);
        return Math.max(
                hasOwn ? GeneratedKeys.last(connection, column, ifUnknown) : 0,
                GeneratedKeys.lastOfOldGenerator(connection, column, ifUnknown));
    }

    /** As {@link #lastGenerated}, for a new counter. Without the answer, it would repeat the ids of deleted rows. */
    long requireLastGenerated(Connection connection, String key) {
        return lastGenerated(connection, cause -> {
            if (SqlErrors.isPassing(cause)) {
                throw new IdGenException("Cannot read the generator of " + column + ": " + cause.getMessage(), cause);
            }
            throw new StoreSetupException(
                    StoreSetupException.Kind.UNUSABLE_KEY,
                    "The key of " + column + " has no counter yet, and idgen cannot read how far the column's generator"
                            + " has counted: " + cause.getMessage() + ". The ids of deleted rows could return.",
                    "Grant the right if one is missing, or set idgen.keys." + key + ".start-above to the generator's"
                            + " last value, or to 1 if it has given none.",
                    cause);
        });
    }

    private long highestIdUpTo(Connection connection, long ceiling) {
        return highestId <= ceiling ? highestId : column.read(connection, sql -> column.highestIdUpTo(sql, ceiling));
    }
}
