package dev.idgen.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A backup made by {@code pg_dump} of a database on a {@link LocalServer}. */
public record PostgresDump(Path file) {
    public static PostgresDump of(TestDatabase database, Path file) {
        run("pg_dump", database, "--format=custom", "--no-sync", "--file=" + file);
        return new PostgresDump(file);
    }

    /** Runs {@code pg_restore}, and throws at its first error. */
    public void restoreInto(TestDatabase database, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of("--exit-on-error", file.toString()));
        run("pg_restore", database, arguments.toArray(String[]::new));
    }

    private static void run(String program, TestDatabase database, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Postgres.find(List.of()).binaries().resolve(program).toString());
        command.add("--dbname=host=%s port=%d dbname=%s user=%s password=%s"
                .formatted(
                        Machine.LOOPBACK,
                        database.address().getPort(),
                        database.name(),
                        database.user(),
                        database.password()));
        command.addAll(List.of(arguments));
        Machine.run(command);
    }
}
