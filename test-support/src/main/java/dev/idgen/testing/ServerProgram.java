package dev.idgen.testing;

import java.nio.file.Path;
import java.util.List;

/** How one kind of server is set up and run. */
interface ServerProgram {
    /** Prepares an empty directory for the first start. */
    void initialize(Path directory);

    /** The command that serves from {@code directory} on a loopback port, and stays in the foreground. */
    List<String> command(Path directory, int port);

    /** The quickest signal that leaves nothing behind outside the directory. */
    default String stopSignal() {
        return "KILL";
    }
}
