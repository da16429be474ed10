package dev.idgen.mybatis;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One session's connection, and which database it points at. */
final class SessionDatabase {
    private final Connection connection;
    private final Dialect dialect;
    private final @Nullable String url;
    private final Set<Tables.Reference> missing = new HashSet<>();
    private final Map<ReadBack, Integer> batched = new HashMap<>();
    private @Nullable Tenant tenant;
    private @Nullable Boolean severalSchemas;
    private boolean batching;

    SessionDatabase(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        this.connection = connection;
        this.dialect = Dialect.of(metadata.getDatabaseProductName());
        this.url = metadata.getURL();
    }

    Connection connection() {
        return connection;
    }

    Dialect dialect() {
        return dialect;
    }

    Catalogue catalogue() throws SQLException {
        return new Catalogue(connection, dialect);
    }

    /**
     * While a batch fills, its inserts run wherever the connection points at the flush, so one answer serves them all.
     */
    void batching(boolean queued) {
        batching = queued;
    }

    Tenant tenant() throws SQLException {
        if (tenant == null || dialect.knowsItsSchema() || (!batching && hasSeveralSchemas())) {
            String catalog = connection.getCatalog();
            String schema = connection.getSchema();
            if (tenant == null
                    || !Objects.equals(catalog, tenant.catalog())
                    || !Objects.equals(schema, tenant.schema())) {
                tenant = new Tenant(url, catalog, schema);
            }
        }
        return tenant;
    }

    /** Asked once, to spare a round trip for each insert where there is no other schema to switch to. */
    private boolean hasSeveralSchemas() throws SQLException {
        if (severalSchemas == null) {
            severalSchemas = catalogue().hasSeveralSchemas();
        }
        return severalSchemas;
    }

    /** Whether this transaction has put enough checked inserts into a batch. They run before the rest of it. */
    boolean awaits(ReadBack readBack) {
        return batched.getOrDefault(readBack, 0) >= ReadBack.INSERTS;
    }

    void markBatched(ReadBack readBack) {
        batched.merge(readBack, 1, Integer::sum);
    }

    boolean isMissing(Tables.Reference table) {
        return missing.contains(table);
    }

    void markMissing(Tables.Reference table) {
        missing.add(table);
    }
}
