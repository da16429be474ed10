package dev.idgen.mybatis;

import dev.idgen.IdGenException;
import dev.idgen.mybatis.Tables.Reference;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** The tables as one call sees them, through its session's connection. */
final class SessionTables {
    private final Tables tables;
    private final SessionDatabase database;
    private final Configuration configuration;
    private @Nullable Tenant tenant;
    private @Nullable Reference missing;

    SessionTables(Tables tables, SessionDatabase database, Configuration configuration) {
        this.tables = tables;
        this.database = database;
        this.configuration = configuration;
    }

    Tables shared() {
        return tables;
    }

    Rules rules() {
        return tables.rules();
    }

    SessionDatabase database() {
        return database;
    }

    Connection connection() {
        return database.connection();
    }

    Tenant tenant() throws SQLException {
        if (tenant == null) {
            tenant = database.tenant();
        }
        return tenant;
    }

    /** The table that a name in a statement will reach. */
    SqlName physical(SqlName written, String sql) {
        return MyBatisPlus.renamed(configuration, written, sql, database.dialect());
    }

    SqlName physical(SqlName written) {
        return MyBatisPlus.renamed(configuration, written, null, database.dialect());
    }

    SqlName physical(String written) {
        return physical(SqlName.parse(written, database.dialect()));
    }

    /** Null if the table is left alone. */
    @Nullable
    Table find(SqlName physical, @Nullable String property, @Nullable String column) {
        try {
            Reference reference = new Reference(configuration, tenant(), physical, property, column);
            Table table = tables.find(reference, database);
            missing = table == null && database.isMissing(reference) ? reference : null;
            return table;
        } catch (SQLException e) {
            throw new IdGenException(
                    "Cannot find out how the database generates the keys of " + physical + ": " + e.getMessage()
                            + ". To leave the table alone, list it in " + Rules.EXCLUDE_TABLES.name() + ".",
                    e);
        }
    }

    boolean lastWasMissing() {
        return missing != null;
    }

    /** Rows were written, so the table that was looked for last exists. */
    void written() {
        if (missing != null) {
            tables.confirmMissing(missing);
        }
    }
}
