package dev.idgen.stripe;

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
 * <p>Until the process has settled on a set, any two records that disagree refuse the whole list, since nothing says
 * which is the wrong one. From then on a store that turns out wrong is refused alone, and the others carry on.
 */
final class Membership {
    private final Mistakes mistakes;
    private final List<@Nullable StripeRecord> latest;
    private final BitSet answered = new BitSet();
    private final BitSet seenInSet = new BitSet();

    /** The widest roster that all of its stripes have had. Once settled, it only grows. */
    private List<String> roster = List.of();

    /** The widest stride that all keys have had on all stripes. Once settled, it only grows. */
    private int widestReady;

    private boolean settled;

    Membership(List<SegmentStore> stores) {
        this.mistakes = new Mistakes(stores);
        this.latest = new ArrayList<>(Collections.nCopies(stores.size(), null));
    }

    synchronized void see(int index, @Nullable StripeRecord record) {
        latest.set(index, record);
        answered.set(index);
        if (!settled) {
            roster = List.of();
            widestReady = 0;
            seenInSet.clear();
        }
        for (int i = 0; i < latest.size(); i++) {
            StripeRecord each = memberAt(i);
            if (each != null && each.isOfSet(roster)) {
                seenInSet.set(i);
                roster = each.agreed().size() > roster.size() ? each.agreed() : roster;
                widestReady = Math.max(widestReady, each.isReady() ? each.size() : 0);
            }
        }
    }

    /**
     * Throws if the store must not be used.
     *
     * @param settle whether the caller will draw from the store, which binds the process to its set
     * @return false if the set has yet to be formed
     */
    synchronized boolean admits(int index, @Nullable StripeRecord record, boolean settle) {
        see(index, record);
        if (!settled) {
            mistakes.requireAgreement(latest);
        }
        if (record == null || !record.isInASet()) {
            if (!roster.isEmpty()) {
                throw mistakes.notAStripe(index);
            }
            return latest.size() == 1;
        }
        if (!record.isOfSet(roster)) {
            throw mistakes.otherSet(index);
        }
        if (record.size() < roster.size()) {
            throw mistakes.restored(index, record.size(), roster.size());
        }
        requireNoRival(index, record);
        if (record.from() == 0 && !record.isReady()) {
            return false;
        }
        if (!settled) {
            requireNoLaterScaleOut(index, record);
            settled = settle && !roster.isEmpty();
        }
        return true;
    }

    private void requireNoRival(int index, StripeRecord record) {
        for (int i = 0; i < latest.size(); i++) {
            StripeRecord other = i == index ? null : memberAt(i);
            if (other != null && other.label().equals(record.label())) {
                throw mistakes.samePlace(Math.min(i, index), Math.max(i, index));
            }
            // The process started with this stripe alone, so it may be the stranger itself.
            if (other != null && !other.isOfSet(roster) && !seenInSet.get(i) && seenInSet.cardinality() == 1) {
                throw mistakes.twoSets(Math.min(i, index), Math.max(i, index));
            }
        }
    }

    private void requireNoLaterScaleOut(int index, StripeRecord record) {
        if (mayHideNewerStripes(record.size())) {
            List<String> silent = IntStream.range(0, latest.size())
                    .filter(i -> !answered.get(i))
                    .mapToObj(mistakes::name)
                    .toList();
            throw new IdGenException("The store " + mistakes.name(index) + " knows of " + record.size()
                    + " stripes and the list has " + latest.size() + ". It may have been restored from before a"
                    + " scale-out, so it is not used until the others answer: " + String.join(", ", silent)
                    + ". If one of them has never been added to the set, take it out of the list.");
        }
    }

    /** Whether more stores are silent than a set of that size has stripes left to account for. */
    private boolean mayHideNewerStripes(int size) {
        return latest.size() - answered.cardinality() > Math.max(0, size - seenInSet.cardinality());
    }

    /** Whether another stripe has finished the scale-out that this record shows as under way. */
    synchronized boolean isBehind(StripeRecord record) {
        return !record.isReady() && record.size() <= widestReady;
    }

    /** Throws if a store that {@link #isBehind} has a key that the scale-out has not reached. */
    void requireMoved(int index, StripeRecord record, Map<String, Counter> rows) {
        rows.forEach((key, row) -> {
            if (!Keys.isOwn(key) && row.stride() > 0 && row.stride() < record.size()) {
                throw mistakes.restoredHalfMoved(index, key);
            }
        });
    }

    synchronized boolean needsRollCall() {
        return !settled && latest.size() > 1;
    }

    /** Whether two stripes vouch for the set, so that the silent stores are unlikely to add anything. */
    synchronized boolean isCorroborated() {
        long ready = latest.stream()
                .filter(record -> record != null && record.isInASet() && record.isReady())
                .count();
        return ready > 1 && !mayHideNewerStripes(roster.size());
    }

    private @Nullable StripeRecord memberAt(int index) {
        StripeRecord record = latest.get(index);
        return record != null && record.isInASet() ? record : null;
    }
}
