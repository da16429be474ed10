package dev.idgen.jdbc;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.jdbc.CounterConnections;
import dev.idgen.internal.jdbc.CounterConnections.CounterWork;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.jdbc.sql.CounterTable;
import dev.idgen.internal.jdbc.sql.RowUpdate;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlFunction;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.runtime.TimeSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the counters in a table of any JDBC database, and creates the table on first use. The DDL for each database
 * is in this package's folder of the jar.
 *
 * <p>Given a pool of HikariCP, Druid or Agroal, the store opens a connection of its own with the pool's settings, so
 * callers may hold the whole pool while they wait for an id. Any other DataSource is shared.
 */
public final class JdbcSegmentStore implements SegmentStore {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);

    private final ConnectionSource source;
    private final CounterConnections connections;
    private final CounterTable table;
    private final boolean foreign;
    private final boolean createTable;
    private final Duration statementTimeout;
    private final TimeSource clock;
    private volatile boolean closed;

    /** Opens a new connection that belongs to no pool. */
    @FunctionalInterface
    public interface Connector {
        Connection connect() throws SQLException;
    }

    private JdbcSegmentStore(Builder builder) {
        this.clock = builder.clock;
        String tableName = Objects.requireNonNullElse(builder.table, builder.layout.usualTable);
        this.table = CounterTable.of(builder.layout, tableName, builder.createRows, clock);
        this.source = builder.connections.withClock(clock);
        this.connections = new CounterConnections(source, table, builder.statementTimeout, clock);
        this.foreign = builder.layout != TableLayout.IDGEN;
        this.createTable = builder.createTable;
        this.statementTimeout = builder.statementTimeout;
    }

    /** A store with the default settings. Does no I/O, and never closes {@code dataSource}. */
    public static JdbcSegmentStore create(DataSource dataSource) {
        return builder(dataSource).build();
    }

    public static Builder builder(DataSource dataSource) {
        return new Builder(ConnectionSource.of(Objects.requireNonNull(dataSource, "dataSource")));
    }

    /** A store that keeps a connection of its own. The driver's {@code properties} hold the user and password. */
    public static Builder builder(String url, Properties properties) {
        return new Builder(ConnectionSource.of(url, properties));
    }

    /** A store that keeps a connection of its own, and closes it. */
    public static Builder connectingWith(Connector connector) {
        return new Builder(ConnectionSource.of(Objects.requireNonNull(connector, "connector")));
    }

    @Override
    public @Nullable Counter getAndUpdate(String name, Change change) {
        CounterWork<Optional<Counter>> update = (runner, destination) -> {
            // A row that slips in before a restore has added the primary key would keep it from doing so.
            Change allowed = destination.lacksKey() && !change.mayCreateTable() ? withoutInsert(change) : change;
            return new RowUpdate(table, runner, name, allowed, clock).run();
        };
        CounterWork<Optional<Counter>> ifTableIsMissing = (runner, destination) -> {
            if (change.apply(null) == null) {
                return Optional.empty();
            }
            if (!change.mayCreateTable()) {
                throw new IdGenException(
                        "The counter table " + this + " is missing. Only a caller who waits for an id creates it.");
            }
            create(runner);
            return update.run(runner, destination);
        };
        return run(!Keys.isOwn(name), update, ifTableIsMissing).orElse(null);
    }

    private Change withoutInsert(Change change) {
        return current -> {
            Counter next = change.apply(current);
            if (current == null && next != null) {
                throw new IdGenException("The counter table " + this + " has no primary key, as during a restore."
                        + " Only a caller who waits for an id adds a row to it.");
            }
            return next;
        };
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        return query(runner -> table.read(runner, names), new HashMap<>());
    }

    @Override
    public Map<String, Counter> readAll() {
        return query(table::readAll, new HashMap<>());
    }

    @Override
    public Page scan(String prefix, @Nullable String cursor) {
        return query(runner -> table.scan(runner, prefix, cursor), new Page(Map.of(), null));
    }

    private <T> T query(SqlFunction<SqlRunner, T> reads, T withoutTable) {
        return run(
                false, (runner, destination) -> table.onPrimary(runner, reads), (runner, destination) -> withoutTable);
    }

    private <T> T run(boolean reservation, CounterWork<T> work, CounterWork<T> ifTableIsMissing) {
        if (closed) {
            throw new IdGenException("The store " + this + " is closed.");
        }
        try {
            return connections.run(reservation, (runner, destination) -> {
                try {
                    return work.run(runner, destination);
                } catch (SQLException e) {
                    if (!SqlErrors.isMissingTable(e)) {
                        throw e;
                    }
                    requireCreation(runner);
                    return ifTableIsMissing.run(runner, destination);
                }
            });
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    private void requireCreation(SqlRunner runner) {
        if (isForeign()) {
            throw missingTable(runner, "idgen does not create another generator's table", null);
        }
        if (!createTable) {
            throw missingTable(runner, CoreSettings.CREATE_TABLE.name() + " is off", null);
        }
    }

    private void create(SqlRunner runner) throws SQLException {
        SQLException failure = null;
        try {
            runner.update(runner.dialect().ddl(table.name()));
            log.info("Created the counter table {}.", this);
        } catch (SQLException e) {
            failure = e;
        }
        try {
            // Another process may have been quicker; each database reports that in its own way.
            table.probe(runner);
        } catch (SQLException unusable) {
            if (failure == null || !SqlErrors.isMissingTable(unusable)) {
                throw unusable;
            }
            if (SqlErrors.needsJtaTransaction(failure)) {
                throw failure;
            }
            if (SqlErrors.isRefusedStatement(failure) && !SqlErrors.isExistingTable(failure)) {
                throw missingTable(runner, "idgen may not create it: " + failure.getMessage(), failure);
            }
            throw new IdGenException("Could not create " + this + ": " + failure.getMessage(), failure);
        }
    }

    private StoreSetupException missingTable(SqlRunner runner, String reason, @Nullable SQLException cause) {
        return new StoreSetupException(
                "The counter table " + this + " does not exist, and " + reason + ".",
                table.describeShape(runner.dialect()),
                cause);
    }

    private IdGenException explain(SQLException e) {
        String problem = "Cannot use " + this + ": " + e.getMessage();
        return remedyFor(e)
                .<IdGenException>map(remedy -> new StoreSetupException(problem + ".", remedy, e))
                .orElseGet(() -> new IdGenException(problem, e));
    }

    private Optional<String> remedyFor(SQLException e) {
        String checkLogin = "Check the database's name, the user and the password.";
        if (SqlErrors.isBadLogin(e) || SqlErrors.isMissingDatabase(e)) {
            return Optional.of(checkLogin);
        }
        if (SqlErrors.needsJtaTransaction(e)) {
            return Optional.of("idgen commits outside JTA transactions. Set localTransactionMode on this DataSource, or"
                    + " give the counters their own (idgen.datasource.url).");
        }
        if (SqlErrors.isTooManyConnections(e) || !SqlErrors.isRefusedStatement(e)) {
            return Optional.empty();
        }
        String checkTable = "Check the table's columns, and grant SELECT, INSERT, UPDATE and DELETE on it. ";
        return Optional.of(connections
                .dialect()
                .map(dialect -> checkTable + table.describeShape(dialect))
                .orElse(checkLogin));
    }

    @Override
    public Optional<Server> server() {
        return connections.server();
    }

    @Override
    public Optional<TableCreation> tableCreation() {
        return connections.tableCreation();
    }

    @Override
    public Duration requestTimeout() {
        return statementTimeout;
    }

    @Override
    public boolean isForeign() {
        return foreign;
    }

    @Override
    public Optional<String> timeoutHint() {
        return source.timeoutHint().or(() -> connections.dialect().flatMap(SqlDialect::timeoutHint));
    }

    @Override
    public Duration overdue() {
        return connections.overdue();
    }

    @Override
    public void disconnect() {
        source.disconnect();
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    @Override
    public String toString() {
        return connections.toString();
    }

    /** Each method refuses a value outside its limits with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final ConnectionSource connections;
        private TableLayout layout = CoreSettings.LAYOUT.defaultValue();
        private @Nullable String table;
        private boolean createTable = CoreSettings.CREATE_TABLE.defaultValue();
        private boolean createRows = CoreSettings.CREATE_ROWS.defaultValue();
        private Duration statementTimeout = CoreSettings.STATEMENT_TIMEOUT.defaultValue();
        private TimeSource clock = TimeSource.SYSTEM;

        private Builder(ConnectionSource connections) {
            this.connections = connections;
        }

        /** Whose table it is. Default {@link TableLayout#IDGEN}. */
        public Builder layout(TableLayout tableLayout) {
            layout = CoreSettings.LAYOUT.check(tableLayout);
            return this;
        }

        /** The counter table: an unquoted name, with its schema if you like. Default: the layout's usual one. */
        public Builder table(String name) {
            table = CoreSettings.TABLE.parse(name);
            return this;
        }

        /** Whether a missing table is created. If not, the error shows the DDL. Default true. */
        public Builder createTable(boolean create) {
            createTable = create;
            return this;
        }

        /** Whether a new key gets a row. If not, the error shows the INSERT. Default true. */
        public Builder createRows(boolean create) {
            createRows = create;
            return this;
        }

        /**
         * How long one statement may take, rounded up to seconds; a silent connection is given up a second later.
         * Raise it for a database that is slower than this when healthy. Default 2 s; up to a day.
         */
        public Builder statementTimeout(Duration time) {
            statementTimeout = CoreSettings.STATEMENT_TIMEOUT.check(time);
            return this;
        }

        Builder clock(TimeSource source) {
            clock = source;
            return this;
        }

        /** Does no I/O. */
        public JdbcSegmentStore build() {
            return new JdbcSegmentStore(this);
        }
    }
}
