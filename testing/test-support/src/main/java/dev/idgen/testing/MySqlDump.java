package dev.idgen.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A backup of a MariaDB or MySQL database, made by MariaDB's {@code mysqldump} with its default options. */
public record MySqlDump(Path file) {
    public static MySqlDump of(TestDatabase database, Path file) {
        run("mariadb-dump", database, "--result-file=" + file);
        return new MySqlDump(file);
    }

    /** Drops the tables and makes them again. Throws at the first error. */
    public void loadInto(TestDatabase database) {
        run("mariadb", database, "--abort-source-on-error", "--execute=source " + file);
    }

    private static void run(String program, TestDatabase database, String... options) {
        Path client = Machine.find(program).orElseThrow(() -> Unavailable.because(program, "install MariaDB's client"));
        List<String> command = new ArrayList<>(List.of(
                client.toString(),
                "--no-defaults",
                "--protocol=tcp",
                "--host=" + database.address().getHost(),
                "--port=" + database.address().getPort(),
                "--user=" + database.user(),
                "--password=" + database.password()));
        command.addAll(List.of(options));
        command.add(database.name());
        Machine.run(command);
    }
}
