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
    private static final Set<String> ANNOUNCED = ConcurrentHashMap.newKeySet();

    // Surefire sends System.err to a file, but passes the process's own standard error on to the console.
    private static final PrintStream CONSOLE =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    private Unavailable() {}

    /** Skips the test, or fails it with {@code CI=true}. */
    static RuntimeException because(String server, String remedy) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            return new IllegalStateException("With CI=true the tests on " + server + " must run: " + remedy + ".");
        }
        return skip(server, remedy);
    }

    static TestAbortedException skip(String server, String reason) {
        String line = "Skipping the tests on " + server + ": " + reason + ".";
        if (ANNOUNCED.add(server)) {
            CONSOLE.println(line);
        }
        return new TestAbortedException(line);
    }
}
