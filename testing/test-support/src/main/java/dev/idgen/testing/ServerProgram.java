package dev.idgen.testing;

import java.nio.file.Path;
import java.util.List;

/** How one kind of server is set up and run. */
interface ServerProgram {
    /** Prepares an empty directory for the first start. */
    void initialize(Path directory);

    /** Prepares an empty directory from a copy of another server's data, as an operator would for a new server. */
    default void initializeFrom(Path data, Path directory) {
        throw new UnsupportedOperationException(this + " cannot start from a copy.");
    }

    /** The command that serves from {@code directory} on a loopback port, and stays in the foreground. */
    List<String> command(Path directory, int port);

    /** The quickest signal that leaves nothing behind outside the directory. */
    default String stopSignal() {
        return "KILL";
    }
}
