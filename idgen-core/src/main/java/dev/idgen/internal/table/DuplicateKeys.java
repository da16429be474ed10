package dev.idgen.internal.table;

import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.UnquotedName;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a failed insert's error. Where that leaves the cause open, {@link PrimaryKeyNames} asks the catalog, and
 * {@link ForeignRows} the table.
 */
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

    /** The first text in quotes or parentheses. Most databases name the constraint there, before the user's value. */
    private static final Pattern CONSTRAINT = Pattern.compile("[^'\"(\\n]*['\"(]([^'\"()]+)['\")]");

    private DuplicateKeys() {}

    /** The driver's own error, under any wrappers of frameworks and batches. Null if it is clearly no duplicate key. */
    static @Nullable SQLException suspectIn(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, DuplicateKeys::causeOf)
                .limit(MOST_CAUSES)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                // A batch may have a cause that is no SQLException, and give the real error as its next.
                .flatMap(error -> Stream.concat(Stream.of(error), Stream.ofNullable(error.getNextException())))
                // Some drivers follow the violation with details, which have other states.
                .reduce((earlier, later) -> violatesConstraint(earlier) && !violatesConstraint(later) ? earlier : later)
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
        return mayViolateConstraint(error)
                && PRIMARY_KEY.matcher(String.valueOf(error.getMessage())).find();
    }

    /** What may be the name of the violated constraint, without its schema. */
    static @Nullable String constraintIn(SQLException error) {
        Matcher name = CONSTRAINT.matcher(String.valueOf(error.getMessage()));
        return violatesConstraint(error) && name.lookingAt()
                ? UnquotedName.of(name.group(1)).name()
                : null;
    }

    /** SQLite has no states. */
    private static boolean mayViolateConstraint(SQLException error) {
        return error.getSQLState() == null || violatesConstraint(error);
    }

    private static boolean violatesConstraint(SQLException error) {
        return String.valueOf(error.getSQLState()).startsWith("23");
    }
}
