package dev.idgen.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Times contenders that do the same work, and prints each one's median time and its ratio to the first one's.
 *
 * <p>Every round runs each contender once and starts one place further on, so that neither a drifting machine nor a
 * place in the order favours any of them. The ratio is taken within each round, and the median round counts.
 */
final class Race {
    private final String title;
    private final List<Contender> contenders = new ArrayList<>();

    private record Contender(String name, Runnable preparation, Runnable work) {}

    Race(String title) {
        this.title = title;
    }

    /** Adds a contender. Its {@code preparation} runs before each timing of its {@code work}, and is not timed. */
    Race add(String name, Runnable preparation, Runnable work) {
        contenders.add(new Contender(name, preparation, work));
        return this;
    }

    /** Returns each contender's ratio by its name, in the order of entry. */
    Map<String, Double> run(int warmUpRounds, int rounds) {
        measure(warmUpRounds);
        double[][] millis = measure(rounds);

        System.out.printf("%n### %s%n%n", title);
        System.out.printf("| | Median of %d (ms) | Middle half (ms) | Ratio |%n|---|--:|--:|--:|%n", rounds);
        Map<String, Double> ratios = new LinkedHashMap<>();
        for (int i = 0; i < millis.length; i++) {
            double[] times = millis[i];
            double ratio = quantile(
                    IntStream.range(0, rounds)
                            .mapToDouble(round -> times[round] / millis[0][round])
                            .toArray(),
                    0.5);
            ratios.put(contenders.get(i).name(), ratio);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.1f to %.1f | %.2f |%n",
                    contenders.get(i).name(),
                    quantile(millis[i], 0.5),
                    quantile(millis[i], 0.25),
                    quantile(millis[i], 0.75),
                    ratio);
        }
        return ratios;
    }

    private double[][] measure(int rounds) {
        double[][] millis = new double[contenders.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int place = 0; place < contenders.size(); place++) {
                int i = (round + place) % contenders.size();
                millis[i][round] = time(contenders.get(i));
            }
        }
        return millis;
    }

    private static double time(Contender contender) {
        contender.preparation().run();
        System.gc(); // Nobody pays for a predecessor's garbage.
        long start = System.nanoTime();
        contender.work().run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double quantile(double[] values, double share) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        double position = share * (sorted.length - 1);
        double below = sorted[(int) position];
        return below + (sorted[(int) Math.ceil(position)] - below) * (position % 1);
    }
}
