package dev.idgen.internal.jdbc.server;

import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.jdbc.server.Destination.TableState;
import dev.idgen.internal.jdbc.sql.SqlRunner;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server is known by its system identifier, which differs in another cluster, and its timeline, which
 * changes at a promotion. A copy of the files has both in common with the original, so the settings that tend to differ
 * count too. The server's address does not, since it depends on the way that a client came in.
 *
 * @param timeline the SQL that gives it
 */
record PostgresQuery(String timeline) implements ServerQuery {
    /** The timeline comes from the name of the current WAL file. The control file learns of it only at a checkpoint. */
    static final PostgresQuery FULL = new PostgresQuery("left(pg_walfile_name(pg_current_wal_lsn()), 8)");

    /** For a server that has no WAL files to name, as Aurora. */
    private static final PostgresQuery WITHOUT_TIMELINE = new PostgresQuery("null");

    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    // Druid's wall filter allows neither pg_database, nor current_database() in a condition.
    private static final String QUERY = """
            select here.name as database_name, n.nspname as schema_name, d.datid || '.' || c.oid as table_id,
              c.relkind = 'r' and not exists (select 1 from pg_index where indrelid = c.oid and indisunique) as lacks_key,
              case when not pg_is_in_recovery() then concat_ws(':',
                s.system_identifier, {timeline},
                current_setting('cluster_name'), current_setting('listen_addresses'), current_setting('port')) end as id,
              extract(epoch from pg_postmaster_start_time())::text as run,
              current_setting('fsync')::boolean as fsync,
              case when current_setting('synchronous_commit') not in ('off', 'local')
                then nullif(current_setting('neon.timeline_id', true), '') end as neon_branch
            from pg_control_system() s
              cross join (select current_database() as name) here
              join pg_stat_database d on d.datname = here.name
              left join pg_class c on c.oid = to_regclass(?)
              left join pg_namespace n on n.oid = c.relnamespace""";

    /** Without fsync no wait makes a commit safe, so this only says that a restart may have lost some. */
    private static final Duration WITHOUT_FSYNC = Duration.ofMillis(1);

    @Override
    public Destination ask(SqlRunner runner, String table) throws SQLException {
        return runner.rows(QUERY.replace("{timeline}", timeline), PostgresQuery::destinationIn, table)
                .get(0);
    }

    private static Destination destinationIn(ResultSet row) throws SQLException {
        String database = row.getString("database_name");
        String schema = row.getString("schema_name");
        if (schema == null) {
            return new Destination(List.of(database), serverIn(row), new TableState(true, null, null, false), false);
        }
        TableState table = new TableState(false, "#" + row.getString("table_id"), null, row.getBoolean("lacks_key"));
        return new Destination(List.of(database, schema), serverIn(row), table, false);
    }

    private static @Nullable Server serverIn(ResultSet row) throws SQLException {
        String id = row.getString("id");
        if (id == null) {
            return null;
        }
        Server server = new Server(id, row.getString("run"), row.getBoolean("fsync") ? Duration.ZERO : WITHOUT_FSYNC);
        // Neon runs without fsync because synchronous commits are kept on other machines. Its restarts lose nothing,
        // unless they are for a restore, which moves the server to a new branch.
        String branch = row.getString("neon_branch");
        return branch == null ? server : new Server(id, branch, server.flushDelay(), Optional.of(server));
    }

    /** A missing right may be one user's alone, who must not give the server another id than the other users do. */
    @Override
    public Optional<Fallback> fallback(SQLException refusal) {
        return equals(FULL) && !INSUFFICIENT_PRIVILEGE.equals(refusal.getSQLState())
                ? Optional.of(new Fallback(WITHOUT_TIMELINE, "a promoted replica or a restored copy of its files"))
                : Optional.empty();
    }

    @Override
    public boolean isSessionSwitched(SqlRunner runner, Destination answer) throws SQLException {
        String query = "select 1 from pg_settings where name = 'search_path' and setting <> reset_val";
        return runner.query(query, ResultSet::next);
    }
}
