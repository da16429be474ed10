package dev.idgen.jdbc;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.jdbc.sql.CounterTable;
import dev.idgen.internal.jdbc.sql.DatabaseInfo;
import dev.idgen.internal.jdbc.sql.RowUpdate;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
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
 * <p>Given a {@code HikariDataSource} or a {@code DruidDataSource}, the store opens a connection of its own with the
 * pool's settings, so callers may hold the whole pool while they wait for an id. Any other DataSource is shared.
 */
public final class JdbcSegmentStore implements SegmentStore {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);

    private final ConnectionSource connections;
    private final String tableName;
    private final CounterTable table;
    private final boolean foreign;
    private final boolean createTable;
    private final Duration statementTimeout;
    private volatile @Nullable DatabaseInfo database;
    private volatile boolean closed;

    /** Opens a new connection that belongs to no pool. */
    @FunctionalInterface
    public interface Connector {
        Connection connect() throws SQLException;
    }

    private interface Operation<T> {
        T run(SqlRunner runner) throws SQLException;
    }

    private JdbcSegmentStore(Builder builder) {
        this.connections = builder.connections;
        this.tableName = Objects.requireNonNullElse(builder.table, builder.layout.usualTable);
        this.table = CounterTable.of(builder.layout, tableName, builder.createRows);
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
        Operation<Optional<Counter>> update = runner -> {
            Optional<Counter> before = new RowUpdate(table, runner, name, change).run();
            databaseOf(runner.connection()).flush(runner);
            return before;
        };
        return run(update, runner -> {
                    create(runner);
                    return update.run(runner);
                })
                .orElse(null);
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        return run(runner -> runner.inTransaction(() -> table.read(runner, names)), this::withoutTable);
    }

    @Override
    public Map<String, Counter> readAll() {
        return run(runner -> runner.inTransaction(() -> table.readAll(runner)), this::withoutTable);
    }

    private Map<String, Counter> withoutTable(SqlRunner runner) {
        requireCreation(runner);
        return new HashMap<>();
    }

    private <T> T run(Operation<T> operation, Operation<T> ifTableIsMissing) {
        if (closed) {
            throw new IdGenException("The store " + this + " is closed.");
        }
        // The network timeout is the longer one, so that a statement can be cancelled on a server that still answers.
        try {
            return connections.withConnection(statementTimeout.plusSeconds(1), connection -> {
                SqlRunner runner =
                        new SqlRunner(connection, databaseOf(connection).dialect(), statementTimeout);
                try {
                    return operation.run(runner);
                } catch (SQLException e) {
                    if (!SqlErrors.isMissingTable(e)) {
                        throw e;
                    }
                    return ifTableIsMissing.run(runner);
                }
            });
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    private DatabaseInfo databaseOf(Connection connection) throws SQLException {
        DatabaseInfo known = database;
        if (known == null) {
            known = DatabaseInfo.of(connection, statementTimeout);
            database = known;
            log.info("The id counters are in {}. Services that write the same table must share them.", this);
        }
        return known;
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
        requireCreation(runner);
        try {
            runner.update(runner.dialect().ddl(tableName), List.of());
            log.info("Created the counter table {}.", this);
        } catch (SQLException failure) {
            try {
                // Another process may have been quicker; each database reports that in its own way.
                table.probe(runner);
            } catch (SQLException stillMissing) {
                if (SqlErrors.isRefusedStatement(failure) && !SqlErrors.isExistingTable(failure)) {
                    throw missingTable(runner, "idgen may not create it: " + failure.getMessage(), failure);
                }
                throw new IdGenException("Could not create " + this + ": " + failure.getMessage(), failure);
            }
        }
    }

    private StoreSetupException missingTable(SqlRunner runner, String reason, @Nullable SQLException cause) {
        return new StoreSetupException(
                "The counter table " + this + " does not exist, and " + reason + ".",
                table.describeShape(runner.dialect()),
                cause);
    }

    private IdGenException translate(SQLException e) {
        String problem = "Cannot use " + this + ": " + e.getMessage();
        DatabaseInfo known = database;
        if (SqlErrors.isRefusedLogin(e) || (known == null && SqlErrors.isRefusedStatement(e))) {
            return new StoreSetupException(problem + ".", "Check the database's name, the user and the password.", e);
        }
        if (known != null && SqlErrors.isRefusedStatement(e)) {
            return new StoreSetupException(
                    problem + ".",
                    "Check the table's columns, and grant SELECT, INSERT, UPDATE and DELETE on it. "
                            + table.describeShape(known.dialect()),
                    e);
        }
        return new IdGenException(problem, e);
    }

    @Override
    public boolean isForeign() {
        return foreign;
    }

    @Override
    public Optional<String> timeoutHint() {
        DatabaseInfo known = database;
        return connections
                .timeoutHint()
                .or(() -> known == null ? Optional.empty() : known.dialect().timeoutHint());
    }

    @Override
    public void disconnect() {
        connections.disconnect();
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    @Override
    public String toString() {
        DatabaseInfo known = database;
        return known == null ? tableName : tableName + " (" + known.location() + ")";
    }

    /** Each method refuses a value outside its limits with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final ConnectionSource connections;
        private TableLayout layout = CoreSettings.LAYOUT.defaultValue();
        private @Nullable String table;
        private boolean createTable = CoreSettings.CREATE_TABLE.defaultValue();
        private boolean createRows = CoreSettings.CREATE_ROWS.defaultValue();
        private Duration statementTimeout = CoreSettings.STATEMENT_TIMEOUT.defaultValue();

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

        /** Does no I/O. */
        public JdbcSegmentStore build() {
            return new JdbcSegmentStore(this);
        }
    }
}
