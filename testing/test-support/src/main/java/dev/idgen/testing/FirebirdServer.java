package dev.idgen.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Firebird 3 from local binaries, with one empty database. The test brings the driver. */
public final class FirebirdServer implements AutoCloseable {
    public static final String USER = "sysdba";
    public static final String PASSWORD = LocalServer.PASSWORD;

    private final ServerProcess process;

    private record Program(Path server, Path shell) implements ServerProgram {
        @Override
        public void initialize(Path directory) {
            configure(directory, 0);
            Path script = write(directory.resolve("install.sql"), """
                    create database '%1$s/security.fdb';
                    create user %2$s password '%3$s';
                    commit;
                    create database '%1$s/test.fdb' default character set utf8;
                    """.formatted(directory, USER, PASSWORD));
            Machine.run(in(directory, shell.toString(), "-bail", "-user", USER, "-input", script.toString()));
        }

        @Override
        public List<String> command(Path directory, int port) {
            configure(directory, port);
            return in(directory, server.toString());
        }

        private static void configure(Path directory, int port) {
            write(directory.resolve("databases.conf"), "test = " + directory.resolve("test.fdb") + "\n");
            write(directory.resolve("firebird.conf"), """
                    RemoteBindAddress = %s
                    RemoteServicePort = %d
                    SecurityDatabase = %s/security.fdb
                    """.formatted(Machine.LOOPBACK, port, directory));
        }

        private static List<String> in(Path directory, String... command) {
            List<String> settings = List.of("env", "FIREBIRD=" + directory, "FIREBIRD_LOCK=" + directory);
            return Stream.concat(settings.stream(), Stream.of(command)).toList();
        }

        private static Path write(Path file, String text) {
            return Machine.unchecked(() -> Files.writeString(file, text));
        }
    }

    public FirebirdServer() {
        Tier.requireFull("Firebird");
        process = new ServerProcess(new Program(find("firebird"), find("isql-fb")));
        process.start(this::listens);
    }

    private static Path find(String program) {
        return Machine.find(program, "/usr/sbin")
                .orElseThrow(() -> Unavailable.because("Firebird", "install firebird3.0-server and firebird3.0-utils"));
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), process.port())) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    public String url() {
        return "jdbc:firebirdsql://%s:%d/test?charSet=utf-8".formatted(Machine.LOOPBACK, process.port());
    }

    /** Stops the server and deletes its data. */
    @Override
    public void close() {
        process.close();
    }
}
