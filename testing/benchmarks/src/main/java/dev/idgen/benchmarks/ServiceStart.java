package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the starter adds to the order service's start. The peer is the same service without idgen's jars, which starts
 * because Java ignores an annotation whose class is missing. The two take turns, each time in a new JVM.
 */
final class ServiceStart {
    private static final int PAIRS = Integer.getInteger("pairs", 28);
    private static final Path TARGET = Path.of("../../examples/order-service/target");
    private static final Pattern STARTED = Pattern.compile("Started OrderService in .* running for ([\\d.]+)");

    private ServiceStart() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        String with = classPath(entry -> true);
        String without = classPath(Predicate.not(ServiceStart::isIdgens));
        // Fills the operating system's file cache.
        millisToStart(with);

        double[] plain = new double[PAIRS];
        double[] added = new double[PAIRS];
        for (int i = 0; i < PAIRS; i++) {
            boolean peerFirst = i % 2 == 0;
            double first = millisToStart(peerFirst ? without : with);
            double second = millisToStart(peerFirst ? with : without);
            plain[i] = peerFirst ? first : second;
            added[i] = peerFirst ? second - first : first - second;
        }
        Arrays.sort(plain);
        Arrays.sort(added);
        // Each pair falls below the true median as often as a coin shows heads, whatever the noise looks like.
        int outside = (int) Math.max(0, (PAIRS - 1.96 * Math.sqrt(PAIRS) - 1) / 2);
        Markdown.table(
                "The order service's start", "Pairs", "Without idgen (ms)", "Added (ms)", "95% interval (ms)", "Ratio");
        Markdown.row(
                String.valueOf(PAIRS),
                number(plain[PAIRS / 2], 0),
                number(added[PAIRS / 2], 0),
                number(added[outside], 0) + " to " + number(added[PAIRS - 1 - outside], 0),
                number(1 + added[PAIRS / 2] / plain[PAIRS / 2], 3));
    }

    private static String classPath(Predicate<String> wanted) throws IOException {
        Stream<String> jars =
                Stream.of(Files.readString(TARGET.resolve("classpath.txt")).split(File.pathSeparator));
        return Stream.concat(Stream.of(TARGET.resolve("classes").toString()), jars.filter(wanted))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static boolean isIdgens(String jar) {
        return Path.of(jar).getFileName().toString().startsWith("idgen-");
    }

    /** The JVM's age when Boot reports the start. With no optimising compiler in the background, it varies less. */
    private static double millisToStart(String classPath) throws IOException, InterruptedException {
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xms512m",
                "-classpath",
                classPath,
                "dev.idgen.examples.service.OrderService",
                "--server.port=0");
        Process service = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader log = service.inputReader()) {
            return log.lines()
                    .map(STARTED::matcher)
                    .filter(Matcher::find)
                    .mapToDouble(line -> 1000 * Double.parseDouble(line.group(1)))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("The service did not start: " + command));
        } finally {
            service.destroyForcibly().waitFor();
        }
    }
}
