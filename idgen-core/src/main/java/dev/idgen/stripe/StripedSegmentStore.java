package dev.idgen.stripe;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.stripe.CheckedStripe;
import dev.idgen.internal.stripe.membership.Membership;
import dev.idgen.internal.stripe.membership.StripeErrors;
import dev.idgen.internal.stripe.membership.StripeProbe;
import dev.idgen.internal.stripe.membership.StripeRecord;
import dev.idgen.internal.stripe.scaleout.ScaleOut;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Several independent stores, of which any one is enough. With N stripes, each hands out one residue of id mod N.
 *
 * <pre>{@code
 * IdAllocator ids = IdAllocator.create(StripedSegmentStore.of(List.of(storeA, storeB, storeC)));
 * }</pre>
 *
 * <p>Empty stores become a set at their first use, which needs all of them. From then on each store knows its set and
 * its residue, so the order of the list does not matter, and it may leave stripes out. A store that is in use already
 * becomes a stripe, and a set grows, only by {@link #scaleOut()}.
 */
public final class StripedSegmentStore implements SegmentStore {
    private final List<SegmentStore> stores;
    private final List<CheckedStripe> stripes;
    private final StripeProbe probe;
    private final ScaleOut scaleOut;

    StripedSegmentStore(List<SegmentStore> stores, TimeSource clock) {
        Membership membership = new Membership(stores);
        this.stores = stores;
        this.probe = new StripeProbe(stores, membership, clock);
        this.scaleOut = new ScaleOut(stores, clock);
        this.stripes = IntStream.range(0, stores.size())
                .mapToObj(index -> new CheckedStripe(index, stores.get(index), membership, probe, scaleOut))
                .toList();
    }

    /**
     * Does no I/O. Closing the result closes the stores.
     *
     * @param stores from 1 to 16, none of them striped itself
     */
    public static StripedSegmentStore of(List<? extends SegmentStore> stores) {
        if (stores.isEmpty() || stores.size() > StripeRecord.MOST_STRIPES) {
            throw new IllegalArgumentException("A set has 1 to " + StripeRecord.MOST_STRIPES
                    + " stripes, but the list has " + stores.size() + ".");
        }
        for (SegmentStore store : stores) {
            if (store.isForeign()) {
                throw new IllegalArgumentException("A stripe needs idgen's own table layout, which " + store
                        + " lacks: it could not record its place in the set.");
            }
            if (store instanceof StripedSegmentStore) {
                throw new IllegalArgumentException("A stripe cannot be striped itself. List the parts of " + store);
            }
        }
        return new StripedSegmentStore(List.copyOf(stores), TimeSource.SYSTEM);
    }

    /**
     * Adds the listed stores that are not stripes yet to the set, or to the one store that is in use. Nodes keep
     * issuing meanwhile, also those with the old list. Every stripe must be listed and must answer.
     *
     * <p>After a failure, call it again with the same stores: until then new keys wait, and so may one key that was
     * being moved. No failure causes a duplicate. On a finished set it does nothing.
     *
     * @return what was done
     * @throws StoreSetupException if the stores cannot become one set
     */
    public ScaleOutPlan scaleOut() {
        return scaleOut(key -> {});
    }

    /** As {@link #scaleOut()}, and calls {@code onKeyMoved} on this thread after each key, to show progress. */
    public ScaleOutPlan scaleOut(Consumer<String> onKeyMoved) {
        return scaleOut.run(onKeyMoved);
    }

    /** The dry run of {@link #scaleOut()}, which writes nothing. */
    public ScaleOutPlan planScaleOut() {
        return scaleOut.plan();
    }

    /** The listed stores in their order. Each answers only while it is a valid stripe of the set. */
    public List<SegmentStore> stripes() {
        return List.copyOf(stripes);
    }

    /**
     * Throws if the stores that answer contradict each other, or if none of them can be used. Creates nothing. To learn
     * of a single stripe's trouble, check each of {@link #stripes()}.
     */
    @Override
    public void check() {
        List<RuntimeException> failures = new ArrayList<>();
        for (int index : probe.readAll()) {
            try {
                stripes.get(index).checkAfterProbe();
                return;
            } catch (RuntimeException e) {
                failures.add(e);
            }
        }
        throw StripeErrors.preferRetryable(failures);
    }

    /**
     * Applies {@code change} to the key's counter on every listed stripe, as when raising it. That is atomic on each
     * stripe, and a failure leaves the later ones unchanged. An allocator does not call this, but uses the stripes.
     *
     * @return the highest of the counters that the change was applied to
     * @throws StoreSetupException for one of idgen's own records, which differ from stripe to stripe
     */
    @Override
    public @Nullable Counter getAndUpdate(String name, Change change) {
        // An allocator writes a record before any counter, so one that takes this for a single store ends here.
        if (Keys.isOwn(name)) {
            throw new StoreSetupException(
                    "A wrapper or a proxy hides " + this + " from the allocator, which must see each stripe.",
                    "Give it the StripedSegmentStore itself, and wrap each of the stores in its list instead.",
                    null);
        }
        return highest(stripe -> {
                    Counter before = stripe.getAndUpdate(name, change);
                    return before == null ? Map.of() : Map.of(name, before);
                })
                .get(name);
    }

    /** Each key's highest counter. Needs every listed stripe, and leaves out idgen's own records. */
    @Override
    public Map<String, Counter> read(Set<String> names) {
        return highest(stripe -> stripe.read(names));
    }

    /** Each key's highest counter. Needs every listed stripe, and leaves out idgen's own records. */
    @Override
    public Map<String, Counter> readAll() {
        return highest(CheckedStripe::readAll);
    }

    private Map<String, Counter> highest(Function<CheckedStripe, Map<String, Counter>> reading) {
        Map<String, Counter> highest = new HashMap<>();
        for (CheckedStripe stripe : stripes) {
            reading.apply(stripe).forEach((key, row) -> highest.merge(key, row, (a, b) -> a.top() >= b.top() ? a : b));
        }
        highest.keySet().removeIf(Keys::isOwn);
        return highest;
    }

    @Override
    public void disconnect() {
        onEveryStore(SegmentStore::disconnect);
    }

    @Override
    public void close() {
        onEveryStore(SegmentStore::close);
    }

    /** Goes on after a failure, and throws the first one at the end. */
    private void onEveryStore(Consumer<SegmentStore> action) {
        List<RuntimeException> failures = new ArrayList<>();
        for (SegmentStore store : stores) {
            try {
                action.accept(store);
            } catch (RuntimeException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            RuntimeException first = failures.get(0);
            failures.stream().filter(other -> !other.equals(first)).forEach(first::addSuppressed);
            throw first;
        }
    }

    @Override
    public String toString() {
        return "stripes " + stores;
    }
}
