package dev.idgen.faults;

import dev.idgen.faults.DuplicateRules.Verdict;
import dev.idgen.faults.Findings.Violation;
import dev.idgen.faults.Trial.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The outcome of a long run, in Markdown. */
record Report(long seed, Duration time, List<Target> targets, List<Result> results) {
    boolean passed() {
        return problems().isEmpty();
    }

    private List<String> problems() {
        List<String> problems = new ArrayList<>();
        for (Target target : targets) {
            if (results.stream().noneMatch(result -> result.target() == target)) {
                problems.add(target.title + " did not finish.");
            }
        }
        for (Result result : results) {
            result.findings().examples().forEach(example -> problems.add(result.target().title + ", " + example));
        }
        return problems;
    }

    String text() {
        List<String> lines = new ArrayList<>();
        lines.add("%s. Seed %d, %d s, Java %s on %s %s with %d cores."
                .formatted(
                        passed() ? "Passed" : "FAILED",
                        seed,
                        time.toSeconds(),
                        System.getProperty("java.version"),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors()));
        problems().forEach(problem -> lines.add("- " + problem));
        lines.addAll(byTarget());
        lines.addAll(byFault());
        return String.join("\n", lines) + "\n";
    }

    private List<String> byTarget() {
        List<String> titles = new ArrayList<>(List.of(""));
        results.forEach(result -> titles.add(result.target().title));
        titles.add("All");
        long[] longestCalls = results.stream()
                .mapToLong(result -> result.findings().longestCall() / 1_000_000)
                .toArray();
        return List.of(
                header(titles),
                sum("Ids", Result::ids),
                sum("Faults", result -> result.effect().faults()),
                sum("Processes", Result::processes),
                duplicates("**Duplicates that nothing excuses**", Verdict.VIOLATION),
                duplicates("Excused: rewound in place, before the repair", Verdict.BEFORE_THE_REPAIR),
                duplicates("Excused: rewound in place, no owner running", Verdict.NO_RUNNING_OWNER),
                violations("Runs that did not rise", Violation.NOT_RISING),
                violations("Runs without a confirmed reservation", Violation.NOT_RESERVED),
                violations("Late calls", Violation.LATE_CALL),
                row(
                        "Longest call, ms (timeout " + Node.TIMEOUT.toMillis() + ")",
                        LongStream.concat(LongStream.of(longestCalls), LongStream.of(longestCalls).max().stream())),
                sum("Calls that failed", result -> result.effect().failedCalls()),
                sum("Commits whose reply was lost", Result::lostReplies),
                sum("Rewinds hidden by a newcomer", Result::hiddenRewinds),
                sum("Crashes that lost reservations", Result::crashesWithLosses),
                sum("Counter repairs", result -> result.effect().countersRepaired()));
    }

    private List<String> byFault() {
        List<String> lines = new ArrayList<>();
        lines.add(header(List.of(
                "Fault", "Times", "Felt", "Failed store calls", "Failed calls", "Rewinds noticed", "Counter repairs")));
        for (Fault.Kind kind : Fault.Kind.values()) {
            Effect effect = results.stream()
                    .map(result -> result.effects().getOrDefault(kind, Effect.NONE))
                    .reduce(Effect.NONE, Effect::plus);
            lines.add(row(
                    kind.title,
                    LongStream.of(
                            effect.faults(),
                            effect.felt(),
                            effect.failedStoreCalls(),
                            effect.failedCalls(),
                            effect.rewindsNoticed(),
                            effect.countersRepaired())));
        }
        return lines;
    }

    private String duplicates(String title, Verdict verdict) {
        return sum(title, result -> result.findings().duplicates(verdict));
    }

    private String violations(String title, Violation kind) {
        return sum(title, result -> result.findings().count(kind));
    }

    private String sum(String title, ToLongFunction<Result> measure) {
        long all = results.stream().mapToLong(measure).sum();
        return row(title, LongStream.concat(results.stream().mapToLong(measure), LongStream.of(all)));
    }

    private static String header(List<String> titles) {
        return "\n" + cells(titles) + "\n|---|" + String.join("", Collections.nCopies(titles.size() - 1, "--:|"));
    }

    private static String row(String title, LongStream values) {
        return cells(Stream.concat(Stream.of(title), values.mapToObj(value -> String.format(Locale.ROOT, "%,d", value)))
                .toList());
    }

    private static String cells(List<String> texts) {
        return "| " + String.join(" | ", texts) + " |";
    }
}
