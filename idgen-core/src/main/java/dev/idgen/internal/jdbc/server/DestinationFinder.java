package dev.idgen.internal.jdbc.server;

import dev.idgen.StoreSetupException;
import dev.idgen.internal.jdbc.server.ServerQuery.Fallback;
import dev.idgen.internal.jdbc.sql.CounterTable;
import dev.idgen.internal.jdbc.sql.SqlErrors;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks at every call where the connection leads, because a proxy can change servers under an open connection.
 *
 * <p>A proxy may also send that query to a replica. So an answer counts only if it is the same as the last one from
 * the primary. Otherwise the query is repeated in a transaction that has to run there.
 *
 * <p>Many products call themselves MySQL or PostgreSQL without having all of their functions. If a server refuses a
 * query, a more modest one takes its place, and the last of them needs only JDBC.
 */
public final class DestinationFinder {
    private static final Logger log = LoggerFactory.getLogger(JdbcSegmentStore.class);
    private static final Duration KEEP_FULL_ANSWER = Duration.ofMinutes(1);

    /** These imitate MySQL or PostgreSQL on many nodes, each of which would pass for a server of its own. */
    private static final Pattern DISTRIBUTED = Pattern.compile("TiDB|OceanBase|Vitess|-YB-");

    private static final Fallback LAST_RESORT = new Fallback(StandardQuery.UNIDENTIFIED, "a failover or a restore");

    /** The failure of a {@link ServerQuery} itself, as opposed to that of the transaction around it. */
    private static final class QueryFailure extends SQLException {
        private final SQLException reason;

        QueryFailure(SQLException reason) {
            super(reason.getMessage());
            this.reason = reason;
        }
    }

    private record Confirmed(ServerQuery query, Destination answer, Destination inFull, long expiry) {}

    private final CounterTable table;
    private final TimeSource clock;
    private volatile @Nullable Confirmed last;
    private volatile boolean warned;

    public DestinationFinder(CounterTable table, TimeSource clock) {
        this.table = table;
        this.clock = clock;
    }

    public Destination find(SqlRunner runner) throws SQLException {
        Confirmed known = last;
        try {
            if (known != null
                    && clock.nanoTime() - known.expiry < 0
                    && ask(() -> known.query.ask(runner, table.name())).equals(known.answer)) {
                return known.inFull;
            }
            return confirm(runner, queryFor(runner));
        } catch (QueryFailure maybeByChance) {
            // Falling back hides failovers, so a query has to be refused twice.
            return confirmOrFallBack(runner, queryFor(runner));
        }
    }

    private Destination confirmOrFallBack(SqlRunner runner, ServerQuery query) throws SQLException {
        try {
            return confirm(runner, query);
        } catch (QueryFailure refusal) {
            if (query.equals(LAST_RESORT.query())) {
                throw refusal.reason;
            }
            Fallback fallback = query.fallback(refusal.reason).orElse(LAST_RESORT);
            Destination found = confirmOrFallBack(runner, fallback.query());
            warnOnce(refusal.reason, fallback);
            return found;
        }
    }

    private interface Question {
        Destination ask() throws SQLException;
    }

    private static Destination ask(Question question) throws SQLException {
        try {
            return question.ask();
        } catch (SQLException e) {
            throw SqlErrors.isPassing(e) ? e : new QueryFailure(e);
        }
    }

    private Destination confirm(SqlRunner runner, ServerQuery query) throws SQLException {
        try {
            return table.onPrimary(runner, primary -> askInFull(primary, query, true));
        } catch (SQLException e) {
            if (!SqlErrors.isMissingTable(e)) {
                throw e;
            }
            return askInFull(runner, query, false);
        }
    }

    /** @param onPrimary false without the table, as nothing then leads a proxy there. Such an answer is not kept */
    private Destination askInFull(SqlRunner runner, ServerQuery query, boolean onPrimary) throws SQLException {
        Destination answer = ask(() -> query.ask(runner, table.name()));
        if (onPrimary && query instanceof MySqlQuery && answer.server() == null) {
            // A user with the SUPER right could write there, and a replica's counters are behind.
            throw new SQLTransientException("The server is read-only");
        }
        Destination inFull = ask(() -> query.askInFull(runner, answer));
        last = new Confirmed(query, answer, inFull, clock.nanoTime() + (onPrimary ? KEEP_FULL_ANSWER.toNanos() : 0));
        return inFull;
    }

    private static ServerQuery queryFor(SqlRunner runner) throws SQLException {
        String version = String.valueOf(runner.connection().getMetaData().getDatabaseProductVersion());
        if (DISTRIBUTED.matcher(version).find()) {
            return StandardQuery.UNIDENTIFIED;
        }
        return switch (runner.dialect()) {
            case POSTGRESQL -> PostgresQuery.FULL;
            case MYSQL, MARIADB -> new MySqlQuery();
            case SQLSERVER -> StandardQuery.SQL_SERVER;
            case ORACLE -> StandardQuery.ORACLE;
            case H2, HSQLDB, SQLITE, STANDARD -> StandardQuery.UNIDENTIFIED;
        };
    }

    private void warnOnce(SQLException cause, Fallback fallback) {
        if (!warned) {
            warned = true;
            log.warn(
                    "The server of {} does not fully say which one it is: {}. If commits are lost through {}, only"
                            + " a process that was running before can notice that.",
                    table.name(),
                    cause.getMessage(),
                    fallback.overlooks());
        }
    }

    /**
     * Refuses a session that its last borrower may have left in a tenant's database or schema. One that the pool itself
     * has switched looks the same, so a session passes if it finds the only table of that name.
     */
    public void refuseSwitchedSession(SqlRunner runner, Destination found) throws SQLException {
        Confirmed known = last;
        if (table.name().contains(".") || known == null || !known.query().isSessionSwitched(runner, found)) {
            return;
        }
        List<String> homes = runner.rows(
                "select table_schema from information_schema.tables where lower(table_name) = ?",
                row -> row.getString(1),
                table.name().toLowerCase(Locale.ROOT));
        String here = found.database().get(found.database().size() - 1);
        if (homes.size() != 1 || !homes.get(0).equalsIgnoreCase(here)) {
            throw new StoreSetupException(
                    "A connection from the pool has been switched to another database or schema since its login, so "
                            + table.name() + " could mean a different table at each call.",
                    "Qualify the table's name in idgen.jdbc.table, as in shop." + table.name() + ".",
                    null);
        }
    }
}
