package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Which ids one store may give: those that equal its residue modulo its stride. A stripe states both in its
 * {@link Keys#STRIPE} record, and a store without that record gives every id. A plain store obeys the record too,
 * since a scale-out can make it a stripe while it is in use.
 */
final class Placement {
    /** The stride is negative while a scale-out is under way. */
    record Place(int stride, int residue) {}

    private final SegmentStore store;
    private final AtomicInteger setSize;
    private volatile @Nullable Place place;

    /** {@code setSize} is shared by all stripes: the largest stride that any of them has finished moving to. */
    Placement(SegmentStore store, AtomicInteger setSize) {
        this.store = store;
        this.setSize = setSize;
    }

    Place onRecordRead(@Nullable Counter record) {
        Place seen = record == null ? new Place(1, 0) : new Place(record.stride(), record.residue());
        setSize.accumulateAndGet(seen.stride(), Math::max);
        place = seen;
        return seen;
    }

    Place read() {
        return onRecordRead(store.read(Set.of(Keys.STRIPE)).get(Keys.STRIPE));
    }

    /** The number of stripes after the last scale-out that is known to have ended. Does no I/O. */
    int setSize() {
        return setSize.get();
    }

    /**
     * Throws unless ids with this stride and residue are this store's to give.
     *
     * @param setSizeBefore the set's size before the counter was read. A scale-out that has ended since then has
     *     allowed for the reservation, so it is no reason to refuse.
     */
    void require(String key, Place ofCounter, int setSizeBefore) {
        if (ofCounter.stride() <= 0) {
            throw new IdGenException("A scale-out is changing \"" + key + "\" in " + store
                    + ". If none is running, run the last one again to finish it.");
        }
        if (ofCounter.stride() < setSizeBefore) {
            throw new StoreSetupException(
                    "In " + store + ", \"" + key + "\" has stride " + ofCounter.stride() + ", but the set has "
                            + setSizeBefore + " stripes: the stripe was emptied, or restored from before a"
                            + " scale-out, or the counter was copied in.",
                    "Restore the stripe from a later backup, or take it out of the list.",
                    null);
        }
        Place own = place;
        if (own != null && ofCounter.stride() == own.stride() && ofCounter.residue() != own.residue()) {
            throw new StoreSetupException(
                    "In " + store + ", \"" + key + "\" has residue " + ofCounter.residue() + ", but that store owns "
                            + own.residue() + ".",
                    "Set the counter's stride to 0; it then takes its store's stride and residue.",
                    null);
        }
    }
}
