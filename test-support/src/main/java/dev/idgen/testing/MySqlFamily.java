package dev.idgen.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** MariaDB or MySQL from local binaries. They differ in how the data directory is made, and in a few options. */
record MySqlFamily(Path server, List<String> installer, List<String> ownOptions, boolean durable)
        implements ServerProgram {

    static MySqlFamily findMariaDb(boolean durable) {
        Optional<Path> server = Machine.find("mariadbd", "/usr/sbin", "/usr/libexec");
        Optional<Path> installer = Machine.find("mariadb-install-db");
        if (server.isEmpty() || installer.isEmpty()) {
            throw Unavailable.because(Engine.MARIADB, "install the MariaDB server");
        }
        return new MySqlFamily(
                server.get(),
                List.of(installer.get().toString(), "--no-defaults", "--skip-test-db", "--debug-no-sync"),
                durable ? List.of() : List.of("--debug-no-sync", "--innodb-log-file-size=16M"),
                durable);
    }

    static MySqlFamily findMySql(boolean durable) {
        Path server = Optional.ofNullable(System.getenv("IDGEN_MYSQLD"))
                .map(Path::of)
                .or(() -> Machine.find("mysqld", "/usr/sbin"))
                .filter(found ->
                        !Machine.run(List.of(found.toString(), "--version")).contains("MariaDB"))
                .orElseThrow(() ->
                        Unavailable.because(Engine.MYSQL, "start Docker, or set IDGEN_MYSQLD to MySQL's own mysqld"));
        return new MySqlFamily(
                server,
                List.of(server.toString(), "--no-defaults", "--initialize-insecure"),
                List.of("--mysqlx=OFF", "--skip-log-bin"),
                durable);
    }

    @Override
    public void initialize(Path directory) {
        Machine.run(withCommonOptions(installer, directory));
        String account = "'" + LocalServer.USER + "'@'%'";
        Machine.unchecked(() -> Files.write(
                directory.resolve("init.sql"),
                List.of(
                        "create user if not exists " + account + " identified by '" + LocalServer.PASSWORD + "';",
                        "grant all on *.* to " + account + " with grant option;")));
    }

    @Override
    public List<String> command(Path directory, int port) {
        List<String> command = withCommonOptions(List.of(server.toString(), "--no-defaults"), directory);
        command.addAll(ownOptions);
        command.addAll(List.of(
                "--port=" + port,
                "--bind-address=" + Machine.LOOPBACK,
                "--socket=" + directory.resolve("socket"),
                "--init-file=" + directory.resolve("init.sql"),
                "--character-set-server=utf8mb4",
                "--max-connections=300"));
        return command;
    }

    private List<String> withCommonOptions(List<String> start, Path directory) {
        List<String> command = new ArrayList<>(start);
        command.add("--datadir=" + directory.resolve("data"));
        // A starting server deletes the temporary tables that it finds, also those of its neighbours.
        command.add("--tmpdir=" + directory);
        command.add("--skip-name-resolve");
        command.add("--innodb-flush-log-at-trx-commit=" + (durable ? 1 : 0));
        if (Machine.isRoot()) {
            command.add("--user=root");
        }
        return command;
    }
}
