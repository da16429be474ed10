package dev.idgen.faults;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Decides whether ids that were issued twice fall inside the two stated limits of rewind repair. The evidence is what
 * the suite did to the servers and what passed between nodes and stores; whether idgen noticed a rewind plays no part.
 */
final class Limits {
    /** A node that stops looking must not keep its excuse for ever. */
    static final Duration LOOK_LIMIT = Duration.ofSeconds(20);

    enum Verdict {
        BEFORE_THE_LOOKS,
        NO_RUNNING_OWNER,
        VIOLATION
    }

    /** A process that drew from reservations which a rewind erased, and lived to look. */
    private record Repairer(long reservedUpTo, long looked) {}

    private record Look(History node, int store, long after) {}

    private final List<Rewind> rewinds;
    private final List<Issue> issues;
    private final List<Event.Reserved> reservations;
    private final Map<Rewind, List<Repairer>> repairers = new HashMap<>();
    private final Map<Look, OptionalLong> looks = new HashMap<>();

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
        // A repair is sure to cover what its own process reserved. The rest is due once all of them have looked.
        long repaired = running.stream()
                .filter(repairer -> repairer.reservedUpTo() >= last)
                .mapToLong(Repairer::looked)
                .min()
                .orElse(running.stream().mapToLong(Repairer::looked).max().orElseThrow());
        return cameBeforeLook(lost, rewind, rewind.ended()) && cameBeforeLook(again, rewind, repaired);
    }

    private List<Repairer> repairersOf(Rewind rewind) {
        return repairers.computeIfAbsent(rewind, this::findRepairers);
    }

    private List<Repairer> findRepairers(Rewind rewind) {
        Map<History, Long> reservedUpTo = new HashMap<>();
        issues.stream()
                .filter(issue -> rewind.erased(issue.reservation(), issue.run().last()))
                .forEach(issue ->
                        reservedUpTo.merge(issue.node(), issue.reservation().upTo(), Math::max));
        return reservedUpTo.entrySet().stream()
                .flatMap(owner -> {
                    OptionalLong looked = lookAfter(owner.getKey(), rewind, rewind.ended());
                    return looked.isPresent()
                            ? Stream.of(new Repairer(owner.getValue(), looked.getAsLong()))
                            : Stream.empty();
                })
                .toList();
    }

    private boolean cameBeforeLook(Issue issue, Rewind rewind, long time) {
        return issue.run().lastBegan() < lookAfter(issue.node(), rewind, time).orElse(Long.MAX_VALUE);
    }

    /** When the node had looked after {@code time}, or should have; empty if it ended first. */
    private OptionalLong lookAfter(History node, Rewind rewind, long time) {
        return looks.computeIfAbsent(new Look(node, rewind.store(), time), look -> {
            long limit = Math.max(time, rewind.healed()) + LOOK_LIMIT.toNanos();
            long looked = Math.min(
                    limit, node.timeline().lookedAfter(rewind.store(), time).orElse(limit));
            return looked <= node.ended() ? OptionalLong.of(looked) : OptionalLong.empty();
        });
    }
}
