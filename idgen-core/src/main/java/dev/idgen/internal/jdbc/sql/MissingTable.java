package dev.idgen.internal.jdbc.sql;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out whether a table is missing. Many drivers have no SQLState of its own for that, so the database is asked.
 *
 * <p>A wrong "yes" could start a second counter table beside the real one. So any doubt gives "no", and the caller
 * reports the driver's own error.
 */
public final class MissingTable {
    /** FOR UPDATE locks nothing here, and leads most read/write splitters to the primary. */
    private static final String MARIADB_COUNT = "select @@read_only, database(), (select count(*)"
            + " from information_schema.tables where table_schema = ? and table_name = ?) for update";

    private final SqlRunner sql;
    private final String table;
    private final UnquotedName unquoted;

    /** @param table as it stands in SQL */
    public MissingTable(SqlRunner sql, String table) {
        this.sql = sql;
        this.table = table;
        this.unquoted = UnquotedName.of(table);
    }

    /** Whether this is why a statement on the table has failed. The connection must be able to run others. */
    public boolean explains(SQLException failure) {
        if (SqlErrors.isMissingTable(failure)) {
            return true;
        } else if (SqlErrors.isPassing(failure) || SqlErrors.isHiddenTable(failure) || table.startsWith("(")) {
            return false;
        }
        try {
            Set<String> schemas = schemasWithIt();
            // A search path may lead the name to another schema's table. It does not if that one can be read.
            return !isIn(schemas)
                    && !isReadable(table)
                    && (unquoted.qualifier() != null
                            || schemas.stream().allMatch(schema -> isReadable(schema + "." + unquoted.name())));
        } catch (SQLException unanswered) {
            failure.addSuppressed(unanswered);
            return false;
        }
    }

    /**
     * Whether the table is known to be missing before any statement has failed. Only MariaDB is asked, since its driver
     * logs a warning for each error.
     */
    boolean isForeseen() throws SQLException {
        if (sql.dialect() != SqlDialect.MARIADB) {
            return false;
        }
        String current = sql.connection().getCatalog();
        String database = unquoted.qualifier() == null ? current : unquoted.qualifier();
        // A replica may be behind, so the answer must come from a writable server, and from this session's database.
        SqlFunction<ResultSet, Boolean> lacksIt = row ->
                row.getString(1).matches("0|OFF") && Objects.equals(row.getString(2), current) && row.getInt(3) == 0;
        try {
            return database != null
                    && sql.rows(MARIADB_COUNT, lacksIt, database, unquoted.name())
                            .contains(true)
                    && MySqlRights.has(sql, "SELECT", database, unquoted.name());
        } catch (SQLException e) {
            if (SqlErrors.isPassing(e)) {
                throw e;
            }
            return false;
        }
    }

    /** The schemas in which the catalog shows anything of that name. The empty one is for a database without any. */
    private Set<String> schemasWithIt() throws SQLException {
        Connection connection = sql.connection();
        DatabaseMetaData metadata = connection.getMetaData();
        String qualifier = unquoted.qualifier();
        boolean inOtherCatalog = qualifier != null && !metadata.supportsSchemasInDataManipulation();
        String catalog = inOtherCatalog ? qualifier : connection.getCatalog();
        return new HashSet<>(unquoted.lookUp(
                spelling -> metadata.getTables(catalog, null, spelling, null),
                row -> Optional.of(Objects.requireNonNullElse(row.getString("TABLE_SCHEM"), ""))));
    }

    private boolean isIn(Set<String> schemas) throws SQLException {
        String home = unquoted.qualifier() == null ? sql.connection().getSchema() : unquoted.qualifier();
        return schemas.stream().anyMatch(schema -> schema.isEmpty() || schema.equalsIgnoreCase(home));
    }

    private boolean isReadable(String written) {
        try {
            return sql.query("select 1 from " + written + " where 1 = 0", none -> true);
        } catch (SQLException e) {
            return false;
        }
    }
}
