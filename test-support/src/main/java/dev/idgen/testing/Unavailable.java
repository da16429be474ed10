package dev.idgen.testing;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.opentest4j.TestAbortedException;

/** What happens to a test whose database this machine lacks. */
final class Unavailable {
    private static final Set<Engine> REQUIRED_IN_CI = Set.of(Engine.MARIADB, Engine.POSTGRESQL);
    private static final Set<String> ANNOUNCED = ConcurrentHashMap.newKeySet();

    // Surefire sends System.err to a file, but passes the process's own standard error on to the console.
    private static final PrintStream CONSOLE =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    private Unavailable() {}

    static RuntimeException because(Engine engine, String remedy) {
        return because(engine.name(), REQUIRED_IN_CI.contains(engine), remedy);
    }

    static RuntimeException because(String server, boolean requiredInCi, String remedy) {
        if (Boolean.parseBoolean(System.getenv("CI")) && requiredInCi) {
            return new IllegalStateException("With CI=true the tests on " + server + " must run: " + remedy + ".");
        }
        String line = "Skipping the tests on " + server + ": " + remedy + ".";
        if (ANNOUNCED.add(server)) {
            CONSOLE.println(line);
        }
        return new TestAbortedException(line);
    }
}
