package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A number in the store that only this process raises. If it is ever lower than this process left it, the store has
 * lost changes. A counter cannot show that, because another node's reservation may have raised it again.
 *
 * <p>The number is the time of the last raise in epoch milliseconds, or one more than before if that is higher. So it
 * also shows the {@link WitnessSweeper} which processes are long gone.
 */
final class Witness {
    private static final long ABSENT = 0;

    private final String name = Keys.WITNESS_PREFIX + UUID.randomUUID();
    private final AtomicLong confirmed = new AtomicLong(ABSENT);
    private volatile boolean fallen;

    String name() {
        return name;
    }

    boolean hasFallen() {
        return fallen;
    }

    /** Returns false if the witness has fallen. It is then left as found, in case this call's reply is lost. */
    boolean raise(SegmentStore store, Origin origin, long now, String description) {
        long expected = confirmed.get();
        long found = valueOf(origin.getAndUpdate(
                store,
                name,
                stored -> valueOf(stored) < expected
                        ? stored
                        : new Counter(Math.max(valueOf(stored) + 1, now), 0, 1, 0, 0, 0, description)));
        if (found < expected) {
            fallen = true;
        } else {
            confirmed.accumulateAndGet(Math.max(found + 1, now), Math::max);
        }
        return !fallen;
    }

    void remove(SegmentStore store) {
        if (confirmed.get() != ABSENT) {
            store.getAndUpdate(name, stored -> null);
        }
    }

    static long valueOf(@Nullable Counter stored) {
        return stored == null ? ABSENT : stored.maxId();
    }
}
