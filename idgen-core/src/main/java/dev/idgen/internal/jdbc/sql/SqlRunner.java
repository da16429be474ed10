package dev.idgen.internal.jdbc.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection. Nothing here outlasts its transaction, since behind PgBouncer or ProxySQL the
 * session goes on to other clients.
 *
 * @param timeout for each statement; zero leaves it to the connection
 * @param galera whether the server is a member of a Galera cluster
 */
public record SqlRunner(Connection connection, SqlDialect dialect, Duration timeout, boolean galera) {
    /** For one transaction only. "local" is enough, because a failover makes the counters leap. */
    private static final String POSTGRESQL_DURABLY = "case when current_setting('synchronous_commit') = 'off'"
            + " then set_config('synchronous_commit', 'local', true) end";

    public static SqlRunner on(Connection connection, Duration timeout) throws SQLException {
        return new SqlRunner(connection, SqlDialect.of(connection.getMetaData()), timeout, false);
    }

    public SqlRunner onGalera(boolean member) {
        return new SqlRunner(connection, dialect, timeout, member);
    }

    /** One that sends only standard SQL. */
    SqlRunner withoutDialect() {
        return new SqlRunner(connection, SqlDialect.STANDARD, timeout, galera);
    }

    /** Runs an INSERT or UPDATE, durably if the session can ask for that. Returns whether it found a row. */
    boolean write(String sql, Object... parameters) throws SQLException {
        if (dialect == SqlDialect.POSTGRESQL) {
            return query(sql + " returning " + POSTGRESQL_DURABLY, ResultSet::next, parameters);
        }
        int count = update(sql, parameters);
        // In a transaction, the caller has locked the row and knows that it is there.
        if (count < 0 && connection.getAutoCommit()) {
            throw new SQLTransientException("The server did not say whether it has changed the row", "08007");
        }
        return count != 0;
    }

    /** {@link #write} for a DELETE, after which Druid's parser accepts no RETURNING with an expression. */
    boolean delete(String sql, Object... parameters) throws SQLException {
        if (dialect != SqlDialect.POSTGRESQL) {
            return write(sql, parameters);
        }
        return inTransaction(
                unused -> update(sql, parameters) > 0 && query("select " + POSTGRESQL_DURABLY, ResultSet::next));
    }

    public int update(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, parameters).executeUpdate();
        }
    }

    /** Runs statements of any kind as they are, also those that a server cannot prepare, and drops their results. */
    public void execute(List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            limitTime(statement);
            for (String each : statements) {
                statement.execute(each);
            }
        }
    }

    /** What {@code reader} makes of the whole result. */
    public <T> T query(String sql, SqlFunction<ResultSet, T> reader, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet result = bind(statement, parameters).executeQuery()) {
            return reader.apply(result);
        }
    }

    /** What {@code mapper} makes of each row. */
    public <T> List<T> rows(String sql, SqlFunction<ResultSet, T> mapper, @Nullable Object... parameters)
            throws SQLException {
        return query(sql, result -> mapAll(result, mapper), parameters);
    }

    /** As {@link #rows}, for the first {@code limit} rows of a query that ends with its ORDER BY. */
    public <T> List<T> firstRows(int limit, String sql, SqlFunction<ResultSet, T> mapper, Object... parameters)
            throws SQLException {
        if (dialect.prefersLimitClause()) {
            return rows(sql + " limit " + limit, mapper, parameters);
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setMaxRows(limit);
            try (ResultSet result = bind(statement, parameters).executeQuery()) {
                return mapAll(result, mapper);
            }
        }
    }

    private static <T> List<T> mapAll(ResultSet result, SqlFunction<ResultSet, T> mapper) throws SQLException {
        List<T> rows = new ArrayList<>();
        while (result.next()) {
            rows.add(mapper.apply(result));
        }
        return rows;
    }

    private void limitTime(Statement statement) throws SQLException {
        // H2 would keep it for the whole session, which may be the application's. Its lock timeout does the same job.
        if (!timeout.isZero() && dialect != SqlDialect.H2) {
            statement.setQueryTimeout((int) timeout.plusMillis(999).toSeconds());
        }
    }

    private PreparedStatement bind(PreparedStatement statement, @Nullable Object... parameters) throws SQLException {
        limitTime(statement);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    <T> T inTransaction(SqlFunction<SqlRunner, T> work) throws SQLException {
        connection.setAutoCommit(false);
        try (Cleanup unused = () -> connection.setAutoCommit(true)) {
            try {
                T result = work.apply(this);
                connection.commit();
                return result;
            } catch (SQLException | RuntimeException e) {
                try (Cleanup unusedRollback = connection::rollback) {
                    throw e;
                }
            }
        }
    }
}
