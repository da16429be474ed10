package dev.idgen.cli.stored;

import static java.util.Objects.requireNonNullElse;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;

/** How every command makes the nodes continue a key above a value. */
public final class Floors {
    private Floors() {}

    /**
     * Raises the key on every stripe, and never lowers it. A new counter gets the step 1, since a larger one would bind
     * all nodes.
     *
     * <p>This does not go through an allocator, which would also make any leap that the key owes. Only the nodes know the
     * key's range, and a leap for 64 bits would use up a narrow one.
     */
    public static void raise(SegmentStore store, String key, long value) {
        store.getAndUpdate(
                key, stored -> requireNonNullElse(stored, Counter.unused(1)).flooredAt(value));
    }
}
