package dev.idgen.internal.table;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Finds every table that takes its ids from one key. It may list tables that do not exist. */
@FunctionalInterface
public interface KeyTables {
    /** For a table that has its key to itself. */
    KeyTables NONE = connection -> List.of();

    List<KeyColumn> find(Connection connection) throws SQLException;
}
