package dev.idgen.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last release of idgen, for tests that run it beside today's code. Each module is taken from the repository's
 * history and compiled once, into the root's {@code target}. It uses the libraries on the test's class path.
 *
 * <p>In a clone without that history the test fails. Mark it {@link FullTier}.
 */
public final class Release {
    public static final String COMMIT = "41334ba";

    /** How a run of the command ended. {@code output} has both standard output and standard error. */
    public record Outcome(int exitCode, String output) {}

    private Release() {}

    /** Runs the released command in a JVM of its own, with no input. The test needs the libraries of idgen-cli. */
    public static Outcome command(Map<String, String> environment, String... arguments) {
        String classPath = classPath(build("idgen-core", "idgen-redis", "idgen-cli"));
        List<String> command = new ArrayList<>(
                List.of(jdkTool("java"), "-XX:TieredStopAtLevel=1", "-cp", classPath, "dev.idgen.cli.Main"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
        return Machine.unchecked(() -> {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(process.onExit().join().exitValue(), output);
        });
    }

    /** A loader that has these modules of the release, each listed after those that it needs, and none of today's. */
    public static ClassLoader loaderOf(String... modules) {
        URL[] urls = build(modules).stream()
                .map(classes -> Machine.unchecked(() -> classes.toUri().toURL()))
                .toArray(URL[]::new);
        return new URLClassLoader(COMMIT, urls, new LibrariesOnly());
    }

    private static final class LibrariesOnly extends ClassLoader {
        LibrariesOnly() {
            super(Release.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("dev.idgen.")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }

        @Override
        public @Nullable URL getResource(String name) {
            return name.startsWith("dev/idgen/") ? null : super.getResource(name);
        }
    }

    /** Returns the directory of each module's classes. */
    private static synchronized List<Path> build(String... modules) {
        Path root = repository();
        List<Path> built = new ArrayList<>();
        for (String module : modules) {
            Path classes = root.resolve("target").resolve("release-" + COMMIT).resolve(module);
            if (!Files.isDirectory(classes)) {
                compile(root, module, built, classes);
            }
            built.add(classes);
        }
        return built;
    }

    private static Path repository() {
        Tier.requireFull("the release " + COMMIT);
        try {
            Machine.run(List.of("git", "cat-file", "-e", COMMIT + "^{commit}"));
            return Path.of(
                    Machine.run(List.of("git", "rev-parse", "--show-toplevel")).strip());
        } catch (RuntimeException e) {
            throw Unavailable.because("the release " + COMMIT, "install git, and clone with the whole history");
        }
    }

    private static void compile(Path root, String module, List<Path> needed, Path target) {
        Path work =
                Machine.unchecked(() -> Files.createTempDirectory(Files.createDirectories(target.getParent()), module));
        String archive = work.resolve("main.tar").toString();
        Machine.run(
                List.of("git", "-C", root.toString(), "archive", "-o", archive, COMMIT + ":" + module + "/src/main"));
        Machine.run(List.of("tar", "-xf", archive, "-C", work.toString()));

        // The classes go beside the resources, so that one directory holds the module.
        Path classes = work.resolve("resources");
        List<String> javac = new ArrayList<>(List.of(jdkTool("javac"), "-J-XX:TieredStopAtLevel=1", "-proc:none"));
        javac.addAll(
                List.of("--release", "17", "-encoding", "UTF-8", "-cp", classPath(needed), "-d", classes.toString()));
        javac.addAll(Machine.unchecked(() -> {
            try (Stream<Path> files = Files.walk(work.resolve("java").resolve("dev"))) {
                return files.filter(Files::isRegularFile).map(Path::toString).toList();
            }
        }));
        Machine.run(javac);

        // Moved only now, so that a build that was cut short is never taken for a whole one.
        Machine.unchecked(() -> Files.move(classes, target));
        Machine.delete(work);
    }

    /** The release's classes come first, so they hide today's. */
    private static String classPath(List<Path> released) {
        List<String> entries =
                new ArrayList<>(released.stream().map(Path::toString).toList());
        entries.add(System.getProperty("java.class.path"));
        return String.join(File.pathSeparator, entries);
    }

    private static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
