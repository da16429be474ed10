package dev.idgen.internal.jdbc.server;

import dev.idgen.SegmentStore.Server;
import dev.idgen.SegmentStore.TableCreation;
import dev.idgen.internal.jdbc.server.Destination.TableState;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A MySQL or MariaDB server is known by its host, port, data directory and server id, and MySQL's also by its UUID,
 * which alone would not tell a copy of the files from the original. A member of a synchronous cluster is known by the
 * cluster, whose other members keep what it loses in a crash.
 *
 * <p>The id and the run are stored as hashes, which nodes of earlier releases compare with their own. Where those nodes
 * compute something else, that goes into {@link Server#alias}.
 */
final class MySqlQuery implements ServerQuery {
    // uuid_short() counts up from the server's start time, shifted by 24 bits. Uptime would be off by a second at
    // times.
    private static final String QUERY = "select @@hostname, @@port, @@datadir, @@server_id, uuid_short() >> 24,"
            + " @@read_only, @@innodb_flush_log_at_trx_commit, @@innodb_flush_log_at_timeout, @@log_bin, @@sync_binlog,"
            + " database(), (select unix_timestamp(max(create_time)) from information_schema.tables"
            + " where table_schema = {schema} and table_name = ?)";

    // Not every server has these variables, and only SHOW passes over those that are missing.
    private static final String OPTIONAL_VARIABLES = "show global variables where variable_name in"
            + " ('server_uuid', 'group_replication_group_name', 'wsrep_on', 'wsrep_provider', 'wsrep_cluster_name')";
    private static final Set<String> OFF = Set.of("0", "OFF");

    @Override
    public Destination ask(SqlRunner runner, String table) throws SQLException {
        Object[] names = table.split("\\.", 2);
        String query = QUERY.replace("{schema}", names.length == 1 ? "database()" : "?");
        return runner.rows(query, row -> destinationIn(row, table), names).get(0);
    }

    private static Destination destinationIn(ResultSet row, String table) throws SQLException {
        String id = String.join(":", row.getString(1), row.getString(2), row.getString(3), row.getString(4));
        boolean writable = OFF.contains(row.getString(6));
        String database = table.contains(".") ? table.substring(0, table.indexOf('.')) : textIn(row, 11);
        long created = row.getLong(12);
        TableCreation creation = created == 0 ? null : new TableCreation(id, Instant.ofEpochSecond(created));
        return new Destination(
                List.of(database.toLowerCase(Locale.ROOT)),
                writable ? new Server(id, row.getString(5), flushDelayIn(row)) : null,
                new TableState(creation == null, "", creation, false),
                false);
    }

    private static Duration flushDelayIn(ResultSet row) throws SQLException {
        if (!Set.of(1, 3).contains(row.getInt(7))) {
            // The flush is due after the timeout, and runs at the next tick of a one-second timer.
            return Duration.ofSeconds(row.getInt(8) + 1L);
        }
        // With a binary log, recovery rolls back what that log lacks. InnoDB's timeout has no say in that.
        boolean binaryLogIsDurable = OFF.contains(row.getString(9)) || row.getInt(10) == 1;
        return binaryLogIsDurable ? Duration.ZERO : Duration.ofSeconds(2);
    }

    @Override
    public Destination askInFull(SqlRunner runner, Destination answer) throws SQLException {
        Server asked = answer.server();
        if (asked == null) {
            return answer;
        }
        Map<String, String> variables = show(runner, OPTIONAL_VARIABLES);
        String id = asked.id() + ":" + variables.getOrDefault("server_uuid", "");
        Server member = new Server(id, asked.run(), asked.flushDelay());
        Optional<Server> galera = galeraCluster(runner, variables, member);
        if (galera.isPresent()) {
            return new Destination(answer.database(), galera.get(), answer.table(), true);
        }
        String group = variables.getOrDefault("group_replication_group_name", "");
        Server server =
                group.isEmpty() ? withSteadyRun(runner, member) : new Server("group:" + group, "", Duration.ZERO);
        return new Destination(answer.database(), server, answer.table(), false);
    }

    /** Percona XtraDB Cluster has no global wsrep_on, so earlier releases know it only by the member. */
    private static Optional<Server> galeraCluster(SqlRunner runner, Map<String, String> variables, Server member)
            throws SQLException {
        String on = variables.get("wsrep_on");
        boolean replicates = on == null
                ? !variables.getOrDefault("wsrep_provider", "none").equalsIgnoreCase("none")
                : on.equals("ON");
        String state = replicates ? status(runner, "wsrep_cluster_state_uuid") : "";
        if (state.isEmpty()) {
            return Optional.empty();
        }
        Optional<Server> alias = on == null ? Optional.of(member) : Optional.empty();
        return Optional.of(new Server(variables.get("wsrep_cluster_name") + ":" + state, "", Duration.ZERO, alias));
    }

    /**
     * Every 2^24 calls of uuid_short(), by anyone, carry over into its start time, which then looks like a restart. So
     * the run is set back to the start that the uptime gives. Only a server with lazy commits has its run recorded.
     */
    private static Server withSteadyRun(SqlRunner runner, Server server) throws SQLException {
        if (server.flushDelay().isZero()) {
            return server;
        }
        long run = Long.parseLong(server.run());
        // The bits above the time hold the server id. A reading is late if the clock ticks during it, so we take two.
        long carried = (run & 0xFFFF_FFFFL) - Math.min(startedNoLaterThan(runner), startedNoLaterThan(runner));
        return carried <= 0
                ? server
                : new Server(server.id(), Long.toString(run - carried), server.flushDelay(), Optional.of(server));
    }

    private static long startedNoLaterThan(SqlRunner runner) throws SQLException {
        String uptime = status(runner, "Uptime");
        long now = runner.rows("select unix_timestamp()", row -> row.getLong(1)).get(0);
        return uptime.isEmpty() ? now : now - Long.parseLong(uptime);
    }

    private static String status(SqlRunner runner, String name) throws SQLException {
        return show(runner, "show global status like '" + name + "'").getOrDefault(name, "");
    }

    private static Map<String, String> show(SqlRunner runner, String statement) throws SQLException {
        return runner.rows(statement, row -> Map.entry(row.getString(1), textIn(row, 2))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static String textIn(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    /** The server does not remember the database of the login, but the driver's URL does. */
    @Override
    public boolean isSessionSwitched(SqlRunner runner, Destination answer) throws SQLException {
        String url = String.valueOf(runner.connection().getMetaData().getURL());
        String name = Pattern.quote(answer.database().get(0));
        return !url.matches("(?is).*([^/]/|dbname=|database=)" + name + "([?&;)].*)?");
    }
}
