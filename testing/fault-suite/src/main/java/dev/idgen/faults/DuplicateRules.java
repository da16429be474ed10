package dev.idgen.faults;

import static java.util.function.BinaryOperator.maxBy;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether ids that were issued twice are excused. They are only if no store could have known: the same server
 * was put back to an earlier state, and the process that reserved them again had no memory of the later one. The
 * evidence is what the suite did to the servers and what passed between nodes and stores; whether idgen noticed a rewind
 * plays no part.
 */
final class DuplicateRules {
    /** A node that stops polling must not keep its excuse for ever. */
    private static final Duration POLL_LIMIT = Duration.ofSeconds(20);

    /** Nor must one that polls and does not repair. One poll finds the rewind, and each key's repair may wait its turn. */
    static final int POLLS_TO_REPAIR = 1 + Node.KEYS.size();

    enum Verdict {
        BEFORE_THE_REPAIR,
        NO_RUNNING_OWNER,
        VIOLATION
    }

    /** A process that drew from reservations which a rewind erased, and lived to repair them. */
    private record Repairer(History node, long reservedUpTo, long repaired) {}

    private record Poll(History node, Rewind rewind, long after) {}

    private final List<Rewind> rewinds;
    private final List<IssuedIds> issues;
    private final List<Event.Reserved> reservations;
    private final Map<Rewind, List<Repairer>> repairers = new HashMap<>();
    private final Map<Poll, Long> polls = new HashMap<>();

    /** @param issues all of one key */
    DuplicateRules(List<Rewind> rewinds, List<IssuedIds> issues) {
        this.rewinds = rewinds;
        this.issues = issues;
        this.reservations =
                issues.stream().map(IssuedIds::reservation).distinct().toList();
    }

    /** Judges the ids from {@code first} to {@code last}, which both issues hold. */
    Verdict judge(IssuedIds one, IssuedIds other, long first, long last) {
        boolean inOrder = one.reservation().ended() <= other.reservation().ended();
        IssuedIds lost = inOrder ? one : other;
        IssuedIds again = inOrder ? other : one;
        Optional<Rewind> latest = rewinds.stream()
                .filter(rewind -> rewind.touches(again.reservation())
                        && rewind.began() < again.reservation().ended())
                .max(Comparator.comparingLong(Rewind::began));
        if (latest.isEmpty() || lost.node().equals(again.node())) {
            return Verdict.VIOLATION;
        }
        if (latest.get().erased(lost.reservation(), first)
                && !remembers(again.node(), latest.get())
                && cameBeforeTheRepair(lost, again, latest.get(), last)) {
            return Verdict.BEFORE_THE_REPAIR;
        }
        boolean unrepairable = rewinds.stream()
                .anyMatch(rewind -> rewind.began() <= latest.get().began()
                        && rewind.erased(lost.reservation(), first)
                        && !remembers(again.node(), rewind)
                        && repairersOf(rewind).isEmpty()
                        && !isReachedBetween(rewind, latest.get(), first));
        return unrepairable ? Verdict.NO_RUNNING_OWNER : Verdict.VIOLATION;
    }

    /** A process that had reserved there before the rewind has seen a later state, since every poll writes. */
    private static boolean remembers(History node, Rewind rewind) {
        return node.timeline()
                .latest(Event.Reserved.class, earlier -> rewind.touches(earlier) && earlier.ended() < rewind.began())
                .isPresent();
    }

    /** An unrepaired rewind explains an id only until the counter has come up to it again. */
    private boolean isReachedBetween(Rewind unrepaired, Rewind latest, long id) {
        return reservations.stream()
                .anyMatch(reservation -> unrepaired.touches(reservation)
                        && reservation.began() > unrepaired.ended()
                        && reservation.ended() < latest.began()
                        && reservation.upTo() >= id);
    }

    private boolean cameBeforeTheRepair(IssuedIds lost, IssuedIds again, Rewind rewind, long last) {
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
        return again.reservation().began() < covered
                && cameBeforePoll(again, rewind, covered)
                && running.stream()
                        .filter(repairer -> repairer.node().equals(lost.node()))
                        .allMatch(owner -> cameBeforePoll(lost, rewind, owner.repaired()));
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
        long due = polled(node, rewind, rewind.ended(), POLLS_TO_REPAIR);
        long repaired = node.timeline().all(Event.Floor.class).stream()
                .filter(change -> change.store() == lost.store()
                        && change.key().equals(lost.key())
                        && change.began() > rewind.ended()
                        && change.floor() >= lost.upTo())
                .mapToLong(Event.Floor::ended)
                .reduce(due, Math::min);
        return new Repairer(node, lost.upTo(), repaired);
    }

    private boolean cameBeforePoll(IssuedIds issue, Rewind rewind, long time) {
        long polled = polls.computeIfAbsent(
                new Poll(issue.node(), rewind, time), poll -> polled(issue.node(), rewind, time, 1));
        return issue.run().lastBegan() < polled;
    }

    /** When the node had polled that often after {@code time}, or should have. */
    private static long polled(History node, Rewind rewind, long time, int times) {
        long limit = Math.max(time, rewind.healed()) + POLL_LIMIT.toNanos();
        return Math.min(
                limit, node.timeline().polledAfter(rewind.store(), time, times).orElse(limit));
    }
}
