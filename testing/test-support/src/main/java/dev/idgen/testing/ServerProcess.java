package dev.idgen.testing;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server of any kind with its own directory and loopback port. Signals go only to it and to its children. */
final class ServerProcess implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

    private final ServerProgram program;
    private final Path directory = Machine.temporaryDirectory();
    private final int port;
    private @Nullable Process process;
    private boolean closed;

    ServerProcess(ServerProgram program) {
        this(program, program::initialize);
    }

    private ServerProcess(ServerProgram program, Consumer<Path> initialize) {
        this.program = program;
        try {
            initialize.accept(directory);
        } catch (RuntimeException e) {
            Machine.delete(directory);
            throw e;
        }
        port = Machine.freePort();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "stop-server-" + port));
    }

    int port() {
        return port;
    }

    synchronized void start(BooleanSupplier ready) {
        Path log = directory.resolve("server.log");
        Process started = Machine.unchecked(new ProcessBuilder(program.command(directory, port))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))::start);
        process = started;
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!ready.getAsBoolean()) {
            if (!started.isAlive() || System.nanoTime() - deadline > 0) {
                kill();
                throw new IllegalStateException(
                        program + " did not start:\n" + Machine.unchecked(() -> Files.readString(log)));
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    /** A new server, not yet started, with this one's files as they are now. */
    synchronized ServerProcess copy() {
        freeze();
        try {
            return new ServerProcess(program, target -> program.initializeFrom(directory.resolve("data"), target));
        } finally {
            thaw();
        }
    }

    synchronized void freeze() {
        // The parent first, so that it forks no child that we miss.
        signal("STOP", false);
        signal("STOP", true);
    }

    synchronized void thaw() {
        signal("CONT", true);
    }

    synchronized void kill() {
        freeze();
        signal("KILL", true);
        awaitExit();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        thaw();
        signal(program.stopSignal(), false);
        awaitExit();
        Machine.delete(directory);
    }

    private void awaitExit() {
        if (process != null) {
            process.onExit().join();
        }
    }

    private void signal(String name, boolean childrenToo) {
        if (process == null || !process.isAlive()) {
            return;
        }
        // A child may have ended since it was listed, which is no failure.
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s " + name + " \"$@\" || true", "sh"));
        if (childrenToo) {
            process.descendants().forEach(child -> command.add(Long.toString(child.pid())));
        }
        command.add(Long.toString(process.pid()));
        Machine.run(command);
    }
}
