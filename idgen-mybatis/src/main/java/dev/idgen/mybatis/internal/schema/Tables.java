package dev.idgen.mybatis.internal.schema;

import dev.idgen.mybatis.internal.config.Allocators;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.schema.Table.Unknown;
import dev.idgen.mybatis.internal.sql.Dialect;
import dev.idgen.mybatis.internal.sql.SqlName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** The tables that all sessions have met under one state of the settings. Each is read from the catalogue once. */
public final class Tables {
    static final int GENERATION = 2048;
    /** Another process may give a table a namesake in a new schema, so "there is none" is not believed for ever. */
    private static final long NAMESAKES_LIFETIME = TimeUnit.MINUTES.toNanos(1);

    private final MyBatisSettings settings;
    private final Allocators allocators;
    private final DecisionLog log = new DecisionLog();
    private final BoundedCache<Reference, Table> tables = new BoundedCache<>(GENERATION, table -> 1);
    private final BoundedCache<Reference, Table> missing = new BoundedCache<>(GENERATION, table -> 1);
    private final BoundedCache<Reference, Namesakes> namesakes = new BoundedCache<>(GENERATION, answer -> 1);

    /** By the driver's own connection. MariaDB's driver takes longer to spell its URL than to insert a row. */
    private final Map<Connection, String> urls = Collections.synchronizedMap(new WeakHashMap<>());

    record Reference(Configuration configuration, Tenant tenant, SqlName name) {}

    private record Namesakes(boolean exist, long askedAt) {}

    public Tables(MyBatisSettings settings, Allocators allocators) {
        this.settings = settings;
        this.allocators = allocators;
    }

    public MyBatisSettings settings() {
        return settings;
    }

    public SessionDatabase databaseOf(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        Connection physical =
                connection.isWrapperFor(Connection.class) ? connection.unwrap(Connection.class) : connection;
        String url = urls.get(physical);
        if (url == null) {
            url = String.valueOf(metadata.getURL());
            urls.put(physical, url);
        }
        return new SessionDatabase(connection, Dialect.of(metadata.getDatabaseProductName()), url);
    }

    /** A statement may have created a table, or has failed, perhaps for want of one that is about to be created. */
    public void forgetWhatIsMissing() {
        missing.clear();
        namesakes.clear();
    }

    /** Whether it is worth a round trip to ask the connection for its schema. */
    boolean dependsOnSchema(Reference table, Connection connection, Dialect dialect) throws SQLException {
        Namesakes known = namesakes.get(table);
        long now = System.nanoTime();
        if (known == null || (!known.exist && now - known.askedAt > NAMESAKES_LIFETIME)) {
            boolean matters = table.name.qualifier() == null && reasonToSkip(table, dialect) == null;
            known = new Namesakes(matters && new Catalogue(connection).dependsOnSchema(table.name), now);
            namesakes.put(table, known);
        }
        return known.exist;
    }

    Table find(Reference reference, Connection connection, Dialect dialect) throws SQLException {
        Table table = tables.get(reference);
        table = table == null ? missing.get(reference) : table;
        if (table == null) {
            table = read(reference, connection, dialect);
            return (table.isMissing() ? missing : tables).add(reference, table);
        }
        if (table.wasTakenByMistake()) {
            table = leave(
                    reference,
                    Unknown.NOT_ASKED,
                    "something that the catalogue does not show, such as a trigger, sets its keys");
            tables.put(reference, table);
        }
        return table;
    }

    private @Nullable String reasonToSkip(Reference table, Dialect dialect) {
        String name = table.name.folded();
        if (settings.excludes(name)) {
            return "it is in " + MyBatisSettings.EXCLUDE_TABLES.name();
        }
        return dialect.showsKeyGeneration() || settings.lists(name)
                ? null
                : "it cannot tell whether this kind of database generates the keys" + Table.TAKE_OVER;
    }

    private Table read(Reference table, Connection connection, Dialect dialect) throws SQLException {
        String reason = reasonToSkip(table, dialect);
        if (reason != null) {
            return leave(table, Unknown.NOT_ASKED, reason);
        }
        Catalogue catalogue = new Catalogue(connection);
        boolean listed = settings.lists(table.name.folded());
        if (!listed && !catalogue.showsKeyGeneration()) {
            return new Table(table, null, Unknown.SHARDED, settings, allocators, log);
        }
        TableShape shape = catalogue.read(table.name);
        if (shape == null && !listed) {
            return leave(table, Unknown.MISSING, "the database's catalogue does not show it");
        }
        return new Table(table, shape == null ? catalogue.query(table.name) : shape, null, settings, allocators, log);
    }

    private Table leave(Reference table, Unknown unknown, String reason) {
        log.leaves(table, reason);
        return new Table(table, null, unknown, settings, allocators, log);
    }
}
