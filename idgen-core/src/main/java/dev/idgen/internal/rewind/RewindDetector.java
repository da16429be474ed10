package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.SingleServerGuard.Admission;
import dev.idgen.internal.rewind.SingleServerGuard.Findings;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether one store may have lost changes, and if so starts a new generation in its {@link ServerRecord}.
 * From then on every node, also one that starts later, makes each counter leap before it reserves from it.
 *
 * <p>There are three kinds of evidence. The record names another server than the one that answers: that shows a
 * failover or a switch-over to any process. The table is younger than its {@link TableRecord}: that shows any process a
 * dump that was loaded back. Or this process's {@link Witness} went back: that shows every other restore on the same
 * server. The {@link SingleServerGuard} keeps two servers from starting generations in turn. The methods block.
 */
public final class RewindDetector {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    /** How old {@link ServerRecord#alive} may get while no counter moves. */
    private static final Duration RENEW_WHEN_IDLE_AFTER = Duration.ofMinutes(10);

    private final SegmentStore store;
    private final TimeSource clock;
    private final Duration checkInterval;
    private final SingleServerGuard guard;
    private final Supplier<NodeInfo> node;
    private final Consumer<String> onRewind;

    // Written under this, which is never held while blocking.
    private volatile Witness witness = new Witness();
    private volatile @Nullable Check lastCheck;

    private volatile boolean wasEmpty;

    private volatile @Nullable String description;

    /**
     * The state of the store at one moment, for {@link #confirm}.
     *
     * @param serversWithCopies those that keep {@link CounterCopies}, this one first
     */
    public record Check(
            Witness witness,
            Optional<Server> server,
            ServerRecord record,
            TableRecord table,
            List<String> serversWithCopies) {}

    /** {@code onRewind} gets the evidence in words. */
    public RewindDetector(
            SegmentStore store,
            TimeSource clock,
            Duration checkInterval,
            Supplier<NodeInfo> node,
            Consumer<String> onRewind) {
        this.store = store;
        this.clock = clock;
        this.checkInterval = checkInterval;
        this.guard = new SingleServerGuard(store, clock, checkInterval);
        this.node = node;
        this.onRewind = onRewind;
    }

    /** The records that a reading must ask for, so that it can be checked. */
    public Set<String> recordNames() {
        Set<String> names = new HashSet<>(guard.recordNames());
        names.addAll(Set.of(Keys.SERVER, Keys.TABLE));
        return names;
    }

    /**
     * Raises the witness, and brings the store's record up to date. Call it before each change to a counter: a restore
     * that loses the change then also lowers the witness, so we notice it.
     *
     * @param found a fresh reading that asked for {@link #recordNames} and for the counters at hand
     */
    public Check check(StoreReading found, IfMissing ifMissing) {
        if (store.isForeign()) {
            Check blank =
                    new Check(witness, Optional.empty(), ServerRecord.BLANK, TableRecord.parse(null, store), List.of());
            lastCheck = blank;
            return blank;
        }
        wasEmpty = hasChecked() && found.rows().isEmpty();
        if (wasEmpty && ifMissing == IfMissing.LEAVE) {
            throw new IdGenException("The counters in " + store + " are gone. In case they are being restored, idgen"
                    + " writes nothing there until a caller has to wait for an id.");
        }
        return raiseAndRecord(found, ifMissing);
    }

    /**
     * A poll's check when none of the process's counters has moved since the witness was last raised. A restore to any
     * later moment would lose nothing of theirs, so it is enough to read the witness, and to raise it once a minute.
     *
     * @param found as for {@link #check}, and with {@link #witnessName}
     */
    public ServerRecord checkWhileIdle(StoreReading found) {
        Check last = lastCheck;
        if (last != null
                && isAsBefore(last, found)
                && (!last.witness.isDue(clock.epochMillis(), checkInterval) || raise(last.witness, IfMissing.LEAVE))) {
            return last.record;
        }
        return check(found, IfMissing.LEAVE).record;
    }

    private boolean isAsBefore(Check last, StoreReading found) {
        ServerRecord record = ServerRecord.parse(found.get(Keys.SERVER), store);
        return last.witness.equals(witness)
                && last.witness.isIntactIn(found.rows())
                && isOnSameServer(last)
                && guard.passes(found, record.generation())
                && TableRecord.parse(found.get(Keys.TABLE), store).equals(last.table)
                && record.usedAt(0).equals(last.record.usedAt(0))
                && clock.epochMillis() - record.alive() < RENEW_WHEN_IDLE_AFTER.toMillis();
    }

    private Check raiseAndRecord(StoreReading found, IfMissing ifMissing) {
        Witness current;
        ServerRecord known;
        synchronized (this) {
            current = witness;
            known = lastCheck == null ? ServerRecord.BLANK : lastCheck.record;
        }
        boolean intact = raise(current, ifMissing);
        if (!intact && !current.equals(witness)) {
            throw new IdGenException("The check of " + store + " was overtaken by another, so it is made again.");
        }
        Optional<Server> server = store.server();
        server.ifPresent(it -> LazyCommits.requireTimelyFlush(it, store));
        ServerRecord stored = ServerRecord.parse(found.get(Keys.SERVER), store);
        TableRecord table = TableRecord.update(store, found.get(Keys.TABLE), stored, ifMissing);
        // A generation that began on another server, and that this one has never heard of, cannot go on here.
        boolean missedMove = stored.generation() < known.generation()
                && known.namesAnotherThan(stored.on(server, 0, clock.epochMillis()));
        // Each node that has seen a loss asks for the generation after the one that it knew, so they all agree.
        int leastGeneration = Math.max(table.generation(), known.generation() + (intact && !missedMove ? 0 : 1));
        IntFunction<ServerRecord> update =
                least -> updateRecord(found.get(Keys.SERVER), server, least, table, ifMissing);
        Admission admission = server.map(it -> new Findings(it, known, leastGeneration, !intact))
                .map(findings -> guard.admit(found, findings, ifMissing, update))
                .orElseGet(() -> new Admission(update.apply(leastGeneration), List.of()));
        ServerRecord record = admission.record();
        if (record.written() != known.written()) {
            server.ifPresent(it -> LazyCommits.awaitFlush(it, record, clock));
        }
        Check check = new Check(current, server, record, table, admission.serversWithCopies());
        adopt(check, intact);
        // The new witness must be in the store before it can show anything.
        return intact ? check : raiseAndRecord(StoreReading.of(store, recordNames()), ifMissing);
    }

