package dev.idgen.testing;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** PgBouncer in transaction mode, from local binaries. */
public final class PgBouncer implements AutoCloseable {
    private final ServerProcess process;
    private final TestDatabase database;

    private record Program(Path binary, TestDatabase target, List<String> settings) implements ServerProgram {
        @Override
        public void initialize(Path directory) {
            Machine.giveToUnprivileged(directory);
            write(directory.resolve("users"), List.of("\"%s\" \"%s\"".formatted(target.user(), target.password())));
        }

        @Override
        public List<String> command(Path directory, int port) {
            URI server = target.address();
            List<String> lines = new ArrayList<>(List.of(
                    "[databases]",
                    "* = host=%s port=%d".formatted(server.getHost(), server.getPort()),
                    "[pgbouncer]",
                    "listen_addr = " + Machine.LOOPBACK,
                    "listen_port = " + port,
                    "unix_socket_dir =",
                    "auth_type = plain",
                    "auth_file = " + directory.resolve("users"),
                    "pool_mode = transaction",
                    "ignore_startup_parameters = extra_float_digits"));
            lines.addAll(settings);
            Path file = directory.resolve("pgbouncer.ini");
            write(file, lines);
            return Machine.unprivileged(binary, file.toString());
        }

        private static void write(Path file, List<String> lines) {
            Machine.giveToUnprivileged(Machine.unchecked(() -> Files.write(file, lines)));
        }
    }

    private PgBouncer(TestDatabase target, List<String> settings) {
        Path binary = Machine.find("pgbouncer", "/usr/sbin")
                .orElseThrow(() -> Unavailable.because("PgBouncer", "install pgbouncer"));
        process = new ServerProcess(new Program(binary, target, settings));
        // Before 1.21, PgBouncer cannot carry a named prepared statement from one transaction to the next.
        database = target.withUrl(
                "jdbc:postgresql://%s:%d/%s?prepareThreshold=0".formatted(Machine.LOOPBACK, port(), target.name()));
        process.start(this::answers);
    }

    /** Starts PgBouncer. {@code settings} are further lines of pgbouncer.ini, such as {@code default_pool_size = 2}. */
    public static PgBouncer inFrontOf(TestDatabase database, String... settings) {
        return new PgBouncer(database, List.of(settings));
    }

    private boolean answers() {
        try (Connection connection = database.connect()) {
            return connection.isValid(0);
        } catch (SQLException notYet) {
            return false;
        }
    }

    /** The database as a client of PgBouncer sees it. */
    public TestDatabase database() {
        return database;
    }

    public int port() {
        return process.port();
    }

    /** Closes the pools of {@link #database()} and stops PgBouncer. */
    @Override
    public void close() {
        database.close();
        process.close();
    }
}
