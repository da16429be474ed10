package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes the abandoned rows of one kind, in one pass a day. A row's number is the time of its last change. */
public final class Sweeper {
    private static final Duration BETWEEN_PASSES = Duration.ofDays(1);

    private final SegmentStore store;
    private final TimeSource clock;
    private final String prefix;
    private final Duration abandonedAfter;
    private volatile long nextPass;
    private volatile @Nullable String cursor;

    private Sweeper(SegmentStore store, TimeSource clock, String prefix, Duration abandonedAfter) {
        this.store = store;
        this.clock = clock;
        this.prefix = prefix;
        this.abandonedAfter = abandonedAfter;
        this.nextPass = clock.nanoTime();
    }

    /**
     * For processes that ended without closing. If a clock is days off, a living process's witness is deleted too, which
     * costs a needless leap.
     */
    public static Sweeper ofWitnesses(SegmentStore store, TimeSource clock) {
        return new Sweeper(store, clock, Keys.WITNESS_PREFIX, Duration.ofDays(7));
    }

    /** For {@link CounterCopies}. */
    public static Sweeper ofCopies(SegmentStore store, TimeSource clock) {
        return new Sweeper(store, clock, Keys.COPY_PREFIX, Duration.ofDays(1));
    }

    public boolean isDue() {
        return !store.isForeign() && clock.nanoTime() - nextPass >= 0;
    }

    /** Reads one page of rows, and returns a task that deletes it for each abandoned one. */
    public List<Runnable> scanNextPage() {
        SegmentStore.Page page = store.scan(prefix, cursor);
        cursor = page.next();
        if (page.next() == null) {
            nextPass = clock.nanoTime() + BETWEEN_PASSES.toNanos();
        }
        return page.counters().entrySet().stream()
                .filter(row -> isAbandoned(row.getValue()))
                .<Runnable>map(
                        row -> () -> store.getAndUpdate(row.getKey(), stored -> isAbandoned(stored) ? null : stored))
                .toList();
    }

    private boolean isAbandoned(@Nullable Counter row) {
        return row != null && clock.epochMillis() - row.maxId() > abandonedAfter.toMillis();
    }
}