    private boolean raise(Witness raised, IfMissing ifMissing) {
        return raised.raise(store, ifMissing, clock.epochMillis(), description());
    }

    /** Found at the first write, since building an allocator must not wait for a name server. */
    private String description() {
        String known = description;
        if (known == null) {
            known = node.get().description();
            description = known;
        }
        return known;
    }

    private ServerRecord updateRecord(
            @Nullable Counter found,
            Optional<Server> server,
            int leastGeneration,
            TableRecord table,
            IfMissing ifMissing) {
        long now = clock.epochMillis();
        ServerRecord read = ServerRecord.parse(found, store);
        if (read.on(server, leastGeneration, now).equals(read)) {
            return read;
        }
        // If the record has vanished since our reading, a restore may just have emptied the table.
        boolean mayInsert = found == null || ifMissing == IfMissing.CREATE;
        Counter replaced = ifMissing.getAndUpdate(store, Keys.SERVER, stored -> {
            ServerRecord current = ServerRecord.parse(stored, store);
            ServerRecord next = current.on(server, leastGeneration, now);
            return next.equals(current) || (stored == null && !mayInsert) ? stored : next.replacing(stored);
        });
        if (replaced == null && !mayInsert) {
            throw new IdGenException("The counters in " + store + " have just vanished, so they are read again.");
        }
        ServerRecord before = ServerRecord.parse(replaced, store);
        if (before.on(server, 0, now).generation() > before.generation()) {
            log.warn(
                    "The id counters in {} are on another server than before, or on one that has restarted without"
                            + " durable commits. Each counter moves far ahead before it is used again.",
                    store);
        } else if (table.generation() > before.generation()) {
            log.warn(
                    "The table of the id counters in {} was created anew, as when a dump is loaded. Each counter moves"
                            + " far ahead before it is used again.",
                    store);
        }
        return before.on(server, leastGeneration, now);
    }

    private synchronized void adopt(Check check, boolean intact) {
        // If the witness has been replaced, another thread has already dealt with the loss.
        if (check.witness.equals(witness)) {
            if (lastCheck == null || lastCheck.record.generation() <= check.record.generation()) {
                lastCheck = check;
            }
            if (!intact) {
                witness = new Witness();
                onRewind.accept("changes that this process wrote are gone");
            }
        }
    }

    /** Throws unless the store has kept every change since {@code check}. The retry's own check then deals with that. */
    public void confirm(Check check) {
        if (!store.isForeign() && !raise(check.witness, IfMissing.LEAVE)) {
            throw new IdGenException(store + " has lost changes, so the last one is made again.");
        }
        requireSameServer(check);
    }

    /** Throws if the latest call reached another server, or a younger table, than {@code check} did. */
    public void requireSameServer(Check check) {
        if (!store.isForeign() && !isOnSameServer(check)) {
            throw new IdGenException(store + " has moved to another server, so the last change is made again.");
        }
    }

    /**
     * Throws if {@code counter} is from a generation that began after {@code check}. Its ids may then belong to another
     * server, whose changes replication has just brought here.
     */
    public void requireSameGeneration(Check check, Counter counter) {
        int checked = check.record.generation();
        if (CounterToken.generationOf(counter) <= checked) {
            return;
        }
        StoreReading found = StoreReading.of(store, recordNames());
        if (ServerRecord.parse(found.get(Keys.SERVER), store).generation() > checked || !guard.passes(found, checked)) {
            throw new IdGenException(
                    "The counters in " + store + " have just leapt, so the last change is made again.");
        }
    }

    private boolean isOnSameServer(Check check) {
        return ServerNames.areSame(store.server(), check.server) && !check.table.isOlderThan(store.tableCreation());
    }

    /** Whether this process has written to the store. */
    public boolean hasChecked() {
        return lastCheck != null;
    }

    /** Whether the store may ever have lost changes. */
    public boolean hasEverLeapt() {
        Check last = lastCheck;
        return last != null && last.record.generation() > 0;
    }

    /** Whether the last check found two servers in use. The other server's nodes must then keep hearing from this one. */
    public boolean isRefusing() {
        return guard.isRefusing();
    }

    /** Whether this process has seen a rewind, and has not yet been able to start a new generation for it. */
    public boolean hasUnrecordedRewind() {
        return wasEmpty || witness.wentBack();
    }

    public String witnessName() {
        return witness.name();
    }

    /** Copies of one process must not share a witness, because each would hide the other's loss. */
    public synchronized void useNewWitness() {
        if (!witness.wentBack()) {
            witness = new Witness();
        }
    }

    public void removeWitness() {
        Witness leaving = witness;
        useNewWitness();
        leaving.remove(store);
    }
}
