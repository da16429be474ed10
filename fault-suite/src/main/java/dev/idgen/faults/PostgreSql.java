package dev.idgen.faults;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

final class PostgreSql extends JdbcServer implements Server.Replicated {
    private @Nullable LocalServer replica;

    PostgreSql() {
        super(LocalServer.postgresql());
    }

    @Override
    public Endpoint endpoint(int port) {
        return new Endpoint.Jdbc(urlThrough(port), database.user(), database.password());
    }

    @Override
    String createLike(String copy, String table) {
        return "create table if not exists " + copy + " (like " + table + " including all)";
    }

    @Override
    String beginExclusively() {
        return "begin; lock table " + TABLE;
    }

    @Override
    public void refuseWrites(boolean refuse) {
        database.execute("alter system set default_transaction_read_only = " + refuse, "select pg_reload_conf()");
    }

    /** One row updated, then ready for a query with no transaction open. */
    @Override
    public boolean confirmsCommit(String request, String reply) {
        return reply.endsWith("UPDATE 1\0Z\0\0\0\5I");
    }

    @Override
    public void startReplica(int port) {
        LocalServer started = server.newReplica(port);
        replica = started;
        TestDatabase copy = started.copyOf(database);
        Patience.await(
                "the replica to stream",
                () -> copy.queryLong("select count(*) from pg_stat_wal_receiver where status = 'streaming'") == 1);
    }

    @Override
    public Map<String, Long> failOver() {
        LocalServer promoted = Objects.requireNonNull(replica);
        TestDatabase copy = promoted.copyOf(database);
        server.close();
        copy.execute("select pg_promote()");
        Map<String, Long> counters = counters(copy, TABLE);
        database = copy;
        server = promoted;
        replica = null;
        return counters;
    }

    @Override
    public void close() {
        try (LocalServer unused = replica) {
            super.close();
        }
    }
}
