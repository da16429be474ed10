package dev.idgen.mybatis.internal.table;

import dev.idgen.internal.schema.Catalog;
import dev.idgen.internal.schema.SqlName;
import dev.idgen.internal.schema.TableRules;
import dev.idgen.internal.schema.TableShape;
import dev.idgen.internal.schema.UnnamedTable;
import dev.idgen.mybatis.internal.config.Allocators;
import dev.idgen.mybatis.internal.config.MyBatisSettings;
import dev.idgen.mybatis.internal.sql.Syntax;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** The tables that all sessions have met under one state of the settings. Each is read from the catalog once. */
public final class Tables {

    /** Another process may give a table a namesake in a new schema, so "there is none" is not believed for ever. */
    private static final long NAMESAKES_LIFETIME = TimeUnit.MINUTES.toNanos(1);

    public final MyBatisSettings settings;
    private final Logger log;
    final Allocators allocators;
    private final BoundedCache<Reference, PhysicalTable> tables = cache();
    private volatile BoundedCache<Reference, PhysicalTable> missing = cache();
    private volatile BoundedCache<Reference, Namesakes> namesakes = cache();

    private final BoundedCache<String, Object> logged = cache();

    /** By the driver's own connection. MariaDB's driver takes longer to spell its URL than to insert a row. */
    private final Map<Connection, ServerSyntax> servers = Collections.synchronizedMap(new WeakHashMap<>());

    /** A table's name, and where the connection looks for it. Never log the URL, which may hold a password. */
    record Reference(
            Configuration configuration,
            String url,
            @Nullable String catalog,
            @Nullable String schema,
            SqlName name) {}

    record ServerSyntax(String url, Syntax syntax) {}

    private record Namesakes(boolean exist, long askedAt) {}

    public Tables(MyBatisSettings settings, Allocators allocators) {
        this(settings, allocators, LoggerFactory.getLogger("dev.idgen.mybatis.SegmentIdInterceptor"));
    }

    private Tables(MyBatisSettings settings, Allocators allocators, Logger log) {
        this.log = log;
        this.settings = settings;
        this.allocators = allocators;
    }

    /** For a look at tables that may never be written. It leaves nothing behind, here or in the log. */
    public Tables forInspection() {
        return new Tables(settings, allocators, NOPLogger.NOP_LOGGER);
    }

    public TableRules rules() {
        return settings.rules();
    }

    private static <K, V> BoundedCache<K, V> cache() {
        return new BoundedCache<>(2048, entry -> 1);
    }

    ServerSyntax serverOf(Connection connection) throws SQLException {
        Connection physical =
                connection.isWrapperFor(Connection.class) ? connection.unwrap(Connection.class) : connection;
        ServerSyntax server = servers.get(physical);
        if (server == null) {
            DatabaseMetaData metadata = connection.getMetaData();
            server = new ServerSyntax(String.valueOf(metadata.getURL()), Syntax.of(metadata.getDatabaseProductName()));
            servers.put(physical, server);
        }
        return server;
    }

    /** A statement may have created a table, or has failed, perhaps for want of one that is about to be created. */
    public void forgetWhatIsMissing() {
        missing = cache();
        namesakes = cache();
    }

    /** Whether it is worth a round trip to ask the connection for its schema. */
    boolean dependsOnSchema(Reference table, Connection connection) throws SQLException {
        Namesakes known = namesakes.get(table);
        long now = System.nanoTime();
        if (known == null || (!known.exist && now - known.askedAt > NAMESAKES_LIFETIME)) {
            boolean exist = table.name.qualifier() == null && new Catalog(connection).dependsOnSchema(table.name);
            known = new Namesakes(exist, now);
            namesakes.put(table, known);
        }
        return known.exist;
    }

    PhysicalTable find(Reference reference, SessionDatabase database) throws SQLException {
        PhysicalTable table = tables.get(reference);
        table = table == null ? missing.get(reference) : table;
        if (table == null) {
            table = read(reference, database);
            return (table.isMissing() ? missing : tables).add(reference, table);
        } else if (table.wasServedByMistake()) {
            logDecision(
                    reference,
                    "idgen leaves " + reference.name.folded()
                            + " alone: something that the catalog does not show, such as a trigger, sets its keys");
            table = PhysicalTable.leftAlone();
            tables.put(reference, table);
        }
        return table;
    }

    private PhysicalTable read(Reference reference, SessionDatabase database) throws SQLException {
        Catalog catalog = new Catalog(database.get());
        Function<TableShape, IdColumns> columns = shape -> new IdColumns(this, reference, shape, database.syntax());
        if (rules().names(reference.name.folded())) {
            return new PhysicalTable.Named(columns.apply(catalog.shapeOf(reference.name)));
        }
        UnnamedTable table = UnnamedTable.read(catalog, reference.name);
        Runnable explain = table.mayRepeatIds()
                ? () -> warn(table.whyLeftAlone() + ".")
                : () -> logDecision(reference, table.whyLeftAlone());
        return new PhysicalTable.Unnamed(
                table, Optional.ofNullable(table.shape()).map(columns).orElse(null), explain);
    }

    void logDecision(Reference table, String decision) {
        String schema = table.schema == null ? "" : ", schema " + table.schema;
        logOnce(decision + ". (database " + table.catalog + schema + ")", log::info);
    }

    void warn(String message) {
        logOnce(message, log::warn);
    }

    /** Once, however many statements and spellings lead to a table. */
    private void logOnce(String message, Consumer<String> level) {
        Object mark = new Object();
        if (logged.get(message) == null && logged.add(message, mark) == mark) {
            level.accept(message);
        }
    }
}
