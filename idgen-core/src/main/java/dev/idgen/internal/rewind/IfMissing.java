package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Change;
import org.jspecify.annotations.Nullable;

/**
 * What a change does if the counters have vanished. They may be in the middle of a restore, which fails if it finds its
 * table or one of its rows already there. So idgen stays out of the way for as long as it can.
 */
public enum IfMissing {
    /** Creates no table, and writes nothing to an empty store. For a poll, a refill ahead of need, or closing. */
    LEAVE,
    /** Makes the table and its rows again. For a caller who is waiting. */
    CREATE;

    /** {@link SegmentStore#getAndUpdate}, telling the store whether it may create its table. */
    public @Nullable Counter getAndUpdate(SegmentStore store, String name, Change change) {
        return store.getAndUpdate(name, new Change() {
            @Override
            public @Nullable Counter apply(@Nullable Counter current) {
                return change.apply(current);
            }

            @Override
            public boolean mayCreateTable() {
                return IfMissing.this == CREATE;
            }
        });
    }
}
