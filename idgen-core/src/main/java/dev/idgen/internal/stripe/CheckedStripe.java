package dev.idgen.internal.stripe;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.stripe.membership.Membership;
import dev.idgen.internal.stripe.membership.Scans;
import dev.idgen.internal.stripe.membership.StripeProbe;
import dev.idgen.internal.stripe.membership.StripeRecord;
import dev.idgen.internal.stripe.scaleout.ScaleOut;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One listed store, which answers only while its own record shows it to be a valid stripe of the set. */
public final class CheckedStripe implements SegmentStore {
    private final int index;
    private final SegmentStore store;
    private final Membership membership;
    private final StripeProbe probe;
    private final ScaleOut scaleOut;
    private volatile @Nullable StripeRecord checkedForOldKeys;

    public CheckedStripe(int index, SegmentStore store, Membership membership, StripeProbe probe, ScaleOut scaleOut) {
        this.index = index;
        this.store = store;
        this.membership = membership;
        this.probe = probe;
        this.scaleOut = scaleOut;
    }

    @Override
    public @Nullable Counter getAndUpdate(String name, Change change) {
        probeAtStart();
        while (!isAdmitted(StripeRecord.readFrom(store), true)) {
            scaleOut.startSet();
        }
        Counter before = store.getAndUpdate(name, change);
        if (!Keys.isOwn(name)) {
            // The store may have been swapped since the check above.
            isAdmitted(StripeRecord.readFrom(store), true);
        }
        return before;
    }

    @Override
    public Map<String, Counter> read(Set<String> names) {
        probeAtStart();
        Set<String> withRecord = new HashSet<>(names);
        withRecord.add(Keys.STRIPE);
        Map<String, Counter> found = new HashMap<>(verified(store.read(withRecord)));
        found.keySet().retainAll(names);
        return found;
    }

    @Override
    public Page scan(String prefix, @Nullable String cursor) {
        read(Set.of());
        return store.scan(prefix, cursor);
    }

    @Override
    public Map<String, Counter> readAll() {
        probeAtStart();
        return verified(store.readAll());
    }

    private Map<String, Counter> verified(Map<String, Counter> reading) {
        isAdmitted(StripeRecord.parse(reading.get(Keys.STRIPE), store), false);
        return reading;
    }

    @Override
    public void check() {
        probeAtStart();
        checkAfterProbe();
    }

    public void checkAfterProbe() {
        store.check();
        if (!isAdmitted(StripeRecord.readFrom(store), false)) {
            scaleOut.checkStart();
        }
    }

    private void probeAtStart() {
        if (membership.needsProbe()) {
            probe.readAllAtStart();
        }
    }

    /** Returns false if the set has yet to be formed, and throws if the store must not be used. */
    private boolean isAdmitted(@Nullable StripeRecord record, boolean bind) {
        boolean admitted = isAdmittedByRecord(record, bind);
        if (admitted && record != null && membership.isBehind(record) && !record.equals(checkedForOldKeys)) {
            // Either the scale-out's last write has yet to come, or this is a backup from its middle.
            Scans.pages(store).forEach(rows -> membership.requireMoved(index, record, rows));
            checkedForOldKeys = record;
        }
        return admitted;
    }

    private boolean isAdmittedByRecord(@Nullable StripeRecord record, boolean bind) {
        try {
            return membership.admits(index, record, bind);
        } catch (StoreSetupException maybeOutdated) {
            // A scale-out or a first start may have gone ahead since the reading. A true refusal holds for a new one.
            return membership.admits(index, StripeRecord.readFrom(store), bind);
        }
    }

    @Override
    public Optional<Server> server() {
        return store.server();
    }

    @Override
    public Optional<TableCreation> tableCreation() {
        return store.tableCreation();
    }

    @Override
    public Duration requestTimeout() {
        return store.requestTimeout();
    }

    @Override
    public Optional<String> timeoutHint() {
        return store.timeoutHint();
    }

    @Override
    public Duration overdue() {
        return store.overdue();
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
