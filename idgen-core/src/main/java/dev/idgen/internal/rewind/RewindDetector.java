package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Server;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether one store may have lost changes, and if so starts a new generation in its {@link ServerRecord}.
 * From then on every node, also one that starts later, makes each counter leap before it reserves from it.
 *
 * <p>There are two kinds of evidence. The record names another server than the one that answers: that shows a failover
 * or a switch-over to any process. Or this process's {@link Witness} has fallen: that shows a restore on the same
 * server. The methods block.
 */
public final class RewindDetector {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    /** A record that is older has reached the disk, even allowing for the clocks of other nodes. */
    private static final Duration SURELY_FLUSHED = Duration.ofMinutes(1);

    /** A server can be set to flush after minutes, but no caller would wait that long for a first id. */
    private static final Duration LONGEST_FLUSH_WAIT = Duration.ofSeconds(10);

    private final SegmentStore store;
    private final TimeSource clock;
    private final Supplier<NodeInfo> node;
    private final Consumer<String> onRewind;

    // Written under this, which is never held while blocking.
    private volatile Witness witness = new Witness();
    private volatile @Nullable ServerRecord lastRecord;

    private volatile boolean wasEmpty;

    private volatile @Nullable String description;

    /** The state of the store at one moment, for {@link #confirm}. */
    public record Check(Witness witness, Optional<Server> server, ServerRecord record) {}

    /** {@code onRewind} gets the evidence in words. */
    public RewindDetector(SegmentStore store, TimeSource clock, Supplier<NodeInfo> node, Consumer<String> onRewind) {
        this.store = store;
        this.clock = clock;
        this.node = node;
        this.onRewind = onRewind;
    }

    /** The records that a reading must ask for, so that it can be checked. */
    public Set<String> recordNames() {
        return Set.of(Keys.SERVER);
    }

    /**
     * Raises the witness, and brings the store's record up to date. Call it before each change to a counter: a restore
     * that loses the change then also lowers the witness, so we notice it.
     *
     * @param found a fresh reading that asked for {@link #recordNames} and for the counters at hand
     */
    public Check check(Map<String, Counter> found, Origin origin) {
        if (store.isForeign()) {
            lastRecord = ServerRecord.BLANK;
            return new Check(witness, Optional.empty(), ServerRecord.BLANK);
        }
        wasEmpty = hasChecked() && found.isEmpty();
        if (wasEmpty && origin == Origin.BACKGROUND) {
            throw new IdGenException("The counters in " + store + " are gone. In case they are being restored, idgen"
                    + " writes nothing there until a caller has to wait for an id.");
        }
        return raiseAndRecord(found.get(Keys.SERVER), origin);
    }

    private Check raiseAndRecord(@Nullable Counter storedRecord, Origin origin) {
        Witness current;
        ServerRecord known;
        synchronized (this) {
            current = witness;
            known = lastRecord == null ? ServerRecord.BLANK : lastRecord;
        }
        boolean standing = current.raise(store, origin, clock.epochMillis(), description());
        if (!standing && !current.equals(witness)) {
            throw new IdGenException("The check of " + store + " was overtaken by another, so it is made again.");
        }
        Optional<Server> server = store.server();
        // Each node whose witness fell asks for the generation after the one that it knew, so they all agree.
        int leastGeneration = known.generation() + (standing ? 0 : 1);
        ServerRecord record = updateRecord(storedRecord, server, leastGeneration, origin);
        if (record.written() != known.written()) {
            server.ifPresent(it -> awaitFlush(it, record));
        }
        adopt(record, current, standing);
        // The new witness must be in the store before it can show anything.
        return standing ? new Check(current, server, record) : raiseAndRecord(record.replacing(null), origin);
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
            @Nullable Counter found, Optional<Server> server, int leastGeneration, Origin origin) {
        long now = clock.epochMillis();
        ServerRecord read = ServerRecord.parse(found, store);
        if (read.on(server, leastGeneration, now).equals(read)) {
            return read;
        }
        // If the record has vanished since our reading, a restore may just have emptied the table.
        boolean mayInsert = found == null || origin == Origin.CALLER;
        Counter replaced = origin.getAndUpdate(store, Keys.SERVER, stored -> {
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
        }
        return before.on(server, leastGeneration, now);
    }

    /** If a crash could lose the record together with the first reservations, nobody would notice that crash. */
    private void awaitFlush(Server server, ServerRecord record) {
        try {
            if (clock.epochMillis() - record.written() < SURELY_FLUSHED.toMillis()) {
                clock.sleep(Collections.min(List.of(server.flushDelay(), LONGEST_FLUSH_WAIT)));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IdGenException("Interrupted while waiting for the store to flush its log.", e);
        }
    }

    private synchronized void adopt(ServerRecord record, Witness used, boolean standing) {
        // If the witness has been replaced, another thread has already dealt with its fall.
        if (used.equals(witness)) {
            if (lastRecord == null || lastRecord.generation() <= record.generation()) {
                lastRecord = record;
            }
            if (!standing) {
                witness = new Witness();
                onRewind.accept("changes that this process wrote are gone");
            }
        }
    }

    /** Throws unless the store has kept every change since {@code check}. The retry's own check then deals with that. */
    public void confirm(Check check) {
        if (!store.isForeign() && !check.witness.raise(store, Origin.BACKGROUND, clock.epochMillis(), description())) {
            throw new IdGenException(store + " has lost changes, so the last one is made again.");
        }
        requireSameServer(check);
    }

    /** Throws if the latest call reached another server than {@code check} did. */
    public void requireSameServer(Check check) {
        if (!store.isForeign() && !store.server().equals(check.server)) {
            throw new IdGenException(store + " has moved to another server, so the last change is made again.");
        }
    }

    /** Whether this process has written to the store. */
    public boolean hasChecked() {
        return lastRecord != null;
    }

    /** Whether this process has seen a rewind, and has not yet been able to start a new generation for it. */
    public boolean hasUnrecordedRewind() {
        return wasEmpty || witness.hasFallen();
    }

    public String witnessName() {
        return witness.name();
    }

    /** Copies of one process must not share a witness, because each would hide the other's loss. */
    public synchronized void useNewWitness() {
        if (!witness.hasFallen()) {
            witness = new Witness();
        }
    }

    public void removeWitness() {
        Witness leaving = witness;
        useNewWitness();
        leaving.remove(store);
    }
}
