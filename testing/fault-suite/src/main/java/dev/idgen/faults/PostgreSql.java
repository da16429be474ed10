package dev.idgen.faults;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.PostgresDump;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.util.function.Consumer;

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

    @Override
    Consumer<TestDatabase> dump(Path file) {
        PostgresDump dump = PostgresDump.of(database, file);
        return target -> dump.restoreInto(target, "--clean", "--if-exists");
    }
}
