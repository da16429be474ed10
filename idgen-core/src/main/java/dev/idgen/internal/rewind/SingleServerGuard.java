package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Refuses a store while two servers have its counters in use at once. Each would otherwise take the other's writes for
 * a failover, and the counters would leap until no id is left.
 *
 * <p>A move to a server is noted in that server's {@link ArrivalRecord}. A failover and a fail-back are one move to each
 * server, and go through at once. But when the counters keep returning to a server, its nodes stop taking them over.
 * They note each refusal in its record. The nodes on the server that has the counters see that, stop too, and note
 * their own refusals. Both sides refuse for as long as the other's notes keep coming. The side that remains goes on.
 *
 * <p>Servers that do not replicate show each other no notes. A process that itself reaches both goes by its own memory.
 */
final class SingleServerGuard {
    private static final Duration SHORTEST_SILENCE = Duration.ofSeconds(15);
    private static final int POLLS_IN_A_SILENCE = 3;
    private static final Duration BETWEEN_NOTES = Duration.ofSeconds(1);

    /**
     * What one check has found.
     *
     * @param known the record at this process's last check
     * @param leastGeneration as in {@link ServerRecord#on}
     * @param lostChanges whether the process's witness went back
     */
    record Findings(Server server, ServerRecord known, int leastGeneration, boolean lostChanges) {}

    /** The store's record after an admission, and the servers that have {@link CounterCopies}, this one first. */
    record Admission(ServerRecord record, List<String> serversWithCopies) {}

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

    /** The records that the next reading should ask for. */
    Set<String> recordNames() {
        return recordNames;
    }

    boolean isRefusing() {
        return refusing;
    }

    /** Whether a reading in which nothing else has changed can do without {@link #admit}. */
    boolean passes(StoreReading found, int generation) {
        if (recordNames.isEmpty()) {
            return true;
        }
        long now = clock.epochMillis();
        Arrivals arrivals = Arrivals.in(found.rows(), visited.current(), Optional.empty());
        boolean passes = !refusing
                && found.asked().containsAll(arrivals.names())
                && arrivals.generationElsewhere() <= generation
                && !arrivals.isContested(now);
        if (passes) {
            visited.onUpToDate(now);
        }
        return passes;
    }

    /**
     * Throws unless the process may use the server that has answered.
     *
     * @param updateRecord brings the store's record up to date and to at least the given generation
     */
    Admission admit(
            StoreReading found, Findings findings, IfMissing ifMissing, IntFunction<ServerRecord> updateRecord) {
        ServerState state = readWhole(found, findings);
        Arrivals arrivals = state.arrivals();
        visited.onUsed(arrivals.here(), state.now());

        ServerRecord record;
        if (state.showsMove()) {
            followAddress(state);
            if (state.isSuspectMove()) {
                requireSilence(state);
            }
            record = recordMove(state, ifMissing, updateRecord);
        } else {
            if (arrivals.isContested(state.now()) || isOnSeveralServers(state.now())) {
                requireSilence(state);
                updateOwn(state, IfMissing.LEAVE, ArrivalRecord::afterWait);
            }
            record = updateRecord.apply(
                    state.isRecordOverwritten() ? arrivals.own().generation() : findings.leastGeneration);
        }
        refusing = false;
        visited.onUpToDate(state.now());

        boolean keepsCopies =
                record.losses().areRecent(state.now()) || arrivals.own().isRecent(state.now());
        Stream<String> servers = Stream.concat(Stream.of(arrivals.here()), arrivals.recentOthers(state.now()).stream());
        return new Admission(record, keepsCopies ? servers.toList() : List.of());
    }

    /** Records name further records, so it can take several readings until one has asked for them all. */
    private ServerState readWhole(StoreReading found, Findings findings) {
        ServerState state = stateIn(found.rows(), findings);
        // A move is decided on a fresh reading, since another node may have made it meanwhile.
        Set<String> asked = state.showsMove() ? Set.of() : found.asked();
        while (!asked.containsAll(state.arrivals().names())) {
            asked = Set.copyOf(Stream.concat(asked.stream(), state.arrivals().names().stream())
                    .toList());
            state = stateIn(store.read(asked), findings);
            if (!ServerNames.areSame(store.server(), Optional.of(findings.server))) {
                throw new IdGenException(store + " has moved to another server, so it is checked again.");
            }
        }
        recordNames = state.arrivals().names();
        return state;
    }

