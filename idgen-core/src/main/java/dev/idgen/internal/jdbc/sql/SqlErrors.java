package dev.idgen.internal.jdbc.sql;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Sorts the drivers' exceptions by what can be done about them. */
public final class SqlErrors {
    private static final Set<String> NO_SUCH_TABLE = Set.of("42S02", "42S03", "42S04", "42P01", "42X05", "42704");
    private static final Set<String> TABLE_EXISTS = Set.of("42S01", "42P07", "42710", "42504");
    private static final Set<String> SERIALIZATION_FAILURE = Set.of("40001", "40P01");
    private static final Set<String> NO_SCHEMA_OR_RIGHT = Set.of("3F000", "90079", "90096");
    private static final Set<String> NULL_OR_CHECK_VIOLATION = Set.of("23502", "23503", "23513", "23514");
    private static final String POSTGRESQL_PREPARED_TWICE = "42P05";
    private static final int SQLITE_ERROR = 1;
    private static final int SQLITE_CONSTRAINT = 19;
    private static final int HSQLDB_NO_SUCH_OBJECT = -5501;
    private static final int ORACLE_NO_SUCH_TABLE = 942;
    private static final int ORACLE_NAME_IN_USE = 955;
    private static final int ORACLE_CANNOT_SERIALIZE = 8177;
    private static final Set<Integer> ORACLE_NULL_OR_CHECK = Set.of(1400, 1407, 2290, 2291);
    private static final int MYSQL_UNKNOWN_VARIABLE = 1193;
    private static final int MYSQL_GROUP_CONFLICT = 3101;
    private static final Set<Integer> MYSQL_NULL_OR_CHECK = Set.of(1048, 1364, 1452, 3819, 4025);
    private static final int SQL_SERVER_NO_SUCH_TABLE = 208;
    private static final int SQL_SERVER_NAME_IN_USE = 2714;
    private static final int SQL_SERVER_SNAPSHOT_CONFLICT = 3960;
    private static final Set<Integer> SQL_SERVER_NO_COLUMN_OR_RIGHT = Set.of(207, 229, 230, 262, 2760);
    private static final Set<Integer> SQL_SERVER_NULL_OR_CHECK = Set.of(515, 547);

    private SqlErrors() {}

    public static boolean isMissingTable(SQLException e) {
        return NO_SUCH_TABLE.contains(state(e))
                || e.getErrorCode() == HSQLDB_NO_SUCH_OBJECT
                || oracleCode(e) == ORACLE_NO_SUCH_TABLE
                || sqlServerCode(e) == SQL_SERVER_NO_SUCH_TABLE
                || (isSqlite(e, SQLITE_ERROR) && message(e).contains("no such table"));
    }

    public static boolean isExistingTable(SQLException e) {
        return TABLE_EXISTS.contains(state(e))
                || oracleCode(e) == ORACLE_NAME_IN_USE
                || sqlServerCode(e) == SQL_SERVER_NAME_IN_USE;
    }

    /** Another node got there first, and nothing was changed. */
    static boolean isLostRace(SQLException e) {
        return ((state(e).startsWith("23") || isSqlite(e, SQLITE_CONSTRAINT)) && !isRefusedRow(e))
                || SERIALIZATION_FAILURE.contains(state(e))
                || mySqlCode(e) == MYSQL_GROUP_CONFLICT
                || oracleCode(e) == ORACLE_CANNOT_SERIALIZE
                || sqlServerCode(e) == SQL_SERVER_SNAPSHOT_CONFLICT;
    }

    /** A missing right, schema or column. A read-only server is not among them, since a failover cures that. */
    public static boolean isRefusedStatement(SQLException e) {
        return (state(e).startsWith("42") && !state(e).equals(POSTGRESQL_PREPARED_TWICE))
                || NO_SCHEMA_OR_RIGHT.contains(state(e))
                || SQL_SERVER_NO_COLUMN_OR_RIGHT.contains(sqlServerCode(e))
                || isSqlite(e, SQLITE_ERROR)
                || isRefusedRow(e);
    }

    /** The server lacks a function or variable, or withholds it. */
    public static boolean isUnsupported(SQLException e) {
        return isRefusedStatement(e)
                || Set.of("0A000", "55000").contains(state(e))
                || mySqlCode(e) == MYSQL_UNKNOWN_VARIABLE;
    }

    /** Atomikos sets no SQLState. */
    public static boolean needsJtaTransaction(SQLException e) {
        return message(e).contains("localTransactionMode");
    }

    /** The table has a mandatory column or a check that idgen's rows cannot satisfy. */
    private static boolean isRefusedRow(SQLException e) {
        return NULL_OR_CHECK_VIOLATION.contains(state(e))
                || MYSQL_NULL_OR_CHECK.contains(mySqlCode(e))
                || ORACLE_NULL_OR_CHECK.contains(oracleCode(e))
                || SQL_SERVER_NULL_OR_CHECK.contains(sqlServerCode(e))
                || (isSqlite(e, SQLITE_CONSTRAINT) && message(e).matches("(?s).*(NOTNULL|_CHECK).*"));
    }

    // The vendors' numbers overlap. Each of these three gives 0 for an error that cannot be that vendor's.

    private static int oracleCode(SQLException e) {
        return message(e).startsWith("ORA-") ? e.getErrorCode() : 0;
    }

    private static int mySqlCode(SQLException e) {
        return oracleCode(e) == 0 && state(e).matches("HY000|23000|40000") ? e.getErrorCode() : 0;
    }

    /** SQL Server's driver makes up most states from a number that says nothing about the kind of error. */
    private static int sqlServerCode(SQLException e) {
        return oracleCode(e) == 0 && state(e).matches("S0+\\d+|23000") ? e.getErrorCode() : 0;
    }

    /** SQLite's driver sets no SQLState. */
    private static boolean isSqlite(SQLException e, int code) {
        return state(e).isEmpty() && e.getErrorCode() == code && message(e).contains("SQLITE_");
    }

    private static String state(SQLException e) {
        return Objects.requireNonNullElse(e.getSQLState(), "");
    }

    private static String message(SQLException e) {
        return Objects.requireNonNullElse(e.getMessage(), "");
    }
}
