package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import java.util.Map;
import java.util.Set;

/**
 * How many leaps the counters of one store have yet to make, for tools that show or move counters. Such a tool does not
 * know a key's range, so it cannot make a leap itself. It passes the leaps on to the counter's new place, where the
 * nodes make them. Nothing here writes.
 */
public final class OwedLeaps {
    private final SegmentStore store;
    private final TimeSource clock;
    private final ServerRecord stored;
    private final TableRecord table;

    private OwedLeaps(SegmentStore store, TimeSource clock, Map<String, Counter> found) {
        this.store = store;
        this.clock = clock;
        this.stored = ServerRecord.parse(found.get(Keys.SERVER), store);
        this.table = TableRecord.parse(found.get(Keys.TABLE), store);
    }

    public static OwedLeaps read(SegmentStore store, TimeSource clock) {
        return new OwedLeaps(store, clock, store.read(Set.of(Keys.SERVER, Keys.TABLE)));
    }

    /** The record as the next node will write it, so a failover or a restore that no node has seen yet counts too. */
    public ServerRecord record() {
        int leastGeneration = table.on(store.tableCreation(), stored).generation();
        return stored.on(store.server(), leastGeneration, clock.epochMillis());
    }

    /** Whether there has been such a loss, which no node has seen yet. */
    public boolean hasUnrecordedLoss() {
        return record().generation() > stored.generation();
    }

    public int of(Counter counter) {
        ServerRecord record = record();
        return Math.max(0, record.generation() - record.generationOf(counter, clock.epochMillis()));
    }

    /** {@code counter}, put back by as many generations as it takes to owe at least {@code leaps} in this store. */
    public Counter passOn(Counter counter, int leaps) {
        return leaps > of(counter)
                ? CounterToken.inGeneration(counter, record().generation() - leaps, CounterToken.random())
                : counter;
    }
}
