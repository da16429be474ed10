package dev.idgen.faults;

import dev.idgen.testing.Engine;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.MySqlDump;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.util.function.Consumer;

/** MariaDB or MySQL, with a binary log for replicas. */
final class MySqlFamily extends JdbcServer {
    /** An administrator could write to a read-only server. */
    private static final String USER = "node";

    private MySqlFamily(Engine engine, String... options) {
        super(LocalServer.start(engine, options));
        database.execute(
                "create user " + USER + " identified by '" + database.password() + "'",
                "grant select, insert, update, delete, create on * to " + USER);
    }

    static MySqlFamily mariadb() {
        return new MySqlFamily(Engine.MARIADB, "--log-bin=binlog", "--sync-binlog=1", "--log-slave-updates");
    }

    static MySqlFamily mysql() {
        return new MySqlFamily(Engine.MYSQL, "--log-bin=binlog", "--gtid-mode=ON", "--enforce-gtid-consistency=ON");
    }

    private boolean isMariaDb() {
        return database.engine() == Engine.MARIADB;
    }

    @Override
    public Endpoint endpoint(int port) {
        // Without TLS, since the proxy has to read the replies.
        String parameters = isMariaDb() ? "" : "?sslMode=DISABLED&allowPublicKeyRetrieval=true";
        return new Endpoint.Jdbc(urlThrough(port) + parameters, USER, database.password());
    }

    @Override
    LocalServer newReplica(int port) {
        LocalServer replica = server.copy();
        TestDatabase copy = replica.copyOf(database);
        String follow;
        if (isMariaDb()) {
            copy.execute("set global gtid_slave_pos = @@gtid_binlog_pos");
            follow = "change master to master_host = '127.0.0.1', master_port = %d, master_user = '%s',"
                    + " master_password = '%s', master_use_gtid = slave_pos";
        } else {
            follow = "change replication source to source_host = '127.0.0.1', source_port = %d, source_user = '%s',"
                    + " source_password = '%s', source_auto_position = 1, get_source_public_key = 1";
        }
        copy.execute(follow.formatted(port, database.user(), database.password()), "start replica");
        return replica;
    }

    @Override
    void promote(TestDatabase replica) {
        replica.execute("stop replica", "reset replica all");
    }

    @Override
    void commitLazily(boolean lazily) {
        database.execute("set global innodb_flush_log_at_trx_commit = " + (lazily ? 0 : 1));
    }

    /** MySQL hands its log to the operating system soon after each commit, where it outlives the process. */
    @Override
    boolean losesLazyCommits() {
        return isMariaDb();
    }

    @Override
    String createLike(String copy, String table) {
        return "create table if not exists " + copy + " like " + table;
    }

    @Override
    String beginExclusively() {
        // The lock ends with the connection.
        return "lock tables " + TABLE + " write, " + BACKUP + " read";
    }

    @Override
    Consumer<TestDatabase> dump(Path file) {
        return MySqlDump.of(database, file)::loadInto;
    }

    @Override
    public void refuseWrites(boolean refuse) {
        database.execute("set global read_only = " + refuse);
    }

    /** An OK packet: after the header, a zero, one changed row, no insert id, and the status. */
    @Override
    public boolean confirmsCommit(String request, String reply) {
        int inTransaction = 1;
        return request.contains("update " + TABLE)
                && reply.startsWith("\0\1\0", 4)
                && (reply.charAt(7) & inTransaction) == 0;
    }
}
