package dev.idgen.internal.jdbc.sql;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Sorts the drivers' exceptions by what can be done about them. No result depends on these lists being complete: an
 * error that they lack gets a less helpful message, or makes idgen ask the database what has happened.
 *
 * <p>Each kind is a list of labels. A label is an SQLState, a class of them such as {@code 23xxx}, or a vendor's own
 * code. MariaDB shares MySQL's codes, and states that start with 90 are H2's.
 */
public final class SqlErrors {
    /** Oracle and SQLite start the message with the error's name. */
    private static final Pattern NAME = Pattern.compile("\\[?(ORA-\\d+|SQLITE_\\w+)");

    private SqlErrors() {}

    /** Whether the error itself says so. {@link MissingTable} finds out about any other. */
    public static boolean isMissingTable(SQLException e) {
        return is(e, "42S02 42S03 42S04 42P01");
    }

    /** JDBC's metadata has no list of sequences, so there is nothing to ask. */
    public static boolean isMissingSequence(SQLException e) {
        return isMissingTable(e) || is(e, "42704 42X94 90036 MSSQL-208 ORA-02289");
    }

    public static boolean isExistingTable(SQLException e) {
        return is(e, "42S01 42P07");
    }

    /** The user has no right on the table, for which these databases also leave it out of their catalog. */
    static boolean isHiddenTable(SQLException e) {
        return is(e, "MySQL-1142 MySQL-1143 MSSQL-229");
    }

    /** The error says nothing about the statement: a lost connection, a rollback, a lack of resources or a timeout. */
    public static boolean isPassing(SQLException e) {
        return e instanceof SQLTimeoutException || is(e, "08xxx 25P02 40xxx 53xxx 55P03 57xxx 70xxx");
    }

    /** The database has undone the statement in favour of another transaction. */
    static boolean isRolledBack(SQLException e) {
        return is(e, "40xxx");
    }

    /** The table has a mandatory column, a check or a foreign key that the row does not satisfy. */
    private static boolean isRefusedRow(SQLException e) {
        return is(e, "23502 23503 23513 23514 MySQL-1048 MySQL-1364 MySQL-1452 MySQL-3819 MySQL-4025")
                || is(e, "ORA-01400 ORA-01407 ORA-02290 ORA-02291 MSSQL-515 MSSQL-547")
                || is(e, "SQLITE_CONSTRAINT_NOTNULL SQLITE_CONSTRAINT_CHECK");
    }

    /**
     * A missing right, schema or column. A read-only server is not among them, since a failover cures that. Nor is
     * 42P05, a statement that another client of a pooler has prepared on the same session.
     */
    public static boolean isRefusedStatement(SQLException e) {
        return (is(e, "42xxx") && !is(e, "42P05"))
                || is(e, "3F000 90079 90096 MSSQL-207 MSSQL-229 MSSQL-230 MSSQL-262 MSSQL-2760 SQLITE_ERROR")
                || isRefusedRow(e);
    }

    /** Atomikos sets no SQLState. */
    public static boolean needsJtaTransaction(SQLException e) {
        return message(e).contains("localTransactionMode");
    }

    /** A wrong or expired password, or a locked account. Servers count these, and lock the account after a few. */
    public static boolean isBadLogin(SQLException e) {
        return wraps(e, "28xxx MySQL-1129 MySQL-1130 MySQL-1820 MySQL-1862 MySQL-3118 MySQL-3955 MySQL-4151")
                || wraps(e, "MSSQL-18452 MSSQL-18456 MSSQL-18470 MSSQL-18486 MSSQL-18487 MSSQL-18488")
                || wraps(e, "ORA-01005 ORA-01017 ORA-01045 ORA-28000 ORA-28001");
    }

    /** The database is missing or closed to this user, perhaps only while it is being restored. */
    public static boolean isMissingDatabase(SQLException e) {
        return wraps(e, "3D000 MySQL-1044 MySQL-1049 MSSQL-4060");
    }

    public static boolean isTooManyConnections(SQLException e) {
        return wraps(e, "53300 MySQL-1040 MySQL-1203 MySQL-1226 ORA-00018 ORA-00020 ORA-02391");
    }

    /** For the drivers that parse a URL only when they connect. */
    public static boolean isBadUrl(SQLException e) {
        return wraps(e, "90011 90046 90113");
    }

    /** Looks at the causes too, since pools wrap the error of a login. */
    private static boolean wraps(SQLException failure, String labels) {
        return StreamSupport.stream(failure.spliterator(), false)
                .anyMatch(link -> link instanceof SQLException e && is(e, labels));
    }

    private static boolean is(SQLException e, String labels) {
        String state = String.valueOf(e.getSQLState());
        return Stream.concat(Stream.of(state, state.replaceFirst("...$", "xxx")), vendorLabels(e, state))
                .anyMatch(List.of(labels.split(" "))::contains);
    }

    /**
     * An exception does not say which database threw it, so its number gets the label of each vendor that it may be
     * from. The state rules some out: HY000 is MySQL's usual one, and only SQL Server's driver makes up those with S0.
     */
    private static Stream<String> vendorLabels(SQLException e, String state) {
        Matcher name = NAME.matcher(message(e));
        int code = e.getErrorCode();
        return name.lookingAt()
                ? Stream.of(name.group(1))
                : Stream.of(
                        state.startsWith("S0") ? "" : "MySQL-" + code, state.equals("HY000") ? "" : "MSSQL-" + code);
    }

    private static String message(SQLException e) {
        return String.valueOf(e.getMessage());
    }
}
