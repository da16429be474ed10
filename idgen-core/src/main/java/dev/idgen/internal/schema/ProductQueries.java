package dev.idgen.internal.schema;

import dev.idgen.internal.jdbc.sql.Fallbacks;
import dev.idgen.internal.jdbc.sql.Savepoints;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs catalog queries that are written for one product. A fork that goes by its parent's name may refuse them, and is
 * then treated as a database that idgen does not know.
 */
final class ProductQueries {
    private final SqlRunner sql;
    private boolean refused;

    ProductQueries(SqlRunner sql) {
        this.sql = sql;
    }

    boolean wereRefused() {
        return refused;
    }

    /** Empty if the server refuses these queries, or has refused others. */
    <T> Optional<T> ask(SqlFunction<SqlRunner, T> queries) throws SQLException {
        try {
            return refused ? Optional.empty() : Optional.of(Savepoints.around(sql, queries));
        } catch (SQLException e) {
            if (SqlErrors.isPassing(e)) {
                throw e;
            }
            refused = true;
            Fallbacks.warnOnce(
                    sql,
                    e,
                    "idgen cannot see there whether a table generates its own keys, so it serves only the tables"
                            + " that you name.");
            return Optional.empty();
        }
    }

    /** Has no values if the server refuses the query. */
    List<String> firstColumn(String query, @Nullable Object... arguments) throws SQLException {
        return ask(same -> same.rows(query, row -> Objects.toString(row.getString(1), ""), arguments))
                .orElse(List.of());
    }
}
