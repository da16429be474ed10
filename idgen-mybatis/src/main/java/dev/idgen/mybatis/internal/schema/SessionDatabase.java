package dev.idgen.mybatis.internal.schema;

import dev.idgen.IdGenException;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.Tables.Reference;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** One session's connection, and the tables that it reaches. Like the session, it serves one thread at a time. */
public final class SessionDatabase implements Supplier<Connection> {
    private final Connection connection;
    private final Dialect dialect;
    private final String url;

    // These hold for the running call. Null once the connection may point elsewhere.
    private @Nullable String schema;
    private @Nullable LookUp last;

    private record LookUp(Tables tables, SqlName name, Table table) {}

    SessionDatabase(Connection connection, Dialect dialect, String url) {
        this.connection = connection;
        this.dialect = dialect;
        this.url = url;
    }

    @Override
    public Connection get() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** The table that a name reaches now. */
    @SuppressWarnings("ReferenceEquality") // The same object comes from the same SQL text, and so the same JDBC batch.
    public Table table(Tables tables, Configuration configuration, SqlName name) {
        if (last != null && last.name == name && last.tables == tables) {
            return last.table;
        }
        try {
            String catalog = connection.getCatalog();
            Tenant tenant = new Tenant(url, catalog, dialect.knowsItsSchema() ? connection.getSchema() : null);
            if (!dialect.knowsItsSchema()
                    && tables.dependsOnSchema(new Reference(configuration, tenant, name), connection, dialect)) {
                schema = schema == null ? connection.getSchema() : schema;
                tenant = new Tenant(url, catalog, schema);
            }
            last = new LookUp(
                    tables, name, tables.find(new Reference(configuration, tenant, name), connection, dialect));
            return last.table;
        } catch (SQLException e) {
            throw new IdGenException(
                    "Cannot find out how the database generates the keys of " + name + ": " + e.getMessage()
                            + ". To leave the table alone, list it in " + MyBatisSettings.EXCLUDE_TABLES.name() + ".",
                    e);
        }
    }

    /**
     * A call has run or a batch has ended, so the application may point the connection elsewhere. The inserts of one
     * batch run wherever it points at the flush, so one answer serves them all.
     */
    public void forgetLocation() {
        schema = null;
        last = null;
    }
}
