package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Refuses a store while two servers have its counters in use at once. Each would otherwise take the other's writes for
 * a failover, and the counters would leap until no id is left.
 *
 * <p>A move to a server is noted in that server's {@link ArrivalRecord}. A failover and a fail-back are one move to each
 * server, and go through at once. But when the counters keep returning to a server, its nodes stop taking them over.
 * They note in its record that they are waiting, and the nodes on the server that has the counters answer in theirs.
 * Both sides refuse for as long as they see the other's notes. The side that remains then goes on.
 *
 * <p>Servers that do not replicate show each other no notes. A process that itself reaches both goes by its own memory.
 */
final class SingleServerGuard {
    /** Two failovers, each with its fail-back. */
    private static final int MOVES_WITHOUT_WAIT = 4;

    private static final Duration SHORTEST_SILENCE = Duration.ofSeconds(15);
    private static final int POLLS_IN_A_SILENCE = 3;

    /** If the other server was only lagging, the next wait is twice as long, up to this many times. */
    private static final int MOST_DOUBLINGS = 4;

    private static final Duration BETWEEN_NOTES = Duration.ofSeconds(1);
    private static final int MOST_OTHERS = 8;

    /**
     * What one check has found.
     *
     * @param known the record at this process's last check
     * @param leastGeneration as in {@link ServerRecord#on}
     * @param lostChanges whether the process's witness went back
     * @param overwritten whether a counter is as it was before a leap that this process has seen
     */
    record Findings(Server server, ServerRecord known, int leastGeneration, boolean lostChanges, boolean overwritten) {}

    private final SegmentStore store;
    private final TimeSource clock;
    private final long silenceMillis;
    private final VisitedServers visited = new VisitedServers();

    private volatile Set<String> recordNames = Set.of();
    private volatile boolean refusing;
    private volatile long lastNote;
    private volatile int reconnectedInGeneration = -1;

    SingleServerGuard(SegmentStore store, TimeSource clock, Duration checkInterval) {
        this.store = store;
        this.clock = clock;
        this.silenceMillis = Math.max(SHORTEST_SILENCE.toMillis(), POLLS_IN_A_SILENCE * checkInterval.toMillis());
    }

    /** The records that the next reading should ask for. There are none until the counters have moved. */
    Set<String> recordNames() {
        return recordNames;
    }

    boolean isRefusing() {
        return refusing;
    }

    /** Whether {@link #admit} has anything to do with a reading in which nothing else has changed. */
    boolean hasNewsIn(Map<String, Counter> found) {
        long now = clock.epochMillis();
        ArrivalRecord own = ArrivalRecord.parse(found.get(ArrivalRecord.nameFor(visited.current())));
        return refusing
                || !recordNames.containsAll(namesOf(own.others()))
                || recordNames.stream()
                        .anyMatch(name -> ArrivalRecord.parse(found.get(name)).inUseUntil() > now);
    }

    /**
     * Throws unless the process may use the server that has answered.
     *
     * @param updateRecord brings the store's record up to date, once that is allowed
     */
    ServerRecord admit(
            Map<String, Counter> found, Findings findings, IfMissing ifMissing, Supplier<ServerRecord> updateRecord) {
        Admission admission = new Admission(found, findings, ifMissing);
        visited.onUsed(admission.here, admission.now);
        if (admission.isMove()) {
            // Read together, or a move that another node has made meanwhile would look like an earlier one.
            Set<String> names = Set.of(Keys.SERVER, ArrivalRecord.nameFor(admission.here));
            admission = new Admission(store.read(names), findings, ifMissing);
        }
        ServerRecord record = admission.isMove() ? admission.move(updateRecord) : admission.stay(updateRecord);
        refusing = false;
        return record;
    }

    /** One decision, from one reading. */
    private final class Admission {
        private final long now = clock.epochMillis();
        private final Map<String, ArrivalRecord> arrivals = new HashMap<>();
        private final Map<String, Counter> found;
        private final Findings findings;
        private final IfMissing ifMissing;
        private final ServerRecord stored;
        private final ServerRecord next;
        private final String here;

        Admission(Map<String, Counter> found, Findings findings, IfMissing ifMissing) {
            this.found = found;
            this.findings = findings;
            this.ifMissing = ifMissing;
            this.stored = ServerRecord.parse(found.get(Keys.SERVER), store);
            this.next = stored.on(Optional.of(findings.server), findings.leastGeneration, now);
            this.here = ArrivalRecord.shortName(next.server());
        }

        boolean isMove() {
            return next.generation() > stored.generation()
                    && (stored.namesAnotherThan(next) || findings.known.namesAnotherThan(next));
        }

        /** The counters are on this server already. */
        ServerRecord stay(Supplier<ServerRecord> updateRecord) {
            if (stored.generation() == 0 && !refusing) {
                return updateRecord.get();
            }
            ArrivalRecord own = load(Set.of(here), recordNames.contains(ArrivalRecord.nameFor(here)));
            load(own.others(), recordNames.containsAll(namesOf(own.others())));
            watch(own.others());
            // A counter that goes back without its witness was written by a server that has not heard of the move.
            if (findings.overwritten && own.isRecent(now) && next.generation() == stored.generation()) {
                awaitSilence(own);
            }
            if (isAnotherInUse()) {
                throw refusal(own.waitingSince());
            }
            return updateRecord.get();
        }

