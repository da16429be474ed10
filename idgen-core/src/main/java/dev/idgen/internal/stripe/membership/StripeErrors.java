package dev.idgen.internal.stripe.membership;

import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be wrong with a list of stores. A store is named with its index, since several may have one name. */
public final class StripeErrors {
    private final List<SegmentStore> stores;

    public StripeErrors(List<SegmentStore> stores) {
        this.stores = stores;
    }

    /** Throws if two of the records, which are in the order of the list, cannot both be right. */
    public void requireAgreement(List<@Nullable StripeRecord> records) {
        for (int i = 0; i < records.size(); i++) {
            for (int j = 0; j < i; j++) {
                StripeRecord first = records.get(j);
                StripeRecord second = records.get(i);
                if (first != null && second != null) {
                    if (first.label().equals(second.label())) {
                        throw samePlace(j, i);
                    }
                    if (first.isInASet() && second.isInASet() && !first.isOfSet(second.labels())) {
                        throw twoSets(j, i);
                    }
                }
            }
        }
    }

    StoreSetupException samePlace(int first, int second) {
        return StoreSetupException.wrongStore(
                "The stores " + name(first) + " and " + name(second) + " claim the same place in a set: they are"
                        + " one store listed twice, or one is a copy of the other.",
                "List each stripe once, and never use a copy beside its original.");
    }

    StoreSetupException twoSets(int first, int second) {
        return StoreSetupException.wrongStore(
                "The stores " + name(first) + " and " + name(second) + " belong to different sets of stripes.",
                "List the stripes of one set only. A store that is to join it must be empty.");
    }

    StoreSetupException otherSet(int index) {
        return StoreSetupException.wrongStore(
                "The store " + name(index) + " belongs to a different set of stripes than this process uses.",
                "Point it at the right store, or take it out of the list.");
    }

    public StoreSetupException notAStripe(int index) {
        return StoreSetupException.wrongStore(
                "The store " + name(index) + " is not a stripe of the set: it is new, or was emptied, or was restored"
                        + " from before a scale-out.",
                "Add a new store with a scale-out. Restore a stripe from a later backup, or take it out of the list.");
    }

    public StoreSetupException restored(int index, int knows, int has) {
        return StoreSetupException.wrongStore(
                "The store " + name(index) + " was restored from before a scale-out: it knows of " + knows
                        + " stripes, and the set has " + has + ".",
                "Restore it from a later backup, or take it out of the list.");
    }

    StoreSetupException restoredHalfMoved(int index, String key) {
        return StoreSetupException.wrongStore(
                "The store " + name(index) + " was restored from a backup taken during a scale-out: the set has"
                        + " finished it, and " + Keys.quote(key) + " still has the old stride here.",
                "Restore it from a later backup, or take it out of the list.");
    }

    public StoreSetupException missing(int place, int size) {
        return refusal(
                "A scale-out needs all " + size + " stripes of the set, and the one with residue " + place
                        + " is not in the list, or was emptied.",
                "List every stripe, also those that an unfinished scale-out or first start was adding.");
    }

    public StoreSetupException unfinished(int size) {
        return refusal(
                "A change of the set to " + size + " stripes is unfinished, and the list has " + stores.size() + ".",
                "Finish it first, by a scale-out with just those stripes.");
    }

    public StoreSetupException ownCounters(int index) {
        return refusal(
                "The store " + name(index) + " has handed out ids of its own, apart from the other stores.",
                "A store that is to join a set must be empty.");
    }

    public StoreSetupException needsScaleOut(int index) {
        return refusal(
                "The store " + name(index) + " has been used on its own, and is not a stripe yet.",
                "Run a scale-out with this list, so that the new stores continue above its ids.");
    }

    /** Picks a failure that a retry may cure, if there is one, since one working stripe would be enough. */
    public static RuntimeException preferRetryable(List<? extends RuntimeException> failures) {
        return Collections.min(failures, Comparator.comparing(failure -> failure instanceof StoreSetupException));
    }

    public String name(int index) {
        return "[" + index + "] " + stores.get(index);
    }

    private static StoreSetupException refusal(String problem, String remedy) {
        return new StoreSetupException(problem, remedy, null);
    }
}
