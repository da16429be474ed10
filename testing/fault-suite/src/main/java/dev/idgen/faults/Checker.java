package dev.idgen.faults;

import dev.idgen.faults.DuplicateRules.Verdict;
import dev.idgen.faults.Findings.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Judges every id and every call that the nodes of one target recorded. It works on runs, and samples nothing. */
final class Checker {
    private final Findings findings = new Findings();

    private Checker() {}

    /** @param allowance what a call may take beyond its timeout, besides the stalls measured in its JVM meanwhile */
    static Findings check(List<History> nodes, List<Rewind> rewinds, Duration allowance) {
        Checker checker = new Checker();
        nodes.forEach(node -> checker.checkCalls(node, allowance));
        for (String key : Node.KEYS) {
            List<IssuedIds> issues = new ArrayList<>();
            for (History node : nodes) {
                checker.checkRising(node, key);
                checker.traceToReservations(node, key, issues);
            }
            DuplicateRules rules = new DuplicateRules(rewinds, issues);
            issues.stream()
                    .collect(Collectors.groupingBy(
                            issue -> issue.run().first() % issue.run().stride()))
                    .values()
                    .forEach(ofOneResidue -> checker.checkUnique(ofOneResidue, rules));
        }
        return checker.findings;
    }

    private void checkCalls(History node, Duration allowance) {
        List<Event.SlowOrFailedCall> calls = new ArrayList<>(node.timeline().all(Event.SlowOrFailedCall.class));
        for (Journal.Contents thread : node.threads()) {
            thread.unfinishedCall()
                    .ifPresent(
                            began -> calls.add(new Event.SlowOrFailedCall(thread.key(), began, node.ended(), false)));
        }
        List<Event.Stalled> stalls = node.timeline().all(Event.Stalled.class);
        for (Event.SlowOrFailedCall call : calls) {
            long took = call.ended() - call.began();
            long stalled = stalls.stream()
                    .mapToLong(stall ->
                            Math.max(0, Math.min(stall.ended(), call.ended()) - Math.max(stall.began(), call.began())))
                    .sum();
            findings.addCall(took);
            if (took - stalled > Node.TIMEOUT.plus(allowance).toNanos()) {
                findings.add(
                        Violation.LATE_CALL,
                        "%s waited %d ms for %s, and was stalled for %d: %s"
                                .formatted(node.name(), took / 1_000_000, call.key(), stalled / 1_000_000, call));
            }
        }
    }

    private void checkRising(History node, String key) {
        node.threadsOf(key).map(Journal.Contents::runs).forEach(runs -> {
            for (int i = 1; i < runs.size(); i++) {
                requireAbove(runs.get(i - 1).last(), runs.get(i), node, key);
            }
        });
        // Between threads, a run must lie above all that had ended before it began.
        List<Run> byEnd = runsInOrder(node, key, Comparator.comparingLong(Run::ended));
        int over = 0;
        long highest = 0;
        for (Run run : runsInOrder(node, key, Comparator.comparingLong(Run::began))) {
            for (; over < byEnd.size() && byEnd.get(over).ended() < run.began(); over++) {
                highest = Math.max(highest, byEnd.get(over).last());
            }
            requireAbove(highest, run, node, key);
        }
    }

    private static List<Run> runsInOrder(History node, String key, Comparator<Run> order) {
        return node.threadsOf(key)
                .flatMap(thread -> thread.runs().stream())
                .sorted(order)
                .toList();
    }

    private void requireAbove(long earlier, Run run, History node, String key) {
        if (run.first() <= earlier) {
            findings.add(
                    Violation.NOT_RISING, "%s issued %s %d after %d".formatted(node.name(), key, run.first(), earlier));
        }
    }

    /** An id must come from a reservation that was confirmed to its process before the call returned. */
    private void traceToReservations(History node, String key, List<IssuedIds> issues) {
        NavigableMap<Long, List<Event.Reserved>> confirmed = node.timeline().all(Event.Reserved.class).stream()
                .filter(reservation -> reservation.key().equals(key))
                .collect(Collectors.groupingBy(Event.Reserved::ended, TreeMap::new, Collectors.toList()));
        node.threadsOf(key).flatMap(thread -> thread.runs().stream()).forEach(run -> {
            for (long id = run.first(); id <= run.last(); ) {
                Optional<Event.Reserved> source = latestWith(id, confirmed.headMap(run.ended(), true));
                if (source.isEmpty()) {
                    findings.add(Violation.NOT_RESERVED, "%s issued %s %d".formatted(node.name(), key, id));
                    return;
                }
                Run part = run.part(id, source.get().upTo());
                issues.add(new IssuedIds(node, part, source.get()));
                id = part.last() + run.stride();
            }
        });
    }

    /** The latest, because a process may have given up an earlier reservation of the same ids. */
    private static Optional<Event.Reserved> latestWith(long id, NavigableMap<Long, List<Event.Reserved>> byTime) {
        for (List<Event.Reserved> reservations : byTime.descendingMap().values()) {
            for (Event.Reserved reservation : reservations) {
                if (reservation.covers(id)) {
                    return Optional.of(reservation);
                }
            }
        }
        return Optional.empty();
    }

    private void checkUnique(List<IssuedIds> issues, DuplicateRules rules) {
        issues.sort(Comparator.comparingLong(issue -> issue.run().first()));
        List<IssuedIds> overlapping = new ArrayList<>();
        Map<Verdict, Long> countedUpTo = new EnumMap<>(Verdict.class);
        for (IssuedIds issue : issues) {
            Run run = issue.run();
            overlapping.removeIf(earlier -> earlier.run().last() < run.first());
            for (IssuedIds earlier : overlapping) {
                long last = Math.min(run.last(), earlier.run().last());
                Verdict verdict = rules.judge(earlier, issue, run.first(), last);
                Long counted = countedUpTo.get(verdict);
                long uncounted = counted == null ? run.first() : Math.max(run.first(), counted + run.stride());
                if (uncounted <= last) {
                    findings.addDuplicates(verdict, (last - uncounted) / run.stride() + 1);
                    countedUpTo.put(verdict, last);
                }
                if (verdict == Verdict.VIOLATION) {
                    findings.add(
                            Violation.DUPLICATE,
                            "%d to %d: %s, and %s".formatted(run.first(), last, describe(earlier), describe(issue)));
                }
            }
            overlapping.add(issue);
        }
    }

    private static String describe(IssuedIds issue) {
        return "%s at %d from %s".formatted(issue.node().name(), issue.run().lastBegan(), issue.reservation());
    }
}
