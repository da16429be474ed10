package dev.idgen.internal.table;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases whose tables are read in a way of their own. */
enum Product {
    MYSQL,
    POSTGRESQL,
    H2,
    SQLITE,
    OTHER;

    static Product of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "MySQL", "MariaDB" -> MYSQL;
            case "PostgreSQL" -> POSTGRESQL;
            case "H2" -> H2;
            case "SQLite" -> SQLITE;
            default -> OTHER;
        };
    }

    /**
     * A query for one value, in a form that a read/write splitter sends to the primary, since a replica may lack the
     * newest rows. FOR UPDATE does that. It locks nothing here, because it does not reach into the subquery.
     */
    String onPrimary(String query) {
        return this == MYSQL || this == POSTGRESQL ? "select (" + query + ") for update" : query;
    }
}
