package dev.idgen.internal.jdbc.sql;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Sorts the drivers' exceptions by what can be done about them. */
public final class SqlErrors {
    private static final Set<String> NO_SUCH_TABLE =
            Set.of("42S02", "42S03", "42S04", "42P01", "42X05", "42704", "S0002");
    private static final Set<String> SERIALIZATION_FAILURE = Set.of("40001", "40P01");
    private static final int SQLITE_ERROR = 1;
    private static final int SQLITE_CONSTRAINT = 19;
    private static final int HSQLDB_NO_SUCH_OBJECT = -5501;
    private static final int ORACLE_NO_SUCH_TABLE = 942;
    private static final int ORACLE_CANNOT_SERIALIZE = 8177;
    private static final int MYSQL_NO_DEFAULT = 1364;
    private static final Set<Integer> MYSQL_TOO_MANY_CONNECTIONS = Set.of(1203, 1226);
    private static final Set<Integer> SQL_SERVER_DENIED = Set.of(229, 262, 18456);

    private SqlErrors() {}

    public static boolean isMissingTable(SQLException e) {
        return NO_SUCH_TABLE.contains(state(e))
                || e.getErrorCode() == HSQLDB_NO_SUCH_OBJECT
                || (state(e).equals("42000") && e.getErrorCode() == ORACLE_NO_SUCH_TABLE)
                || (isSqlite(e, SQLITE_ERROR) && String.valueOf(e.getMessage()).contains("no such table"));
    }

    public static boolean isExistingTable(SQLException e) {
        return Set.of("42S01", "42P07", "42710", "42504").contains(state(e));
    }

    /** Another node got there first, and nothing was changed. */
    static boolean isLostRace(SQLException e) {
        return (state(e).startsWith("23") && !isRefusedRow(e))
                || SERIALIZATION_FAILURE.contains(state(e))
                || (state(e).equals("72000") && e.getErrorCode() == ORACLE_CANNOT_SERIALIZE)
                || (isSqlite(e, SQLITE_CONSTRAINT) && !isRefusedRow(e));
    }

    public static boolean isRefusedLogin(SQLException e) {
        return state(e).startsWith("28") || state(e).equals("3D000");
    }

    /** A missing right, schema or column. A read-only server is not among them, since a failover cures that. */
    public static boolean isRefusedStatement(SQLException e) {
        return (state(e).startsWith("42") && !MYSQL_TOO_MANY_CONNECTIONS.contains(e.getErrorCode()))
                || Set.of("3F000", "90079", "90096").contains(state(e))
                || (state(e).startsWith("S0") && SQL_SERVER_DENIED.contains(e.getErrorCode()))
                || isSqlite(e, SQLITE_ERROR)
                || isRefusedRow(e);
    }

    /** The table has a mandatory column or a check that idgen's rows cannot satisfy. */
    private static boolean isRefusedRow(SQLException e) {
        return Set.of("23502", "23513", "23514").contains(state(e))
                || (state(e).equals("HY000") && e.getErrorCode() == MYSQL_NO_DEFAULT)
                || (isSqlite(e, SQLITE_CONSTRAINT)
                        && String.valueOf(e.getMessage()).matches("(?s).*(NOTNULL|_CHECK).*"));
    }

    /** SQLite's driver sets no SQLState. */
    private static boolean isSqlite(SQLException e, int code) {
        return state(e).isEmpty()
                && e.getErrorCode() == code
                && String.valueOf(e.getMessage()).contains("SQLITE_");
    }

    private static String state(SQLException e) {
        return Objects.requireNonNullElse(e.getSQLState(), "");
    }
}
