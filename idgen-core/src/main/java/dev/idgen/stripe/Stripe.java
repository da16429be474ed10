package dev.idgen.stripe;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One listed store, which answers only while its own record shows it to be a sound stripe of the set. */
final class Stripe implements SegmentStore {
    private final int index;
    private final SegmentStore store;
    private final Membership membership;
    private final RollCall rollCall;
    private final ScaleOut scaleOut;

    Stripe(int index, SegmentStore store, Membership membership, RollCall rollCall, ScaleOut scaleOut) {
        this.index = index;
        this.store = store;
        this.membership = membership;
        this.rollCall = rollCall;
        this.scaleOut = scaleOut;
    }

    @Override
    public @Nullable Counter getAndUpdate(String name, Change change) {
        callRollAtStart();
        while (!isAdmitted(StripeRecord.readFrom(store), true)) {
            scaleOut.startSet();
        }
        Counter before = store.getAndUpdate(name, change);
        if (!Keys.isOwn(name)) {
            // The store may have been swapped since the look above.
            isAdmitted(StripeRecord.readFrom(store), true);
        }
        return before;
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        callRollAtStart();
        Set<String> withRecord = new HashSet<>(names);
        withRecord.add(Keys.STRIPE);
        Map<String, Counter> found = new HashMap<>(verified(store.read(withRecord)));
        found.keySet().retainAll(names);
        return found;
    }

    @Override
    public Map<String, Counter> readAll() {
        callRollAtStart();
        return verified(store.readAll());
    }

    private Map<String, Counter> verified(Map<String, Counter> reading) {
        isAdmitted(StripeRecord.parse(reading.get(Keys.STRIPE), store), false);
        return reading;
    }

    @Override
    public void check() {
        callRollAtStart();
        checkAfterRollCall();
    }

    void checkAfterRollCall() {
        store.check();
        if (!isAdmitted(StripeRecord.readFrom(store), false)) {
            scaleOut.checkStart();
        }
    }

    private void callRollAtStart() {
        if (membership.needsRollCall()) {
            rollCall.join();
        }
    }

    /** Returns false if the set has yet to be formed, and throws if the store must not be used. */
    private boolean isAdmitted(@Nullable StripeRecord record, boolean settle) {
        boolean admitted = isAdmittedByRecord(record, settle);
        if (admitted && record != null && membership.isBehind(record)) {
            // Either the scale-out's last write has yet to come, or this is a backup from its middle.
            membership.requireMoved(index, record, store.readAll());
        }
        return admitted;
    }

    private boolean isAdmittedByRecord(@Nullable StripeRecord record, boolean settle) {
        try {
            return membership.admits(index, record, settle);
        } catch (StoreSetupException maybeOvertaken) {
            // A scale-out or a first start may have gone ahead since the reading. A true refusal holds for a new one.
            return membership.admits(index, StripeRecord.readFrom(store), settle);
        }
    }

    @Override
    public Optional<String> timeoutHint() {
        return store.timeoutHint();
    }

    @Override
    public void disconnect() {
        store.disconnect();
    }

    @Override
    public String toString() {
        return store.toString();
    }
}
