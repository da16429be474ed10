package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Ids per second against a bare AtomicLong. The contenders' forks take turns, so that a drifting machine favours none,
 * and the median fork counts.
 */
final class Throughput {
    private static final int[] THREADS = {1, 2, 8};
    private static final int FORKS = 3;
    private static final List<Contender> CONTENDERS = List.of(
            new Contender("atomicLong", "mariadb", "AtomicLong"),
            new Contender("idgen", "mariadb", "idgen"),
            new Contender("idgen", "stripes", "idgen on 3 stripes"),
            new Contender("idgen", "redis", "idgen on Redis"),
            new Contender("cosId", "mariadb", "CosId chain"),
            new Contender("queue", "mariadb", "Producer and queue"),
            new Contender("idgenBulk", "mariadb", "idgen next(1000), per id"));

    private Throughput() {}

    private record Contender(String method, String store, String name) {}

    private record Fork(Contender contender, double idsPerSecond, double bytesPerId) {}

    static void run() throws RunnerException {
        try (LocalServer server = LocalServer.mariadb();
                TestDatabase database = server.newDatabase();
                RedisServer redis = RedisServer.durable()) {
            String[] jvmArguments = {
                "-Durl=" + database.url(),
                "-Duser=" + database.user(),
                "-Dpassword=" + database.password(),
                "-Dredis=" + redis.uri()
            };
            Markdown.table("Ids per second", "", "Threads", "Million ids/s", "Range of forks", "Ratio", "Bytes per id");
            for (int threads : THREADS) {
                List<Fork> forks = new ArrayList<>();
                for (int round = 0; round < FORKS; round++) {
                    for (Contender contender : CONTENDERS) {
                        forks.add(fork(contender, threads, jvmArguments));
                    }
                }
                report(threads, forks);
            }
        }
    }

    private static Fork fork(Contender contender, int threads, String[] jvmArguments) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(NextId.class.getName() + "." + contender.method() + "$")
                        .threads(threads)
                        .forks(1)
                        .warmupIterations(2)
                        .warmupTime(TimeValue.seconds(1))
                        .measurementIterations(3)
                        .measurementTime(TimeValue.seconds(1))
                        .addProfiler(GCProfiler.class)
                        .jvmArgsAppend(jvmArguments)
                        .jvmArgsPrepend("-Dstore=" + contender.store())
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        var allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
        return new Fork(
                contender, result.getPrimaryResult().getScore(), allocated == null ? Double.NaN : allocated.getScore());
    }

    private static void report(int threads, List<Fork> forks) {
        double baseline = sorted(forks, CONTENDERS.get(0), Fork::idsPerSecond)[FORKS / 2];
        for (Contender contender : CONTENDERS) {
            double[] speeds = sorted(forks, contender, Fork::idsPerSecond);
            double ratio = speeds[FORKS / 2] / baseline;
            Markdown.row(
                    contender.name(),
                    String.valueOf(threads),
                    number(speeds[FORKS / 2] / 1e6, 1),
                    number(speeds[0] / 1e6, 1) + " to " + number(speeds[FORKS - 1] / 1e6, 1),
                    number(ratio, 2),
                    number(sorted(forks, contender, Fork::bytesPerId)[FORKS / 2], 4));
        }
    }

    private static double[] sorted(List<Fork> forks, Contender contender, ToDoubleFunction<Fork> figure) {
        return forks.stream()
                .filter(fork -> fork.contender().equals(contender))
                .mapToDouble(figure)
                .sorted()
                .toArray();
    }
}
