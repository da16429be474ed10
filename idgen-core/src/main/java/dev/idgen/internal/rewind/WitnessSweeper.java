package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the witnesses of processes that ended without closing, in one pass a day. If a clock is days off, a living
 * process's witness is deleted too, which costs a needless leap.
 */
public final class WitnessSweeper {
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);
    private static final Duration BETWEEN_PASSES = Duration.ofDays(1);

    private final SegmentStore store;
    private final TimeSource clock;
    private volatile long nextPass;
    private volatile @Nullable String cursor;

    public WitnessSweeper(SegmentStore store, TimeSource clock) {
        this.store = store;
        this.clock = clock;
        this.nextPass = clock.nanoTime();
    }

    public boolean isDue() {
        return !store.isForeign() && clock.nanoTime() - nextPass >= 0;
    }

    /** Reads one page of witnesses, and returns a task that deletes it for each abandoned one. */
    public List<Runnable> scanNextPage() {
        SegmentStore.Page page = store.scan(Keys.WITNESS_PREFIX, cursor);
        cursor = page.next();
        if (page.next() == null) {
            nextPass = clock.nanoTime() + BETWEEN_PASSES.toNanos();
        }
        return page.counters().entrySet().stream()
                .filter(witness -> isAbandoned(witness.getValue()))
                .<Runnable>map(witness ->
                        () -> store.getAndUpdate(witness.getKey(), stored -> isAbandoned(stored) ? null : stored))
                .toList();
    }

    private boolean isAbandoned(@Nullable Counter witness) {
        return clock.epochMillis() - Witness.valueOf(witness) > ABANDONED_AFTER.toMillis();
    }
}
