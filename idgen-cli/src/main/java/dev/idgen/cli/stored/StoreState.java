package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.ServerRecord;
import dev.idgen.internal.stripe.membership.StripeRecord;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a store says of itself.
 *
 * @param stripe null unless it is one of several stripes
 * @param server as the next node will write it, so a failover that no node has seen yet counts too
 */
public record StoreState(SegmentStore store, @Nullable StripeRecord stripe, ServerRecord server) {
    public static StoreState read(SegmentStore store) {
        Map<String, Counter> records = store.read(Set.of(Keys.STRIPE, Keys.SERVER));
        StripeRecord stripe = StripeRecord.parse(records.get(Keys.STRIPE), store);
        ServerRecord server =
                ServerRecord.parse(records.get(Keys.SERVER), store).on(store.server(), 0, System.currentTimeMillis());
        return new StoreState(store, stripe != null && stripe.isInASet() ? stripe : null, server);
    }

    public int stride() {
        return stripe == null ? 1 : stripe.size();
    }

    public int residue() {
        return stripe == null ? 0 : stripe.place();
    }

    /** How often {@code counter} will leap at its next use, because the store may have lost changes since its last. */
    public int leapsOwed(Counter counter) {
        return Math.max(0, server.generation() - server.generationOf(counter, System.currentTimeMillis()));
    }
}
