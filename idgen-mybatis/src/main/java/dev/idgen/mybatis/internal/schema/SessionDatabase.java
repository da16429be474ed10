package dev.idgen.mybatis.internal.schema;

import dev.idgen.IdGenException;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.Tables.Reference;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** One session's connection, and the tables that it reaches. Like the session, it serves one thread at a time. */
public final class SessionDatabase implements Supplier<Connection> {
    private final Connection connection;
    private final Dialect dialect;
    private final @Nullable String url;
    private final Map<Reference, Table> missing = new HashMap<>();

    /** Where the connection points, as far as its driver knows. Null once that may have changed. */
    private @Nullable Tenant tenant;
    /** The same, with the schema that the server has named. */
    private @Nullable Tenant tenantWithSchema;

    public SessionDatabase(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        this.connection = connection;
        this.dialect = Dialect.of(metadata.getDatabaseProductName());
        this.url = metadata.getURL();
    }

    @Override
    public Connection get() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** The table that a name reaches now. */
    public Table table(Tables tables, Configuration configuration, SqlName name) {
        try {
            Reference reference = new Reference(configuration, tenant(), name);
            if (!dialect.knowsItsSchema() && tables.dependsOnSchema(reference, this)) {
                reference = new Reference(configuration, tenantWithSchema(), name);
            }
            Table table = tables.known(reference);
            if (table == null) {
                table = missing.get(reference);
            }
            if (table == null) {
                table = tables.read(reference, this);
                if (table.isMissing()) {
                    missing.put(reference, table);
                }
            }
            return table;
        } catch (SQLException e) {
            throw new IdGenException(
                    "Cannot find out how the database generates the keys of " + name + ": " + e.getMessage()
                            + ". To leave the table alone, list it in " + MyBatisSettings.EXCLUDE_TABLES.name() + ".",
                    e);
        }
    }

    /** Rows were written into a table that the catalogue does not show. */
    public void confirm(Tables tables, Table written) {
        missing.forEach((reference, table) -> {
            if (table == written) {
                tables.confirm(reference);
            }
        });
    }

    /** A statement has run that may have created a table. */
    public void forgetMissingTables() {
        missing.clear();
    }

    /**
     * A call is over, so the application may point the connection elsewhere.
     *
     * @param queued whether the call waits in a batch. Its inserts run wherever the connection points at the flush, so
     *     one answer from the server serves them all.
     */
    public void endCall(boolean queued) {
        if (!queued || dialect.knowsItsSchema()) {
            tenant = null;
            tenantWithSchema = null;
        }
    }

    private Tenant tenant() throws SQLException {
        if (tenant == null) {
            tenant = new Tenant(url, connection.getCatalog(), dialect.knowsItsSchema() ? connection.getSchema() : null);
        }
        return tenant;
    }

    private Tenant tenantWithSchema() throws SQLException {
        if (tenantWithSchema == null) {
            tenantWithSchema = new Tenant(url, tenant().catalog(), connection.getSchema());
        }
        return tenantWithSchema;
    }
}
