package dev.idgen.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** MariaDB or MySQL from local binaries. They differ in how the data directory is made, and in a few options. */
record MySqlFamily(Path server, List<String> installer, List<String> options) implements ServerProgram {

    static MySqlFamily findMariaDb(List<String> options) {
        Optional<Path> server = Machine.find("mariadbd", "/usr/sbin", "/usr/libexec");
        Optional<Path> installer = Machine.find("mariadb-install-db");
        if (server.isEmpty() || installer.isEmpty()) {
            throw Unavailable.because("MariaDB", "install the MariaDB server");
        }
        return new MySqlFamily(
                server.get(),
                List.of(installer.get().toString(), "--no-defaults", "--skip-test-db", "--debug-no-sync"),
                options);
    }

    static MySqlFamily findMySql(List<String> options) {
        Path server = Optional.ofNullable(System.getenv("IDGEN_MYSQLD"))
                .map(Path::of)
                .or(() -> Machine.find("mysqld", "/usr/sbin"))
                .filter(found -> !version(found).contains("MariaDB"))
                .orElseThrow(() -> Unavailable.because(
                        "MySQL", "set IDGEN_MYSQLD to MySQL's own mysqld, which .ci/install-mysql installs"));
        List<String> all = new ArrayList<>(List.of("--mysqlx=OFF", "--skip-log-bin"));
        all.addAll(options);
        return new MySqlFamily(server, List.of(server.toString(), "--no-defaults", "--initialize-insecure"), all);
    }

    private static String version(Path server) {
        return Machine.run(List.of(server.toString(), "--version"));
    }

    @Override
    public void initialize(Path directory) {
        Path template = Templates.get(version(server), empty -> Machine.run(withCommonOptions(installer, empty)));
        initializeFrom(template.resolve("data"), directory);
    }

    @Override
    public void initializeFrom(Path data, Path directory) {
        Machine.copy(data, directory.resolve("data"));
        // It holds MySQL's server_uuid, which no two servers may share.
        Machine.unchecked(() -> Files.deleteIfExists(directory.resolve("data/auto.cnf")));
        String account = "'" + LocalServer.USER + "'@'%'";
        Machine.unchecked(() -> Files.write(
                directory.resolve("init.sql"),
                List.of(
                        "set sql_log_bin = 0;",
                        "create user if not exists " + account + " identified by '" + LocalServer.PASSWORD + "';",
                        "grant all on *.* to " + account + " with grant option;")));
    }

    @Override
    public List<String> command(Path directory, int port) {
        List<String> command = withCommonOptions(List.of(server.toString(), "--no-defaults"), directory);
        command.addAll(List.of(
                "--port=" + port,
                "--server-id=" + port,
                "--bind-address=" + Machine.LOOPBACK,
                "--socket=" + directory.resolve("socket"),
                "--init-file=" + directory.resolve("init.sql"),
                "--character-set-server=utf8mb4",
                "--max-connections=300"));
        command.addAll(options);
        return command;
    }

    private static List<String> withCommonOptions(List<String> start, Path directory) {
        List<String> command = new ArrayList<>(start);
        command.add("--datadir=" + directory.resolve("data"));
        // A starting server deletes the temporary tables that it finds, also those of its neighbours.
        command.add("--tmpdir=" + directory);
        command.add("--skip-name-resolve");
        // Emulators lack the system calls for it.
        command.add("--innodb-use-native-aio=0");
        // A small log is quick to copy. MariaDB reads the first option, and MySQL the second.
        command.add("--loose-innodb-log-file-size=16M");
        command.add("--loose-innodb-redo-log-capacity=16M");
        if (Machine.isRoot()) {
            command.add("--user=root");
        }
        return command;
    }
}
