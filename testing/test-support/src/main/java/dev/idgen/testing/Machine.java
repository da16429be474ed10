package dev.idgen.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Files, ports and programs, without checked exceptions. */
final class Machine {
    static final String LOOPBACK = "127.0.0.1";

    private static final int NOBODY = 65534;

    private Machine() {}

    static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    /** For programs that refuse to run as root. Unlike su, setpriv leaves no process between us and the program. */
    static List<String> unprivileged(Path program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (isRoot()) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return command;
    }

    /** Gives a file to the user that {@link #unprivileged} programs run as. */
    static void giveToUnprivileged(Path file) {
        if (isRoot()) {
            unchecked(() -> Files.setAttribute(file, "unix:uid", NOBODY));
        }
    }

    /** Looks on the PATH and then in {@code elsewhere}. */
    static Optional<Path> find(String program, String... elsewhere) {
        String[] path = Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1);
        return Stream.concat(Arrays.stream(path), Arrays.stream(elsewhere))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Runs a program to its end and returns what it printed. */
    static String run(List<String> command) {
        return unchecked(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
            }
            return output;
        });
    }

    static int freePort() {
        return unchecked(() -> {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        });
    }

    static Path temporaryDirectory() {
        return unchecked(() -> Files.createTempDirectory("idgen-"));
    }

    /** Copies a directory with its owners and modes. The target must not exist. */
    static void copy(Path directory, Path target) {
        run(List.of("cp", "-Rp", directory.toString(), target.toString()));
    }

    static void delete(Path directory) {
        List<Path> childrenFirst = unchecked(() -> {
            try (Stream<Path> files = Files.walk(directory)) {
                return files.sorted(Comparator.reverseOrder()).toList();
            }
        });
        childrenFirst.forEach(file -> unchecked(() -> Files.deleteIfExists(file)));
    }

    static <T> T unchecked(Io<T> action) {
        try {
            return action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    interface Io<T> {
        T run() throws IOException;
    }
}
