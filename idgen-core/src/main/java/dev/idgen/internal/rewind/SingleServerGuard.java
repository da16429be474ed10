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
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
     * @param undoneLeap as in {@link LastSeenCounter#leapUndoneBy}
     */
    record Findings(
            Server server, ServerRecord known, int leastGeneration, boolean lostChanges, OptionalInt undoneLeap) {}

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
    boolean hasNewsIn(Map<String, Counter> found, int generation) {
        long now = clock.epochMillis();
        ArrivalRecord own = ArrivalRecord.parse(found.get(ArrivalRecord.nameFor(visited.current())));
        return refusing
                || !recordNames.containsAll(namesOf(own.others()))
                || recordNames.stream()
                        .map(name -> ArrivalRecord.parse(found.get(name)))
                        .anyMatch(arrival -> arrival.inUseUntil() > now || arrival.generation() > generation);
    }

    /**
     * Throws unless the process may use the server that has answered.
     *
     * @param updateRecord brings the store's record up to date and to at least the given generation
     */
    ServerRecord admit(
            Map<String, Counter> found,
            Findings findings,
            IfMissing ifMissing,
            IntFunction<ServerRecord> updateRecord) {
        Admission admission = new Admission(found, findings, ifMissing);
        visited.onUsed(admission.here, admission.now);
        if (admission.isMove()) {
            // Read together, or a move that another node has made meanwhile would look like an earlier one.
            Set<String> names = Set.of(Keys.SERVER, ArrivalRecord.nameFor(admission.here));
            admission = new Admission(store.read(names), findings, ifMissing);
        }
        ServerRecord record = admission.decide(updateRecord);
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

        ServerRecord decide(IntFunction<ServerRecord> updateRecord) {
            if (isMove()) {
                load(Set.of(here), true);
                return move(updateRecord);
            }
            if (stored.generation() > 0 || refusing) {
                ArrivalRecord own = load(Set.of(here), recordNames.contains(ArrivalRecord.nameFor(here)));
                load(own.others(), recordNames.containsAll(namesOf(own.others())));
                watch(own.others());
                // Replication drops or overwrites a change to the store's record if both servers have changed that.
                if (latestElsewhere() > stored.generation()) {
                    return move(updateRecord);
                }
                requireAlone(own);
            }
            return updateRecord.apply(findings.leastGeneration);
        }

        private void requireAlone(ArrivalRecord own) {
            // If this generation's leap is undone and nothing else, a server that has not heard of the move wrote it.
            if (findings.undoneLeap.equals(OptionalInt.of(next.generation())) && own.isRecent(now)) {
                awaitSilence(own);
            }
            if (isAnotherInUse()) {
                throw refusal(own.waitingSince());
            }
        }

        /** Starts a new generation on this server, unless the counters have come back once too often. */
        private ServerRecord move(IntFunction<ServerRecord> updateRecord) {
            followAddress();
            ArrivalRecord own = load(previous(), false);
            load(
                    arrivals.values().stream()
                            .flatMap(it -> it.others().stream())
                            .filter(it -> !it.equals(here))
                            .toList(),
                    false);
            int elsewhere = latestElsewhere();
            boolean wereAway = stored.namesAnotherThan(next) || visited.hasLeft(here) || elsewhere > own.generation();
            boolean lostChanges = findings.lostChanges
                    || stored.generation()
                            < Math.max(own.generation(), Math.max(elsewhere, findings.known.generation()));
            boolean tooOften = stored.generation() - stored.losses().before() >= MOVES_WITHOUT_WAIT;
            if (own.isRecent(now) && wereAway && (own.hasRefused() || lostChanges || tooOften)) {
                awaitSilence(own);
            }
            List<String> others = keepRecentOthers();
            ServerRecord record = updateRecord.apply(Math.max(findings.leastGeneration, elsewhere + 1));
            ifMissing.getAndUpdate(store, ArrivalRecord.nameFor(here), row -> {
                ArrivalRecord last = ArrivalRecord.parse(row);
                return last.generation() == record.generation() && last.waitingSince() == 0
                        ? row
                        : last.next(record.generation(), others, now).replacing(row);
            });
            watch(others);
            return record;
        }

        /** The server that the counters, or at least this process, are coming from. */
        private List<String> previous() {
            return Stream.of(stored, findings.known)
                    .filter(record -> record.namesAnotherThan(next))
                    .map(record -> ArrivalRecord.shortName(record.server()))
                    .limit(1)
                    .toList();
        }

        private Stream<ArrivalRecord> elsewhere() {
            return arrivals.entrySet().stream()
                    .filter(it -> !it.getKey().equals(here))
                    .map(Map.Entry::getValue);
        }

        /** The latest generation that a move to another server has started. */
        private int latestElsewhere() {
            return elsewhere().mapToInt(ArrivalRecord::generation).max().orElse(0);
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
                    || elsewhere().anyMatch(arrival -> arrival.inUseUntil() > now);
        }

        /** Deletes the records of other servers that no longer matter, and returns the remaining servers. */
        private List<String> keepRecentOthers() {
            Stream<String> recent = arrivals.entrySet().stream()
                    .filter(it -> !it.getKey().equals(here) && it.getValue().isRecent(now))
                    .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(it -> -it.arrived())))
                    .map(Map.Entry::getKey);
            // The server that is being left may be about to write its record, however old that is.
            List<String> others = Stream.concat(previous().stream(), recent)
                    .distinct()
                    .limit(MOST_OTHERS)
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
