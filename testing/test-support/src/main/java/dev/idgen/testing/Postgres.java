package dev.idgen.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** PostgreSQL from local binaries. */
record Postgres(Path binaries, List<String> options) implements ServerProgram {
    static Postgres find(List<String> options) {
        // Debian keeps the server off the PATH.
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        String[] newestFirst = Arrays.stream(versions)
                .map(version -> version + "/bin")
                .sorted(Comparator.reverseOrder())
                .toArray(String[]::new);
        Path initdb = Machine.find("initdb", newestFirst)
                .orElseThrow(() -> Unavailable.because("PostgreSQL", "install the PostgreSQL server"));
        return new Postgres(Machine.unchecked(initdb::toRealPath).resolveSibling(""), options);
    }

    @Override
    public void initialize(Path directory) {
        Path password = Machine.unchecked(() -> Files.writeString(directory.resolve("password"), LocalServer.PASSWORD));
        Machine.giveToUnprivileged(directory);
        Machine.giveToUnprivileged(password);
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
        List<String> command = unprivileged(
                "postgres",
                "-D",
                directory.resolve("data").toString(),
                "--port=" + port,
                "--listen_addresses=" + Machine.LOOPBACK,
                "--unix_socket_directories=",
                "--max_connections=300");
        command.addAll(options);
        return command;
    }

    @Override
    public String stopSignal() {
        return "QUIT"; // KILL would leak its shared memory.
    }

    @Override
    public void initializeFrom(Path data, Path directory) {
        Machine.giveToUnprivileged(directory);
        Machine.copy(data, directory.resolve("data"));
        // The process that it names still runs, which would keep the copy from starting.
        Machine.unchecked(() -> Files.deleteIfExists(directory.resolve("data/postmaster.pid")));
    }

    private List<String> unprivileged(String program, String... arguments) {
        return Machine.unprivileged(binaries.resolve(program), arguments);
    }

    /** Starts from a base backup of the server at {@code followPort}, and streams from it until it is promoted. */
    record Replica(Postgres postgres, int followPort) implements ServerProgram {
        @Override
        public void initialize(Path directory) {
            Machine.giveToUnprivileged(directory);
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
        public void initializeFrom(Path data, Path directory) {
            postgres.initializeFrom(data, directory);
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
