package dev.idgen;

import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A number in the store that only this process raises, around each change and before relying on it. Another node's
 * reservation can hide a counter's rewind, but not the witness's.
 *
 * <p>The number is the time of the last raise in epoch milliseconds, or one more than before if that is higher. So it
 * also tells whose process is long gone. A clock that is days off has a living witness swept away, which costs a
 * needless leap.
 */
final class Witness {
    private static final Duration RENEW_AFTER = Duration.ofHours(1);
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);
    private static final int ABSENT = 0;

    private final String name = Keys.WITNESS_PREFIX + UUID.randomUUID();
    private final int epoch;
    private final AtomicLong confirmed = new AtomicLong(ABSENT);

    /** @param epoch how many rewinds of this store the process's earlier witnesses have shown */
    Witness(int epoch) {
        this.epoch = epoch;
    }

    String name() {
        return name;
    }

    int epoch() {
        return epoch;
    }

    /** Take this before a reading, or a raise in between would look like a rewind. */
    long confirmed() {
        return confirmed.get();
    }

    boolean isStored() {
        return confirmed() != ABSENT;
    }

    boolean needsRenewal() {
        return isStored() && isOlderThan(RENEW_AFTER, confirmed());
    }

    /** Returns false if the witness has fallen. It is then left as found, in case this call's reply is lost. */
    boolean raise(SegmentStore store) {
        long expected = confirmed();
        long now = System.currentTimeMillis();
        long found = valueOf(store.getAndUpdate(
                name,
                stored -> valueOf(stored) < expected
                        ? stored
                        : Counter.unused(1).raisedTo(Math.max(valueOf(stored) + 1, now))));
        if (found < expected) {
            return false;
        }
        confirmed.accumulateAndGet(Math.max(found + 1, now), Math::max);
        return true;
    }

    void remove(SegmentStore store) {
        if (isStored()) {
            store.getAndUpdate(name, stored -> null);
        }
    }

    /** Deletes a bounded number of the witnesses of processes that ended without closing. */
    static void sweep(SegmentStore store) {
        store.readAll().entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(Keys.WITNESS_PREFIX) && isAbandoned(entry.getValue()))
                .limit(100)
                .forEach(entry -> store.getAndUpdate(entry.getKey(), stored -> isAbandoned(stored) ? null : stored));
    }

    static long valueOf(@Nullable Counter stored) {
        return stored == null ? ABSENT : stored.maxId();
    }

    private static boolean isAbandoned(@Nullable Counter stored) {
        return isOlderThan(ABANDONED_AFTER, valueOf(stored));
    }

    private static boolean isOlderThan(Duration age, long value) {
        return System.currentTimeMillis() - value > age.toMillis();
    }
}
