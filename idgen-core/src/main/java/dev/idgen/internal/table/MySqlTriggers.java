package dev.idgen.internal.table;

import dev.idgen.internal.jdbc.sql.MySqlRights;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** MySQL shows a table's triggers only to users who have the TRIGGER right on it. */
public final class MySqlTriggers {
    private MySqlTriggers() {}

    public static boolean areVisible(Connection connection, String database, String table) throws SQLException {
        return MySqlRights.has(SqlRunner.on(connection, Duration.ZERO), "TRIGGER", database, table);
    }
}
