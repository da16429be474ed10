package dev.idgen.faults;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The long run: all targets at once, since a fault is mostly waiting. */
final class FaultSuite {
    private static final Duration LIMIT = Duration.ofHours(1);
    private static final Duration ALLOWANCE = Duration.ofSeconds(1);

    private FaultSuite() {}

    /** Takes the seed, the rounds, the least ids, the output directory and the targets. Exits with 1 unless all is well. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        long seed = Long.parseLong(arguments[0]);
        int rounds = Integer.parseInt(arguments[1]);
        long ids = Long.parseLong(arguments[2]);
        Path directory = Files.createTempDirectory(Path.of(arguments[3]), "faults-");
        List<Target> targets = arguments[4].equals("all")
                ? List.of(Target.values())
                : Stream.of(arguments[4].split(",", -1))
                        .map(name -> Target.valueOf(name.strip().toUpperCase(Locale.ROOT)))
                        .toList();
        System.out.println("Seed " + seed + ". The logs are in " + directory + ".");

        long began = System.nanoTime();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Trial.Result>> trials = new ArrayList<>();
        for (Target target : targets) {
            long share = ids / targets.size() + 1;
            Trial trial = new Trial(
                    target, Fault.schedule(target, seed, rounds), seed, share, ALLOWANCE, UnaryOperator.identity());
            trials.add(threads.submit(() -> trial.run(directory.resolve(target.title))));
        }
        List<Trial.Result> results = new ArrayList<>();
        for (Future<Trial.Result> trial : trials) {
            try {
                results.add(trial.get(began + LIMIT.toNanos() - System.nanoTime(), NANOSECONDS));
            } catch (ExecutionException | TimeoutException e) {
                LoggerFactory.getLogger(FaultSuite.class).error("A target did not finish.", e);
            }
        }
        Report report = new Report(seed, Duration.ofNanos(System.nanoTime() - began), targets, results);
        Files.writeString(directory.resolve("report.md"), report.text());
        System.out.println(report.text());
        System.exit(report.passed() ? 0 : 1);
    }
}
