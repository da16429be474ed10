package dev.idgen.faults;

import static java.util.function.BinaryOperator.maxBy;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether ids that were issued twice fall inside the two stated limits of rewind repair. The evidence is what
 * the suite did to the servers and what passed between nodes and stores; whether idgen noticed a rewind plays no part.
 */
final class Limits {
    /** A node that stops looking must not keep its excuse for ever. */
    private static final Duration LOOK_LIMIT = Duration.ofSeconds(20);

    /** Nor must one that looks and does not repair. One look finds the rewind, and each key's repair may wait its turn. */
    static final int LOOKS_TO_REPAIR = 1 + Node.KEYS.size();

    enum Verdict {
        BEFORE_THE_LOOKS,
        NO_RUNNING_OWNER,
        VIOLATION
    }

    /** A process that drew from reservations which a rewind erased, and lived to repair them. */
    private record Repairer(History node, long reservedUpTo, long repaired) {}

    private record Look(History node, Rewind rewind, long after) {}

    private final List<Rewind> rewinds;
    private final List<Issue> issues;
    private final List<Event.Reserved> reservations;
    private final Map<Rewind, List<Repairer>> repairers = new HashMap<>();
    private final Map<Look, Long> looks = new HashMap<>();

    /** @param issues all of one key */
    Limits(List<Rewind> rewinds, List<Issue> issues) {
        this.rewinds = rewinds;
        this.issues = issues;
        this.reservations = issues.stream().map(Issue::reservation).distinct().toList();
    }

    /** Judges the ids from {@code first} to {@code last}, which both issues hold. */
    Verdict judge(Issue one, Issue other, long first, long last) {
        boolean inOrder = one.reservation().ended() <= other.reservation().ended();
        Issue lost = inOrder ? one : other;
        Issue again = inOrder ? other : one;
        Optional<Rewind> latest = rewinds.stream()
                .filter(rewind -> rewind.touches(again.reservation())
                        && rewind.began() < again.reservation().ended())
                .max(Comparator.comparingLong(Rewind::began));
        if (latest.isEmpty() || lost.node().equals(again.node())) {
            return Verdict.VIOLATION;
        }
        if (latest.get().erased(lost.reservation(), first) && cameBeforeTheLooks(lost, again, latest.get(), last)) {
            return Verdict.BEFORE_THE_LOOKS;
        }
        boolean unrepairable = rewinds.stream()
                .anyMatch(rewind -> rewind.began() <= latest.get().began()
                        && rewind.erased(lost.reservation(), first)
                        && repairersOf(rewind).isEmpty()
                        && !isReachedBetween(rewind, latest.get(), first));
        return unrepairable ? Verdict.NO_RUNNING_OWNER : Verdict.VIOLATION;
    }

    /** An unrepaired rewind explains an id only until the counter has come up to it again. */
    private boolean isReachedBetween(Rewind unrepaired, Rewind latest, long id) {
        return reservations.stream()
                .anyMatch(reservation -> unrepaired.touches(reservation)
                        && reservation.began() > unrepaired.ended()
                        && reservation.ended() < latest.began()
                        && reservation.upTo() >= id);
    }

    private boolean cameBeforeTheLooks(Issue lost, Issue again, Rewind rewind, long last) {
        List<Repairer> running = repairersOf(rewind);
        if (running.isEmpty()) {
            return false;
        }
        // A repair is sure to cover what its own process reserved. The rest is due once all of them have repaired.
        long covered = running.stream()
                .filter(repairer -> repairer.reservedUpTo() >= last)
                .mapToLong(Repairer::repaired)
                .min()
                .orElse(running.stream().mapToLong(Repairer::repaired).max().orElseThrow());
        return cameBeforeLook(again, rewind, covered)
                && running.stream()
                        .filter(repairer -> repairer.node().equals(lost.node()))
                        .allMatch(owner -> cameBeforeLook(lost, rewind, owner.repaired()));
    }

    private List<Repairer> repairersOf(Rewind rewind) {
        return repairers.computeIfAbsent(rewind, this::findRepairers);
    }

    private List<Repairer> findRepairers(Rewind rewind) {
        Map<History, Event.Reserved> highestLost = new HashMap<>();
        issues.stream()
                .filter(issue -> rewind.erased(issue.reservation(), issue.run().last()))
                .forEach(issue -> highestLost.merge(
                        issue.node(), issue.reservation(), maxBy(Comparator.comparingLong(Event.Reserved::upTo))));
        return highestLost.entrySet().stream()
                .map(owner -> repairer(owner.getKey(), owner.getValue(), rewind))
                .filter(repairer -> repairer.repaired() <= repairer.node().ended())
                .toList();
    }

    /** The repair counts as made when the store confirms it or when it is overdue, whichever is first. */
    private Repairer repairer(History node, Event.Reserved lost, Rewind rewind) {
        long due = looked(node, rewind, rewind.ended(), LOOKS_TO_REPAIR);
        long repaired = node.timeline().all(Event.Floor.class).stream()
                .filter(change -> change.store() == lost.store()
                        && change.key().equals(lost.key())
                        && change.began() > rewind.ended()
                        && change.floor() >= lost.upTo())
                .mapToLong(Event.Floor::ended)
                .reduce(due, Math::min);
        return new Repairer(node, lost.upTo(), repaired);
    }

    private boolean cameBeforeLook(Issue issue, Rewind rewind, long time) {
        long looked = looks.computeIfAbsent(
                new Look(issue.node(), rewind, time), look -> looked(issue.node(), rewind, time, 1));
        return issue.run().lastBegan() < looked;
    }

    /** When the node had looked that often after {@code time}, or should have. */
    private static long looked(History node, Rewind rewind, long time, int times) {
        long limit = Math.max(time, rewind.healed()) + LOOK_LIMIT.toNanos();
        return Math.min(
                limit, node.timeline().lookedAfter(rewind.store(), time, times).orElse(limit));
    }
}
