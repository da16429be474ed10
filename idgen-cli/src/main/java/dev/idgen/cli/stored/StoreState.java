package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.rewind.OwedLeaps;
import dev.idgen.internal.rewind.ServerRecord;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.stripe.membership.StripeRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a store says of itself.
 *
 * @param stripe null unless it is one of several stripes
 */
public record StoreState(SegmentStore store, @Nullable StripeRecord stripe, OwedLeaps leaps) {
    public static StoreState read(SegmentStore store) {
        StripeRecord stripe = StripeRecord.readFrom(store);
        return new StoreState(
                store, stripe != null && stripe.isInASet() ? stripe : null, OwedLeaps.read(store, TimeSource.SYSTEM));
    }

    public ServerRecord server() {
        return leaps.record();
    }

    public int stride() {
        return stripe == null ? 1 : stripe.size();
    }

    public int residue() {
        return stripe == null ? 0 : stripe.place();
    }

    /** How often {@code counter} will leap at its next use, because the store may have lost changes since its last. */
    public int leapsOwed(Counter counter) {
        return leaps.of(counter);
    }
}