        /** The counters are about to start a new generation on this server. */
        ServerRecord move(Supplier<ServerRecord> updateRecord) {
            followAddress();
            load(Set.of(here), true);
            ArrivalRecord own = load(Set.of(previous()), false);
            load(arrivals.values().stream().flatMap(it -> it.others().stream()).toList(), false);
            boolean isReturn = own.isRecent(now) && (stored.namesAnotherThan(next) || visited.hasLeft(here));
            boolean lostChanges = findings.lostChanges
                    || stored.generation() < Math.max(own.generation(), findings.known.generation());
            int moves = stored.generation() - stored.losses().before();
            if (isReturn && (own.hasRefused() || lostChanges || moves >= MOVES_WITHOUT_WAIT)) {
                awaitSilence(own);
            }
            List<String> others = keepRecentOthers();
            ServerRecord record = updateRecord.get();
            ifMissing.getAndUpdate(store, ArrivalRecord.nameFor(here), row -> {
                ArrivalRecord last = ArrivalRecord.parse(row);
                return last.generation() == record.generation() && last.waitingSince() == 0
                        ? row
                        : last.next(record.generation(), others, now).replacing(row);
            });
            watch(others);
            return record;
        }

        private String previous() {
            return ArrivalRecord.shortName((stored.namesAnotherThan(next) ? stored : findings.known).server());
        }

        /** After a switch-over, an old connection may be all that keeps this process on the server that was left. */
        private void followAddress() {
            if (findings.known.server().equals(next.server()) && reconnectedInGeneration != stored.generation()) {
                reconnectedInGeneration = stored.generation();
                store.disconnect();
                throw new IdGenException("Another server has the counters of " + store + ", so idgen connects anew.");
            }
        }

        private void awaitSilence(ArrivalRecord own) {
            // A wait that has lapsed counts only if nobody has used the counters since.
            long since = own.waitingSince() > 0 && own.inUseUntil() >= stored.alive() ? own.waitingSince() : now;
            if (now - since < silenceMillis << Math.min(own.waits(), MOST_DOUBLINGS) || isAnotherInUse()) {
                throw refusal(since);
            }
        }

        private boolean isAnotherInUse() {
            return (refusing && visited.wasElsewhereSince(now - silenceMillis))
                    || arrivals.entrySet().stream()
                            .anyMatch(it ->
                                    !it.getKey().equals(here) && it.getValue().inUseUntil() > now);
        }

        /** Deletes the records of other servers that no longer matter, and returns the remaining servers. */
        private List<String> keepRecentOthers() {
            List<String> others = arrivals.entrySet().stream()
                    .filter(it -> !it.getKey().equals(here) && !it.getValue().equals(ArrivalRecord.NONE))
                    // The server that is being left may be about to write its record again.
                    .filter(it -> it.getValue().isRecent(now) || it.getKey().equals(previous()))
                    .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(it -> -it.arrived())))
                    .limit(MOST_OTHERS)
                    .map(Map.Entry::getKey)
                    .toList();
            arrivals.forEach((server, arrival) -> {
                if (!server.equals(here) && !others.contains(server) && !arrival.equals(ArrivalRecord.NONE)) {
                    IfMissing.LEAVE.getAndUpdate(store, ArrivalRecord.nameFor(server), row -> null);
                }
            });
            return others;
        }

        private void watch(List<String> others) {
            Set<String> servers = new HashSet<>(others);
            servers.add(here);
            recordNames = namesOf(servers);
        }

        /**
         * Adds these servers' records to {@link #arrivals}, and returns this server's.
         *
         * @param fromReading whether {@link #found} has asked for them
         */
        private ArrivalRecord load(Collection<String> servers, boolean fromReading) {
            Set<String> names = namesOf(servers);
            Map<String, Counter> rows = names.isEmpty() || fromReading ? found : store.read(names);
            if (!ServerNames.areSame(store.server(), Optional.of(findings.server))) {
                throw new IdGenException(store + " has moved to another server, so it is checked again.");
            }
            servers.forEach(it -> arrivals.put(it, ArrivalRecord.parse(rows.get(ArrivalRecord.nameFor(it)))));
            return arrivals.getOrDefault(here, ArrivalRecord.NONE);
        }

        private StoreSetupException refusal(long waitingSince) {
            refusing = true;
            if (Math.abs(now - lastNote) >= BETWEEN_NOTES.toMillis()) {
                lastNote = now;
                IfMissing.LEAVE.getAndUpdate(
                        store,
                        ArrivalRecord.nameFor(here),
                        row -> ArrivalRecord.parse(row)
                                .refusing(waitingSince, now + silenceMillis)
                                .replacing(row));
                // The next attempt goes wherever the address leads then.
                store.disconnect();
            }
            return StoreSetupException.wrongStore(
                    "The id counters in " + store + " keep moving between servers, so two seem to be in use at once, as"
                            + " with two masters or behind a round-robin balancer. Ids could repeat, so idgen reserves"
                            + " none.",
                    "Let all nodes reach the counters on one server, for instance with idgen.datasource.url. idgen goes"
                            + " on by itself once the other has been unused for " + silenceMillis / 1000 + " seconds.");
        }
    }

    private static Set<String> namesOf(Collection<String> servers) {
        return servers.stream().map(ArrivalRecord::nameFor).collect(Collectors.toUnmodifiableSet());
    }
}
