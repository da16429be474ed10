package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A number in the store that only this process raises. If it is ever lower than this process left it, the store has
 * lost changes. A counter cannot show that, because another node's reservation may have raised it again.
 *
 * <p>The number is the time of the last raise in epoch milliseconds, or one more than before if that is higher. So it
 * also shows the {@link Sweeper} which processes are long gone.
 */
final class Witness {
    private static final long ABSENT = 0;

    /** Just under a minute, so that even an idle process notices every restore to a moment that is older than that. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(58);

    private final String name = Keys.WITNESS_PREFIX + UUID.randomUUID();
    private final AtomicLong confirmed = new AtomicLong(ABSENT);
    private volatile long lastRaised;
    private volatile boolean wentBack;

    String name() {
        return name;
    }

    /** Whether a raise has found the witness lower than this process left it. */
    boolean wentBack() {
        return wentBack;
    }

    /** Whether {@code reading} has the last raise. It may only be stale, so it takes a raise to prove a loss. */
    boolean isIntactIn(Map<String, Counter> reading) {
        return !wentBack && valueOf(reading.get(name)) >= confirmed.get();
    }

    /** Whether the next poll would come too late to raise it. */
    boolean isDue(long now, Duration checkInterval) {
        return Math.abs(now - lastRaised) + checkInterval.toMillis() >= LONGEST_SILENCE.toMillis();
    }

    /** Returns false if the witness went back. It is then left as found, in case this call's reply is lost. */
    boolean raise(SegmentStore store, IfMissing ifMissing, long now, String description) {
        long expected = confirmed.get();
        long found = valueOf(ifMissing.getAndUpdate(
                store,
                name,
                stored -> valueOf(stored) < expected
                        ? stored
                        : new Counter(Math.max(valueOf(stored) + 1, now), 0, 1, 0, 0, 0, description)));
        if (found < expected) {
            wentBack = true;
        } else {
            confirmed.accumulateAndGet(Math.max(found + 1, now), Math::max);
            lastRaised = now;
        }
        return !wentBack;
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
