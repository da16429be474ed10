package dev.idgen.internal.table;

import dev.idgen.internal.jdbc.sql.SqlErrors;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a failed insert's error says for certain. Where that is nothing, {@link ForeignRows} asks the table. */
final class DuplicateKeys {
    /** Causes can form a loop. */
    private static final int MOST_CAUSES = 20;

    /** Each is anchored, because the message also holds the duplicate value, which is the user's text. */
    private static final Pattern PRIMARY_KEY = Pattern.compile(String.join(
            "|",
            "for key '([^']*\\.)?PRIMARY'$", // MySQL, MariaDB
            "^[^'\"]*\"[^\"]*_pkey\"", // PostgreSQL, unless the constraint was given another name
            "^[^'\"]*\"[^(\"]*PRIMARY[ _]KEY", // H2
            "^\\[SQLITE_CONSTRAINT_PRIMARYKEY]",
            "^Violation of PRIMARY KEY", // SQL Server
            "^integrity constraint violation: [^;]*; SYS_PK_")); // HSQLDB

    private DuplicateKeys() {}

    /** The driver's own error, under any wrappers of frameworks and batches. Null if it is clearly no duplicate key. */
    static @Nullable SQLException suspectIn(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, DuplicateKeys::causeOf)
                .limit(MOST_CAUSES)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .reduce((wrapper, cause) -> cause)
                .filter(error -> !SqlErrors.isPassing(error) && !SqlErrors.isRefusedStatement(error))
                .orElse(null);
    }

    private static @Nullable Throwable causeOf(Throwable failure) {
        return failure.getCause() == null && failure instanceof SQLException batch
                ? batch.getNextException()
                : failure.getCause();
    }

    /**
     * Whether the error itself shows a duplicate primary key. That helps where the row cannot be seen, as under row-level
     * security or in an old snapshot.
     */
    static boolean namesPrimaryKey(SQLException error) {
        // SQLite has no states. Class 23 is the standard's for a violated constraint.
        return Objects.requireNonNullElse(error.getSQLState(), "23").startsWith("23")
                && PRIMARY_KEY.matcher(String.valueOf(error.getMessage())).find();
    }
}
