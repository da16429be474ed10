package dev.idgen.testing;

import java.util.List;
import java.util.UUID;

/**
 * A server of one's own from local binaries, to crash, freeze or measure. Commits are durable, as in production.
 * Without the binaries, the factory methods fail the test as {@link Engine#newDatabase()} does.
 */
public final class LocalServer implements AutoCloseable {
    static final String USER = "idgen";
    /** MySQL's replicas take at most 32 characters. */
    static final String PASSWORD = UUID.randomUUID().toString().substring(0, 23);

    private final Engine engine;
    private final ServerProcess process;
    private final DatabaseServer databases;

    private LocalServer(Engine engine, ServerProcess process, boolean shared) {
        this.engine = engine;
        this.process = process;
        databases = new DatabaseServer(engine, Machine.LOOPBACK + ":" + process.port(), USER, PASSWORD, shared);
        process.start(databases::acceptsConnections);
    }

    public static LocalServer mariadb() {
        return start(Engine.MARIADB);
    }

    public static LocalServer postgresql() {
        return start(Engine.POSTGRESQL);
    }

    /** Starts PostgreSQL, MariaDB or MySQL with further command-line options, such as {@code --max_connections=5}. */
    public static LocalServer start(Engine engine, String... options) {
        return new LocalServer(engine, new ServerProcess(program(engine, List.of(options))), false);
    }

    /** A server that confirms commits before it writes them, so that {@link #kill()} loses up to a second of them. */
    public static LocalServer withLazyCommits(Engine engine) {
        return start(
                engine,
                engine == Engine.POSTGRESQL ? "--synchronous_commit=off" : "--innodb-flush-log-at-trx-commit=0");
    }

    /** Nobody crashes a shared server, so it need not wait for the disk. Its commits still count as durable. */
    static LocalServer shared(Engine engine) {
        List<String> withoutSync = switch (engine) {
            case POSTGRESQL -> List.of("--fsync=off", "--full_page_writes=off");
            case MARIADB -> List.of("--debug-no-sync");
            case MYSQL -> List.of("--innodb-flush-method=nosync", "--innodb-doublewrite=OFF");
            default -> List.of();
        };
        return new LocalServer(engine, new ServerProcess(program(engine, withoutSync)), true);
    }

    private static ServerProgram program(Engine engine, List<String> options) {
        engine.requireInThisRun();
        return switch (engine) {
            case POSTGRESQL -> Postgres.find(options);
            case MARIADB -> MySqlFamily.findMariaDb(options);
            case MYSQL -> MySqlFamily.findMySql(options);
            default -> throw Unavailable.because(engine.name(), "start Docker and build with -Pcommercial-databases");
        };
    }

    DatabaseServer databases() {
        return databases;
    }

    /** Creates an empty database, which lives as long as this server. */
    public TestDatabase newDatabase() {
        return databases.newDatabase();
    }

    /**
     * Starts another server from a snapshot of this one's files. This one pauses for the snapshot and then runs on, so
     * the copy also stands for a replica that has stopped following. A copy of MySQL gets its own {@code server_uuid}.
     */
    public LocalServer copy() {
        return new LocalServer(engine, process.copy(), false);
    }

    /**
     * Starts a streaming replica of this PostgreSQL server, from a base backup.
     *
     * @param followPort the loopback port at which the replica finds this server: its own, or a proxy's
     */
    public LocalServer newReplica(int followPort) {
        if (engine != Engine.POSTGRESQL) {
            throw new UnsupportedOperationException("Only PostgreSQL can be replicated, not " + engine + ".");
        }
        return new LocalServer(
                engine, new ServerProcess(new Postgres.Replica(Postgres.find(List.of()), followPort)), false);
    }

    /** A database of the server from which this one was copied or replicated. */
    public TestDatabase copyOf(TestDatabase original) {
        return databases.existing(original.name());
    }

    public int port() {
        return process.port();
    }

    /** Crashes the server with SIGKILL. */
    public void kill() {
        process.kill();
    }

    /** Crashes the server if it runs, then starts it on the same port and data and waits until it accepts connections. */
    public void restart() {
        process.kill();
        process.start(databases::acceptsConnections);
    }

    /** Suspends all of the server's processes: connections stay open and get no answer. */
    public void freeze() {
        process.freeze();
    }

    /** Ends a {@link #freeze()}. */
    public void thaw() {
        process.thaw();
    }

    /** Stops the server and deletes its data. */
    @Override
    public void close() {
        process.close();
    }
}