    private ServerState stateIn(Map<String, Counter> rows, Findings findings) {
        long now = clock.epochMillis();
        ServerRecord stored = ServerRecord.parse(rows.get(Keys.SERVER), store);
        ServerRecord next = stored.on(Optional.of(findings.server), findings.leastGeneration, now);
        Optional<String> previous = Stream.of(stored, findings.known)
                .filter(record -> record.namesAnotherThan(next))
                .map(ServerRecord::server)
                .findFirst();
        Arrivals arrivals = Arrivals.in(rows, next.server(), previous);
        long lastPoll = visited.upToDateAt(arrivals.here());
        return new ServerState(findings, stored, next, arrivals, lastPoll, visited.hasLeft(arrivals.here()), now);
    }

    /** After a switch-over, an old connection may be all that keeps this process on the server that was left. */
    private void followAddress(ServerState state) {
        boolean hasStayed =
                state.findings().known().server().equals(state.next().server());
        if (hasStayed && reconnectedInGeneration != state.latestGeneration()) {
            reconnectedInGeneration = state.latestGeneration();
            store.disconnect();
            throw new IdGenException("Another server has the counters of " + store + ", so idgen connects anew.");
        }
    }

    private boolean isOnSeveralServers(long now) {
        return refusing && visited.wasElsewhereSince(now - silenceMillis);
    }

    /** Throws, and notes the refusal for the other server's nodes, until those have been silent for long enough. */
    private void requireSilence(ServerState state) {
        long now = state.now();
        long since = state.silentSince(silenceMillis);
        long wait = silenceMillis + state.timeToAnswer();
        if (now - since >= wait && !isOnSeveralServers(now)) {
            return;
        }

        refusing = true;
        if (Math.abs(now - lastNote) >= BETWEEN_NOTES.toMillis()) {
            lastNote = now;
            long news = state.arrivals().changedElsewhere();
            updateOwn(state, IfMissing.LEAVE, it -> it.afterRefusal(since, news, state.lag(), now));
            visited.onUpToDate(now);
            // The next attempt goes wherever the address leads then.
            store.disconnect();
        }
        throw StoreSetupException.wrongStore(
                "The id counters in " + store + " keep moving between servers, so two seem to be in use at once, as"
                        + " with two masters or behind a round-robin balancer. Ids could repeat, so idgen reserves"
                        + " none.",
                "Let all nodes reach the counters on one server, for instance with idgen.datasource.url. idgen goes"
                        + " on by itself once the other has been unused for " + wait / 1000 + " seconds"
                        + (wait > silenceMillis ? ", which allows for the lag of replication." : "."));
    }

    /** Starts a new generation on this server. */
    private ServerRecord recordMove(ServerState state, IfMissing ifMissing, IntFunction<ServerRecord> updateRecord) {
        Arrivals arrivals = state.arrivals();
        List<String> kept = arrivals.recentOthers(state.now());
        arrivals.others().keySet().stream()
                .filter(server -> !kept.contains(server))
                .flatMap(server -> Stream.of(ArrivalRecord.nameFor(server), DepartureRecord.nameFor(server)))
                .forEach(name -> IfMissing.LEAVE.getAndUpdate(store, name, row -> null));
        arrivals.previous()
                .map(DepartureRecord::nameFor)
                .ifPresent(
                        name -> ifMissing.getAndUpdate(store, name, new DepartureRecord(arrivals.here())::replacing));

        ServerRecord record = updateRecord.apply(state.generationOfMove());
        updateOwn(
                state,
                ifMissing,
                it -> it.afterMove(record.generation(), arrivals.changedElsewhere(), kept, state.now()));
        return record;
    }

    /** Does nothing if another node has recorded a move to this server since the reading. */
    private void updateOwn(ServerState state, IfMissing ifMissing, UnaryOperator<ArrivalRecord> change) {
        ifMissing.getAndUpdate(store, ArrivalRecord.nameFor(state.arrivals().here()), row -> {
            ArrivalRecord last = ArrivalRecord.parse(row);
            ArrivalRecord next = last.arrived() == state.arrivals().own().arrived() ? change.apply(last) : last;
            return next.equals(last) ? row : next.replacing(row);
        });
    }
}
