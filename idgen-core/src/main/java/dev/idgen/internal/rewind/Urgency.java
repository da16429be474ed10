package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Change;
import org.jspecify.annotations.Nullable;

/**
 * How far a call may go when the counters have vanished. They may be in the middle of a restore, which fails if it
 * finds its table or one of its rows already there. So idgen stays out of the way for as long as it can.
 */
public enum Urgency {
    /** A poll, or a refill ahead of need. It writes nothing to an empty store. */
    BACKGROUND,
    /** The process is about to stop and forget what it knows. It writes to an empty table, but creates none. */
    LAST_CHANCE,
    /** A caller is waiting. The table is created if it is missing. */
    CALLER_WAITS;

    /** {@link SegmentStore#getAndUpdate}, telling the store whether it may create its table. */
    public @Nullable Counter getAndUpdate(SegmentStore store, String name, Change change) {
        return store.getAndUpdate(name, new Change() {
            @Override
            public @Nullable Counter apply(@Nullable Counter current) {
                return change.apply(current);
            }

            @Override
            public boolean mayCreateTable() {
                return Urgency.this == CALLER_WAITS;
            }
        });
    }
}
