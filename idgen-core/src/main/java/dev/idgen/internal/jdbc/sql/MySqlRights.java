package dev.idgen.internal.jdbc.sql;

import java.sql.SQLException;

/** The catalog of MySQL and MariaDB leaves out what the user has no right on, so an absence there may mean nothing. */
public final class MySqlRights {
    // The user is compared in Java: with NO_BACKSLASH_ESCAPES, MySQL fails on a quote in a condition that it pushes
    // down.
    private static final String GRANTEES = """
            select grantee, current_user() from (
              select grantee, privilege_type from information_schema.user_privileges
              union all select grantee, privilege_type from information_schema.schema_privileges
                where ? like table_schema
              union all select grantee, privilege_type from information_schema.table_privileges
                where table_schema = ? and table_name = ?) granted
            where privilege_type = ?""";

    private MySqlRights() {}

    /** A right that comes through a role is not seen, which errs on the safe side. */
    public static boolean has(SqlRunner sql, String right, String database, String table) throws SQLException {
        return sql.rows(
                        GRANTEES,
                        row -> row.getString(1).replace("'", "").equals(row.getString(2)),
                        database,
                        database,
                        table,
                        right)
                .contains(true);
    }
}
