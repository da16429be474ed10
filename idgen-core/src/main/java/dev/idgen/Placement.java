package dev.idgen;

import dev.idgen.internal.config.Keys;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Which residue of which stride one store owns. A stripe says so in its {@link Keys#STRIPE} record; a store without
 * one owns every id. Plain stores obey the record too, since a scale-out can make one a stripe while it is in use.
 */
final class Placement {
    private static final Counter WHOLE_RANGE = Counter.unused(1).placed(1, 0);

    private final SegmentStore store;
    private final AtomicInteger widestStride;
    private volatile @Nullable Counter place;

    /** @param widestStride shared by the stripes: the widest that any of them has finished moving to */
    Placement(SegmentStore store, AtomicInteger widestStride) {
        this.store = store;
        this.widestStride = widestStride;
    }

    /** Takes in a reading of the record, and returns the stride and residue that it gives. */
    Counter see(@Nullable Counter record) {
        Counter seen = record == null ? WHOLE_RANGE : record;
        widestStride.accumulateAndGet(seen.stride(), Math::max);
        place = seen;
        return seen;
    }

    Counter read() {
        return see(store.read(Set.of(Keys.STRIPE)).get(Keys.STRIPE));
    }

    /** The size of the set after the last scale-out that is known to have ended. Does no I/O. */
    int stripes() {
        return widestStride.get();
    }

    /** Take this before a change: a scale-out that ends while the reply is on its way has allowed for the change. */
    int leastStride() {
        if (place == null) {
            read();
        }
        return stripes();
    }

    /** Throws unless ids that follow the counter's stride and residue are this store's to give. */
    void require(String key, Counter counter, int leastStride) {
        if (counter.stride() <= 0) {
            throw new IdGenException("A scale-out is changing \"" + key + "\" in " + store
                    + ". If none is running, run the last one again to finish it.");
        }
        if (counter.stride() < leastStride) {
            throw new StoreSetupException(
                    "In " + store + ", \"" + key + "\" has stride " + counter.stride() + ", but the set has "
                            + leastStride + " stripes: the stripe was emptied, or restored from before a"
                            + " scale-out, or the counter was copied in.",
                    "Restore the stripe from a later backup, or take it out of the list.",
                    null);
        }
        Counter own = place;
        if (own != null && counter.stride() == own.stride() && counter.residue() != own.residue()) {
            throw new StoreSetupException(
                    "In " + store + ", \"" + key + "\" has residue " + counter.residue() + ", but that store owns "
                            + own.residue() + ".",
                    "Set the counter's stride to 0; it then takes its store's stride and residue.",
                    null);
        }
    }
}
