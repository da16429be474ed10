package dev.idgen.internal.jdbc;

import dev.idgen.SegmentStore.Server;
import dev.idgen.SegmentStore.TableCreation;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.jdbc.connection.BorrowedConnections;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.jdbc.connection.ConnectionSource.Limits;
import dev.idgen.internal.jdbc.server.CurrentDestination;
import dev.idgen.internal.jdbc.server.Destination;
import dev.idgen.internal.jdbc.server.DestinationFinder;
import dev.idgen.internal.jdbc.sql.CounterTable;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.jdbc.sql.WriteDelay;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the store's work on a connection that is known to lead to the counters' database and its current server. */
public final class CounterConnections {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);

    /** How soon a reservation follows the database's address to another server. */
    private static final Duration AGE_FOR_RESERVATIONS = Duration.ofSeconds(1);

    /** The shortest lifetime that HikariCP allows. It keeps an idle fleet's logins rare. */
    private static final Duration AGE_OTHERWISE = Duration.ofSeconds(30);

    private static final Duration EXTRA_TIME_FOR_LOGIN = Duration.ofSeconds(3);
    private static final int SAMPLED_CONNECTIONS = 16;
    private static final int MOST_PASSED_OVER = 8;
    private static final Duration WAIT_WHILE_HOLDING = Duration.ofMillis(250);

    public interface CounterWork<T> {
        T run(SqlRunner runner, Destination destination) throws SQLException;
    }

    private final ConnectionSource source;
    private final String table;
    private final Duration statementTimeout;
    private final DestinationFinder finder;
    private final CurrentDestination current;
    private final Silence silence;
    private final ReentrantLock sampling = new ReentrantLock();
    private volatile @Nullable SqlDialect dialect;
    private volatile String location = "";
    private volatile boolean sampled;

    public CounterConnections(
            ConnectionSource source, CounterTable table, Duration statementTimeout, TimeSource clock) {
        this.source = source;
        this.table = table.name();
        this.statementTimeout = statementTimeout;
        this.finder = new DestinationFinder(table, clock);
        this.current = new CurrentDestination(clock);
        this.silence = new Silence(clock, statementTimeout);
    }

    public <T> T run(boolean reservation, CounterWork<T> work) throws SQLException {
        // An embedded database has no address to follow, and may live in the connection.
        Duration age = dialect().filter(SqlDialect::isEmbedded).isPresent()
                ? ChronoUnit.FOREVER.getDuration()
                : reservation ? AGE_FOR_RESERVATIONS : AGE_OTHERWISE;
        // The network timeout is the longer one, so that a statement can be cancelled on a server that still answers.
        Limits limits = new Limits(statementTimeout.plus(EXTRA_TIME_FOR_LOGIN), statementTimeout.plusSeconds(1), age);
        silence.onCall();
        try {
            if (source instanceof BorrowedConnections pool && !sampled) {
                sampleOnce(pool, limits);
            }
            T result = run(limits, 0, work);
            silence.onSuccess(reservation);
            return result;
        } catch (Throwable e) {
            silence.onFailure(e);
            throw e;
        }
    }

    private <T> T run(Limits limits, int passedOver, CounterWork<T> work) throws SQLException {
        return source.withConnection(limits, (connection, borrowed) -> {
            SqlRunner runner = runnerOn(connection);
            Destination found = find(runner, borrowed);
            if (current.moveTo(found, borrowed)) {
                T result = work.run(runner.onGalera(found.galera()), found);
                requireStillCurrent(runner, found);
                return result;
            }
            if (passedOver == MOST_PASSED_OVER) {
                throw new SQLTransientException("The pool's connections lead to a server that the counters have left");
            }
            // This connection stays borrowed, or the pool would hand it out again.
            return run(new Limits(WAIT_WHILE_HOLDING, limits.network(), limits.age()), passedOver + 1, work);
        });
    }

    /** After a call, {@link #server} must be the one that answered it, though other calls run at the same time. */
    private void requireStillCurrent(SqlRunner runner, Destination found) throws SQLException {
        if (!current.isCurrent(found)) {
            throw new SQLTransientException("The counters moved to another server during the call");
        }
        if (found.table().isMissing()) {
            // The table may exist by now.
            current.moveTo(finder.find(runner), false);
        }
    }

    /** Calls that come meanwhile wait, or their own samples would lengthen the queue of a crowded pool. */
    private void sampleOnce(BorrowedConnections pool, Limits limits) throws SQLException {
        sampling.lock();
        try {
            if (!sampled) {
                refuseSeveralDatabases(pool, limits);
                sampled = true;
            }
        } finally {
            sampling.unlock();
        }
    }

    /**
     * A DataSource that spreads its connections over several databases must be found out before the first id, since
     * two processes could each start in another one.
     */
    private void refuseSeveralDatabases(BorrowedConnections pool, Limits limits) throws SQLException {
        Set<String> servers = ConcurrentHashMap.newKeySet();
        pool.sample(SAMPLED_CONNECTIONS, limits, (connection, borrowed) -> {
            Destination found = find(runnerOn(connection), borrowed);
            current.moveTo(found, false);
            found.runningServer().ifPresent(servers::add);
            if (servers.size() > 1) {
                Object[] both = servers.toArray();
                throw CurrentDestination.severalDatabases(both[0], both[1]);
            }
            return found;
        });
    }

    private Destination find(SqlRunner runner, boolean borrowed) throws SQLException {
        Destination found = finder.find(runner);
        silence.onAnswer();
        if (borrowed && !current.isInUsualDatabase(found)) {
            finder.refuseSwitchedSession(runner, found);
        }
        return found;
    }

    private SqlRunner runnerOn(Connection connection) throws SQLException {
        SqlRunner runner = SqlRunner.on(connection, statementTimeout);
        if (dialect == null) {
            if (DataSources.isSharded(connection)) {
                throw new StoreSetupException(
                        "The connections for the id counters go through ShardingSphere, which routes to several databases.",
                        "Name one real database for the counters, as idgen.datasource.url does.",
                        null);
            }
            WriteDelay.requireFlushable(runner);
            location = locationOf(connection);
            dialect = runner.dialect();
            log.info("The id counters are in {}. Services that write the same table must share them.", this);
        }
        return runner;
    }

    private static String locationOf(Connection connection) throws SQLException {
        StringJoiner parts = new StringJoiner(", ", " (", ")").add(Destination.address(connection.getMetaData()));
        Optional.ofNullable(connection.getCatalog()).ifPresent(name -> parts.add("database " + name));
        Optional.ofNullable(connection.getSchema()).ifPresent(name -> parts.add("schema " + name));
        return parts.toString();
    }

    /** Empty until the first connection. */
    public Optional<SqlDialect> dialect() {
        return Optional.ofNullable(dialect);
    }

    public Duration overdue() {
        return silence.overdue();
    }

    public Optional<Server> server() {
        return current.server();
    }

    public Optional<TableCreation> tableCreation() {
        return current.tableCreation();
    }

    @Override
    public String toString() {
        return table + location;
    }
}
