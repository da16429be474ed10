package dev.idgen.faults;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.PostgresDump;
import dev.idgen.testing.TestDatabase;
import java.util.Map;

class PostgreSql extends JdbcServer {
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
    LocalServer newReplica(int port) {
        return server.newReplica(port);
    }

    @Override
    void promote(TestDatabase replica) {
        replica.execute("select pg_promote()");
    }

    @Override
    void commitLazily(boolean lazily) {
        database.execute("alter system set synchronous_commit = " + !lazily, "select pg_reload_conf()");
    }

    /** The store turns synchronous_commit on for its own writes. */
    @Override
    boolean losesLazyCommits() {
        return false;
    }

    Map<String, Long> countersIn(PostgresDump dump) {
        TestDatabase scratch = server.newDatabase();
        dump.restoreInto(scratch);
        return counters(scratch, TABLE);
    }

    /**
     * Drops the tables and makes them again from a dump, step by step.
     *
     * @param besideNodes a node whose callers have run out of ids may make the table or a row first. The restore then
     *     fails half-way, and no id may repeat all the same
     */
    void restore(PostgresDump dump, boolean besideNodes) {
        try {
            dump.restoreInto(database, "--clean", "--if-exists");
        } catch (IllegalStateException e) {
            if (!besideNodes || !String.valueOf(e.getMessage()).matches("(?s).*(already exists|duplicate).*")) {
                throw e;
            }
        }
    }
}
