package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Statements on the application's database, in auto-commit. */
record Sql(Connection connection) {
    private static final int MYSQL_LOCK_TIMEOUT = 1205;
    private static final String POSTGRESQL_LOCK_TIMEOUT = "55P03";
    private static final Set<String> CANCELLED = Set.of("57014", "70100");

    static boolean isLockTimeout(SQLException failure) {
        return failure.getErrorCode() == MYSQL_LOCK_TIMEOUT || POSTGRESQL_LOCK_TIMEOUT.equals(failure.getSQLState());
    }

    /** Whether {@code query} ends in time. A session's lock timeout would stay behind in a pooler's connection. */
    boolean answersWithin(int seconds, String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(seconds);
            statement.execute(query);
            return true;
        } catch (SQLException e) {
            if (isLockTimeout(e) || CANCELLED.contains(String.valueOf(e.getSQLState()))) {
                return false;
            }
            throw e;
        }
    }

    /** The values of the first row as text, with "" for null. */
    Optional<List<String>> row(String query, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                if (!rows.next()) {
                    return Optional.empty();
                }
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    values.add(Optional.ofNullable(rows.getString(i)).orElse(""));
                }
                return Optional.of(values);
            }
        }
    }

    /** The query's only value, with 0 for null. An unsigned value beyond a long reads as the largest long. */
    long number(String query, String... parameters) throws SQLException {
        String value = row(query, parameters)
                .orElseThrow(() -> new CommandException("The database has no answer to: " + query))
                .get(0);
        return value.isEmpty()
                ? 0
                : new BigDecimal(value).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    void execute(List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String each : statements) {
                statement.execute(each);
            }
        }
    }

    String quote(String identifier) throws SQLException {
        String quote = connection.getMetaData().getIdentifierQuoteString();
        return quote + identifier.replace(quote, quote + quote) + quote;
    }
}
