package dev.idgen.internal.stripe.membership;

import dev.idgen.Counter;
import dev.idgen.IdGenException;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the stores' latest records which of them this process may draw from. Does no I/O.
 *
 * <p>A process is bound to a set from its first reservation on. Before that, any two records that disagree make it
 * refuse the whole list, since nothing says which is the wrong one. Afterwards a store that turns out wrong is refused
 * alone, and the others carry on.
 */
public final class Membership {
    private final StripeErrors errors;
    private final List<@Nullable StripeRecord> latest;
    private final BitSet answered = new BitSet();
    private final BitSet seenInSet = new BitSet();

    /** The longest list of labels that all of its stripes have agreed to. Once bound, it only grows. */
    private List<String> labels = List.of();

    /** The largest stride that all keys have had on all stripes. Once bound, it only grows. */
    private int finishedStride;

    private boolean bound;

    public Membership(List<SegmentStore> stores) {
        this.errors = new StripeErrors(stores);
        this.latest = new ArrayList<>(Collections.nCopies(stores.size(), null));
    }

    synchronized void onRecordRead(int index, @Nullable StripeRecord record) {
        latest.set(index, record);
        answered.set(index);
        if (!bound) {
            labels = List.of();
            finishedStride = 0;
            seenInSet.clear();
        }
        for (int i = 0; i < latest.size(); i++) {
            StripeRecord each = memberAt(i);
            if (each != null && each.isOfSet(labels)) {
                seenInSet.set(i);
                labels = each.agreed().size() > labels.size() ? each.agreed() : labels;
                finishedStride = Math.max(finishedStride, each.isReady() ? each.size() : 0);
            }
        }
    }

    /**
     * Throws if the store must not be used.
     *
     * @param bind whether the caller will draw from the store, which binds the process to its set
     * @return false if the set has yet to be formed
     */
    public synchronized boolean admits(int index, @Nullable StripeRecord record, boolean bind) {
        onRecordRead(index, record);
        if (!bound) {
            errors.requireAgreement(latest);
        }
        if (record == null || !record.isInASet()) {
            if (!labels.isEmpty()) {
                throw errors.notAStripe(index);
            }
            return latest.size() == 1;
        }
        if (!record.isOfSet(labels)) {
            throw errors.otherSet(index);
        }
        if (record.size() < labels.size()) {
            throw errors.restored(index, record.size(), labels.size());
        }
        requireNoConflict(index, record);
        if (record.from() == 0 && !record.isReady()) {
            return false;
        }
        if (!bound) {
            requireNoLaterScaleOut(index, record);
            bound = bind && !labels.isEmpty();
        }
        return true;
    }

    private void requireNoConflict(int index, StripeRecord record) {
        for (int i = 0; i < latest.size(); i++) {
            StripeRecord other = i == index ? null : memberAt(i);
            if (other != null && other.label().equals(record.label())) {
                throw errors.samePlace(Math.min(i, index), Math.max(i, index));
            }
            // If only one stripe has ever been seen in this process's set, that stripe may itself be the wrong one.
            if (other != null && !other.isOfSet(labels) && !seenInSet.get(i) && seenInSet.cardinality() == 1) {
                throw errors.twoSets(Math.min(i, index), Math.max(i, index));
            }
        }
    }

    private void requireNoLaterScaleOut(int index, StripeRecord record) {
        if (mayHideNewerStripes(record.size())) {
            List<String> silent = IntStream.range(0, latest.size())
                    .filter(i -> !answered.get(i))
                    .mapToObj(errors::name)
                    .toList();
            throw new IdGenException("The store " + errors.name(index) + " knows of " + record.size()
                    + " stripes and the list has " + latest.size() + ". It may have been restored from before a"
                    + " scale-out, so it is not used until the others answer: " + String.join(", ", silent)
                    + ". If one of them has never been added to the set, take it out of the list.");
        }
    }

    /**
     * Whether a silent store may be a stripe that a set of this size does not know of. That is so if more stores are
     * silent than the set has stripes that have not answered.
     */
    private boolean mayHideNewerStripes(int size) {
        return latest.size() - answered.cardinality() > Math.max(0, size - seenInSet.cardinality());
    }

    /** Whether another stripe has finished the scale-out that this record shows as under way. */
    public synchronized boolean isBehind(StripeRecord record) {
        return !record.isReady() && record.size() <= finishedStride;
    }

    /** Throws if a store that {@link #isBehind} has a key that the scale-out has not reached. */
    public void requireMoved(int index, StripeRecord record, Map<String, Counter> rows) {
        rows.forEach((key, row) -> {
            if (!Keys.isOwn(key) && row.stride() > 0 && row.stride() < record.size()) {
                throw errors.restoredHalfMoved(index, key);
            }
        });
    }

    public synchronized boolean needsProbe() {
        return !bound && latest.size() > 1;
    }

    /** Whether two stripes agree on the set, so that the silent stores are unlikely to add anything. */
    synchronized boolean isConfirmedByTwo() {
        long ready = latest.stream()
                .filter(record -> record != null && record.isInASet() && record.isReady())
                .count();
        return ready > 1 && !mayHideNewerStripes(labels.size());
    }

    private @Nullable StripeRecord memberAt(int index) {
        StripeRecord record = latest.get(index);
        return record != null && record.isInASet() ? record : null;
    }
}
