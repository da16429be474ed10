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
    private static final Set<Engine> ANNOUNCED = ConcurrentHashMap.newKeySet();

    // Surefire sends System.err to a file, but passes the process's own standard error on to the console.
    private static final PrintStream CONSOLE =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    private Unavailable() {}

    static RuntimeException because(Engine engine, String remedy) {
        if (Boolean.parseBoolean(System.getenv("CI")) && REQUIRED_IN_CI.contains(engine)) {
            return new IllegalStateException("With CI=true the tests on " + engine + " must run: " + remedy + ".");
        }
        String line = "Skipping the tests on " + engine + ": " + remedy + ".";
        if (ANNOUNCED.add(engine)) {
            CONSOLE.println(line);
        }
        return new TestAbortedException(line);
    }
}
