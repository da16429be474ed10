package dev.idgen.internal.table;

import dev.idgen.IdGenException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the errors that databases give for the application's tables. */
final class TableErrors {
    /** Causes can form a loop. */
    private static final int MOST_CAUSES = 20;

    /** These share SQLState 23000 with other violations: MySQL, SQL Server (two) and Oracle. */
    private static final Set<Integer> DUPLICATE_CODES = Set.of(1062, 2601, 2627, 1);

    /** Each is anchored, because the message also holds the duplicate value, which is the user's text. */
    private static final Pattern PRIMARY_KEY = Pattern.compile(String.join(
            "|",
            "for key '([^']*\\.)?PRIMARY'$", // MySQL, MariaDB
            "^[^'\"]*\"[^\"]*_pkey\"", // PostgreSQL, unless the constraint was given another name
            "^[^'\"]*\"[^(\"]*PRIMARY[ _]KEY", // H2
            "^\\[SQLITE_CONSTRAINT_PRIMARYKEY]",
            "^Violation of PRIMARY KEY", // SQL Server
            "^integrity constraint violation: [^;]*; SYS_PK_")); // HSQLDB

    private static final Set<String> MISSING_TABLE_STATES = Set.of("42P01", "42S02", "42S03", "42S04");

    /** SQL Server, Oracle and HSQLDB. */
    private static final Set<Integer> MISSING_TABLE_CODES = Set.of(208, 942, -5501);

    private TableErrors() {}

    /** The driver's own duplicate-key error, under any wrappers of frameworks and batches. */
    static @Nullable SQLException findDuplicateKey(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, TableErrors::causeOf)
                .limit(MOST_CAUSES)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .filter(TableErrors::isDuplicateKey)
                .reduce((wrapper, cause) -> cause)
                .orElse(null);
    }

    private static @Nullable Throwable causeOf(Throwable failure) {
        return failure.getCause() == null && failure instanceof SQLException batch
                ? batch.getNextException()
                : failure.getCause();
    }

    private static boolean isDuplicateKey(SQLException e) {
        return "23505".equals(e.getSQLState())
                || ("23000".equals(e.getSQLState()) && DUPLICATE_CODES.contains(e.getErrorCode()))
                || messageOf(e).startsWith("[SQLITE_CONSTRAINT_PRIMARYKEY]")
                || messageOf(e).startsWith("[SQLITE_CONSTRAINT_UNIQUE]");
    }

    /** False also where the message does not tell, as on Oracle. */
    static boolean namesPrimaryKey(SQLException duplicate) {
        return PRIMARY_KEY.matcher(messageOf(duplicate)).find();
    }

    static boolean isMissingTable(SQLException e) {
        return MISSING_TABLE_STATES.contains(String.valueOf(e.getSQLState()))
                || MISSING_TABLE_CODES.contains(e.getErrorCode())
                || messageOf(e).contains("(no such table: ");
    }

    /** ShardingSphere throws unchecked exceptions where a driver throws an SQLException. */
    static SQLException checked(RuntimeException e) {
        boolean missing = e.getClass().getSimpleName().equals("TableNotFoundException");
        return new SQLException(e.getMessage(), missing ? "42S02" : null, e);
    }

    static IdGenException unreadable(KeyColumn column, SQLException cause) {
        return new IdGenException(
                "Cannot read the highest " + column.column() + " of " + column.table()
                        + ", above which its ids must start: " + cause.getMessage(),
                cause);
    }

    private static String messageOf(SQLException e) {
        return String.valueOf(e.getMessage());
    }
}
