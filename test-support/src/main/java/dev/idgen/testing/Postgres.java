package dev.idgen.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** PostgreSQL from local binaries. */
record Postgres(Path binaries, boolean durable) implements ServerProgram {
    private static final int NOBODY = 65534;

    static Postgres find(boolean durable) {
        // Debian keeps the server off the PATH.
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        String[] newestFirst = Arrays.stream(versions)
                .map(version -> version + "/bin")
                .sorted(Comparator.reverseOrder())
                .toArray(String[]::new);
        Path initdb = Machine.find("initdb", newestFirst)
                .orElseThrow(() -> Unavailable.because(Engine.POSTGRESQL, "install the PostgreSQL server"));
        return new Postgres(Machine.unchecked(initdb::toRealPath).resolveSibling(""), durable);
    }

    @Override
    public void initialize(Path directory) {
        Path password = Machine.unchecked(() -> Files.writeString(directory.resolve("password"), LocalServer.PASSWORD));
        handToServer(directory);
        handToServer(password);
        Machine.run(unprivileged(
                "initdb",
                "--pgdata=" + directory.resolve("data"),
                "--username=" + LocalServer.USER,
                "--pwfile=" + password,
                "--auth=password",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"));
    }

    @Override
    public List<String> command(Path directory, int port) {
        return unprivileged(
                "postgres",
                "-D",
                directory.resolve("data").toString(),
                "--port=" + port,
                "--listen_addresses=" + Machine.LOOPBACK,
                "--unix_socket_directories=",
                "--max_connections=300",
                "--fsync=" + durable,
                "--full_page_writes=" + durable);
    }

    @Override
    public String stopSignal() {
        return "QUIT"; // KILL would leak its shared memory.
    }

    private static void handToServer(Path file) {
        if (Machine.isRoot()) {
            Machine.unchecked(() -> Files.setAttribute(file, "unix:uid", NOBODY));
        }
    }

    /** PostgreSQL refuses to run as root. Unlike su, setpriv leaves no process between us and the server. */
    private List<String> unprivileged(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (Machine.isRoot()) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    /** Starts from a base backup of the server at {@code followPort}, and streams from it until it is promoted. */
    record Replica(Postgres postgres, int followPort) implements ServerProgram {
        @Override
        public void initialize(Path directory) {
            handToServer(directory);
            Machine.run(postgres.unprivileged(
                    "pg_basebackup",
                    "--pgdata=" + directory.resolve("data"),
                    "--dbname=host=%s port=%d user=%s password=%s"
                            .formatted(Machine.LOOPBACK, followPort, LocalServer.USER, LocalServer.PASSWORD),
                    "--write-recovery-conf",
                    "--checkpoint=fast",
                    "--no-manifest",
                    "--no-sync"));
        }

        @Override
        public List<String> command(Path directory, int port) {
            return postgres.command(directory, port);
        }

        @Override
        public String stopSignal() {
            return postgres.stopSignal();
        }
    }
}
