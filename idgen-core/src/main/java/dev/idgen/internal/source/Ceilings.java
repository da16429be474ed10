package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.internal.rewind.IfMissing;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The latest {@link Ceiling} that this process has read for each key in one store.
 *
 * <p>A restore or a failover that loses a step of a takeover has probably set the old generator back too, and no node
 * can tell which ids are then out of its reach. So the first node to notice closes the hole in the store. That stops
 * all nodes, also those that start later and never saw the lost step, until an operator opens a new hole.
 */
final class Ceilings {
    private static final Logger log = LoggerFactory.getLogger(IdAllocator.class);

    private final SegmentStore store;
    private final Map<String, Ceiling> latest = new ConcurrentHashMap<>();

    Ceilings(SegmentStore store) {
        this.store = store;
    }

    /** Returns the ceiling that applies to {@code key}, given the record that was just read. May block. */
    Ceiling check(String key, @Nullable Counter record, IfMissing ifMissing) {
        Ceiling read = Ceiling.parse(record);
        Ceiling known = latest.getOrDefault(key, Ceiling.NONE);
        Ceiling current = read.hasLost(known) ? closeIfLost(key, known, ifMissing) : read;
        if (!current.equals(Ceiling.NONE)) {
            latest.merge(key, current, (before, now) -> now.above() >= before.above() ? now : before);
        }
        return current;
    }

    /** The reading may only have been overtaken by another thread's, so the atomic change decides. */
    private Ceiling closeIfLost(String key, Ceiling known, IfMissing ifMissing) {
        Ceiling closed = known.closed();
        Ceiling found = Ceiling.parse(ifMissing.getAndUpdate(
                store,
                Ceiling.nameFor(key),
                stored -> Ceiling.parse(stored).hasLost(known) ? closed.replacing(stored, key) : stored));
        if (!found.hasLost(known)) {
            return found;
        }
        log.error("{} In {}.", closed.refusal(key, closed.upTo()).getMessage(), store);
        return closed;
    }
}
