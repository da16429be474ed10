package dev.idgen.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the named benchmarks, or all of them, on servers of their own, and prints the results as Markdown. */
public final class Benchmarks {
    private Benchmarks() {}

    private interface Benchmark {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("next", Throughput::run);
        all.put("hibernate", () -> HibernateInserts.main(args));
        all.put("mybatis", () -> MyBatisInserts.main(args));
        all.put("generator", () -> MyBatisAgainstGenerator.main(args));
        all.put("heap", MyBatisHeap::run);
        all.put("latency", SlowStore::run);
        all.put("outage", Outage::run);
        all.put("keys", ManyKeys::run);
        all.put("fleet", Fleet::run);
        all.put("idle", IdleFleet::run);
        all.put("table", LargeTable::run);
        all.put("start", () -> ServiceStart.main(args));

        List<String> chosen = args[0].equals("all") ? List.copyOf(all.keySet()) : List.of(args[0].split("\\s*,\\s*"));
        if (!all.keySet().containsAll(chosen)) {
            throw new IllegalArgumentException("Choose from " + all.keySet() + ", not " + chosen);
        }
        System.out.printf(
                "Java %s, %s, %d cores%n",
                Runtime.version(),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors());
        for (Map.Entry<String, Benchmark> benchmark : all.entrySet()) {
            if (chosen.contains(benchmark.getKey())) {
                benchmark.getValue().run();
            }
        }
    }
}
