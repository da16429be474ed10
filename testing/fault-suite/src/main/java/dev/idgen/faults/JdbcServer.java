package dev.idgen.faults;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the SQL databases have in common. */
abstract class JdbcServer implements Server {
    static final String TABLE = "idgen_segment";
    static final String BACKUP = "counter_backup";

    volatile LocalServer server;
    volatile TestDatabase database;
    private @Nullable LocalServer replica;

    JdbcServer(LocalServer server) {
        this.server = server;
        this.database = server.newDatabase();
    }

    /** The statement that makes an empty {@code copy} of {@code table}, unless it exists. */
    abstract String createLike(String copy, String table);

    /** The statements that begin a transaction which has the table to itself. */
    abstract String beginExclusively();

    /** Runs the database's own dump program, and returns the step that loads the dump into a database. */
    abstract Consumer<TestDatabase> dump(Path file);

    /** Starts a replica that finds this server at {@code port}. */
    abstract LocalServer newReplica(int port);

    abstract void promote(TestDatabase replica);

    /** Whether the server confirms commits before it has written them. */
    abstract void commitLazily(boolean lazily);

    /** Whether kill -9 then loses idgen's latest commits, as a rule. */
    abstract boolean losesLazyCommits();

    @Override
    public int port() {
        return server.port();
    }

    String urlThrough(int port) {
        return database.url().replace(":" + server.port() + "/", ":" + port + "/");
    }

    @Override
    public Controls controls() {
        return new Controls(server::kill, server::restart, server::freeze, server::thaw);
    }

    @Override
    public void deleteRow(String key) {
        database.execute("delete from " + TABLE + " where name = '" + key + "'");
    }

    @Override
    public void dropTable() {
        database.execute("drop table " + TABLE);
    }

    @Override
    public Map<String, Long> counters() {
        return counters(database, TABLE);
    }

    @Override
    public Map<String, Long> backUp() {
        database.execute("drop table if exists " + BACKUP, createLike(BACKUP, TABLE), copy(TABLE, BACKUP));
        return counters(database, BACKUP);
    }

    @Override
    public void restore() {
        database.execute(
                createLike(TABLE, BACKUP), beginExclusively(), "delete from " + TABLE, copy(BACKUP, TABLE), "commit");
    }

    Map<String, Long> countersIn(Consumer<TestDatabase> dump) {
        TestDatabase scratch = server.newDatabase();
        dump.accept(scratch);
        return counters(scratch, TABLE);
    }

    /**
     * Drops the tables and makes them again from a dump, step by step.
     *
     * @param besideNodes a node whose callers have run out of ids may make the table or a row first. The load then
     *     fails half-way, and no id may repeat all the same
     */
    void load(Consumer<TestDatabase> dump, boolean besideNodes) {
        try {
            dump.accept(database);
        } catch (IllegalStateException e) {
            if (!besideNodes || !String.valueOf(e.getMessage()).matches("(?is).*(already exists|duplicate).*")) {
                throw e;
            }
        }
    }

    private static String copy(String from, String to) {
        return "insert into " + to + " select * from " + from;
    }

    @Override
    public Proxy startReplica() {
        Proxy replication = new Proxy(server::port);
        LocalServer started = newReplica(replication.port());
        replica = started;
        // The first wait is for what was written while it started, and the second for what came during the first.
        awaitCatchUp(started.copyOf(database));
        awaitCatchUp(started.copyOf(database));
        return replication;
    }

    private void awaitCatchUp(TestDatabase copy) {
        Map<String, Long> goals = counters();
        Waits.await("the replica to catch up", () -> Server.reach(counters(copy, TABLE), goals));
    }

    @Override
    public OldPrimary promoteReplica() {
        LocalServer old = server;
        LocalServer promoted = Objects.requireNonNull(replica);
        database = promoted.copyOf(database);
        promote(database);
        server = promoted;
        replica = null;
        return new OldPrimary(old.port(), old::close);
    }

    static Map<String, Long> counters(TestDatabase database, String table) {
        return Node.KEYS.stream()
                .collect(Collectors.toMap(
                        key -> key,
                        key -> database.queryLong("select max(max_id) from " + table + " where name = '" + key + "'")));
    }

    @Override
    public void close() {
        try (LocalServer unused = replica) {
            server.close();
        }
    }
}
