package dev.idgen.internal.rewind;

import dev.idgen.internal.rewind.SingleServerGuard.Findings;
import java.time.Duration;

/**
 * What one reading means for the server that has answered: whether the counters are moving here, and whether another
 * server seems to be in use too. Times are in epoch milliseconds.
 *
 * @param stored the store's record as it was read
 * @param next what that record must become on this server
 * @param lastPoll when this process last read here without finding news, or 0 if it has only just come here
 * @param hasLeftBefore whether this process has used this server and then another within the hour
 */
record ServerState(
        Findings findings,
        ServerRecord stored,
        ServerRecord next,
        Arrivals arrivals,
        long lastPoll,
        boolean hasLeftBefore,
        long now) {
    /** Two failovers, each with its fail-back. */
    private static final int MOVES_WITHOUT_WAIT = 4;

    private static final Duration CLOCKS_DIFFER_BY = Duration.ofSeconds(1);

    /** Replication that has just caught up after an hour must not stop the inserts for two more. */
    private static final Duration LONGEST_FIRST_LAG = Duration.ofMinutes(5);

    /** The store's record alone may not show a move, since replication can drop or overwrite a change to it. */
    boolean showsMove() {
        boolean comesFromElsewhere =
                next.generation() > stored.generation() && arrivals.previous().isPresent();
        return (comesFromElsewhere || arrivals.generationElsewhere() > stored.generation()) && !isRecordOverwritten();
    }

    /**
     * Whether a late change from the server that was left has undone the move here in the store's record. While the
     * counters have their {@link CounterCopies}, it is enough to write the record again.
     */
    boolean isRecordOverwritten() {
        ArrivalRecord own = arrivals.own();
        return own.generation() > Math.max(stored.generation(), arrivals.generationElsewhere())
                && own.generation() >= next.generation()
                && now - own.arrived() < ArrivalRecord.RECENT.toMillis();
    }

    /** The latest generation that has begun on any server. */
    int latestGeneration() {
        return Math.max(stored.generation(), Math.max(arrivals.own().generation(), arrivals.generationElsewhere()));
    }

    /** Whether a move here is one that failovers and fail-backs do not explain. */
    boolean isSuspectMove() {
        boolean usedAfterCountersLeft =
                arrivals.hasNews() && lastUsedHere() - arrivals.changedElsewhere() > CLOCKS_DIFFER_BY.toMillis();
        if (usedAfterCountersLeft || arrivals.isContested(now)) {
            return true;
        }
        if (isSecondArrivalWithinTheHour()) {
            return arrivals.own().refused() > 0 || hasLostChanges() || hasMovedTooOften();
        }
        // The server that had the counters first has no record of an arrival.
        return hasMovedTooOften() && now - lastPoll < ArrivalRecord.RECENT.toMillis();
    }

    private boolean isSecondArrivalWithinTheHour() {
        boolean wereAway = stored.namesAnotherThan(next)
                || hasLeftBefore
                || arrivals.generationElsewhere() > arrivals.own().generation();
        return wereAway && arrivals.own().isRecent(now);
    }

    private boolean hasLostChanges() {
        return findings.lostChanges()
                || stored.generation()
                        < Math.max(latestGeneration(), findings.known().generation());
    }

    private boolean hasMovedTooOften() {
        return stored.losses().areRecent(now)
                && stored.generation() - stored.losses().before() >= MOVES_WITHOUT_WAIT;
    }

    /** The last time that a node is known to have used this server without finding the news that has now come. */
    private long lastUsedHere() {
        return Math.max(lastPoll, stored.namesAnotherThan(next) ? 0 : stored.alive());
    }

    /** When the other servers were last heard of during this server's wait, or now if the wait is only beginning. */
    long silentSince(long silenceMillis) {
        ArrivalRecord own = arrivals.own();
        // A wait that nobody has kept up counts only if nobody has used the counters since.
        boolean isKeptUp = own.waitingSince() > 0 && own.refused() + silenceMillis >= stored.alive();
        return isKeptUp && !arrivals.hasNews() ? own.waitingSince() : now;
    }

    /**
     * The most that replication can have delayed the other servers' news during this wait. More than a few minutes count
     * only if the nodes here have been refused before, and more than an hour never does.
     */
    long lag() {
        // Nodes that went on using this server would have renewed its record, so a longer gap is idleness and no lag.
        long hereBy = Math.min(now, lastUsedHere() + ServerRecord.RENEW_AFTER.toMillis());
        long ofNews = arrivals.hasNews() ? hereBy - arrivals.changedElsewhere() : 0;
        ArrivalRecord own = arrivals.own();
        Duration longest = own.wasRefusedRecently(now) ? ArrivalRecord.RECENT : LONGEST_FIRST_LAG;
        return Math.max(Math.min(ofNews, longest.toMillis()), own.isWaiting(now) ? own.lag() : 0);
    }

    /** Until the other server's nodes have answered, they may not know of us. Our note and their answer both lag. */
    long timeToAnswer() {
        return arrivals.waitingElsewhere(now).isEmpty() ? 2 * lag() : 0;
    }

    /** The generation that a move here starts. */
    int generationOfMove() {
        int generation = Math.max(findings.leastGeneration(), latestGeneration() + 1);
        // When replication pauses, two sides that wait go on at once. One skips a generation, and so gets other ids.
        boolean skips = arrivals.waitingElsewhere(now).stream().anyMatch(it -> it.compareTo(arrivals.here()) < 0);
        return skips ? generation + 1 : generation;
    }
}
