package dev.idgen.testing;

import java.util.UUID;

/**
 * A server of one's own from local binaries, to crash, freeze or measure. Commits are durable, as in production.
 * Without the binaries, the factory methods skip or fail the test as {@link Engine#newDatabase()} does.
 */
public final class LocalServer implements AutoCloseable {
    static final String USER = "idgen";
    static final String PASSWORD = UUID.randomUUID().toString();

    private final Engine engine;
    private final ServerProcess process;
    private final DatabaseServer databases;

    private LocalServer(Engine engine, boolean shared) {
        this(engine, program(engine, !shared), shared);
    }

    private LocalServer(Engine engine, ServerProgram program, boolean shared) {
        this.engine = engine;
        process = new ServerProcess(program);
        databases = new DatabaseServer(engine, Machine.LOOPBACK + ":" + process.port(), USER, PASSWORD, shared);
        process.start(databases::acceptsConnections);
    }

    public static LocalServer mariadb() {
        return new LocalServer(Engine.MARIADB, false);
    }

    public static LocalServer postgresql() {
        return new LocalServer(Engine.POSTGRESQL, false);
    }

    /** Nobody crashes a shared server, so it need not wait for the disk. */
    static LocalServer shared(Engine engine) {
        return new LocalServer(engine, true);
    }

    private static ServerProgram program(Engine engine, boolean durable) {
        return switch (engine) {
            case POSTGRESQL -> Postgres.find(durable);
            case MARIADB -> MySqlFamily.findMariaDb(durable);
            case MYSQL -> MySqlFamily.findMySql(durable);
            default -> throw Unavailable.because(engine, "start Docker and build with -Pcommercial-databases");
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
     * Starts a streaming replica of this PostgreSQL server, from a base backup.
     *
     * @param followPort the loopback port at which the replica finds this server: its own, or a proxy's
     */
    public LocalServer newReplica(int followPort) {
        if (engine != Engine.POSTGRESQL) {
            throw new UnsupportedOperationException("Only PostgreSQL can be replicated, not " + engine + ".");
        }
        return new LocalServer(engine, new Postgres.Replica(Postgres.find(true), followPort), false);
    }

    /** This replica's copy of a database of its primary. */
    public TestDatabase copyOf(TestDatabase original) {
        return databases.existing(original.url().substring(original.url().lastIndexOf('/') + 1));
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
