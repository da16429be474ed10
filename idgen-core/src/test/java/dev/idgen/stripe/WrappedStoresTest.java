package dev.idgen.stripe;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.Counter;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** A wrapper may forward every method, as a generated one does, and a striped store answers each of them. */
class WrappedStoresTest extends StripeFixture {
    private final Set<Object> changedThroughWrapper = ConcurrentHashMap.newKeySet();

    private SegmentStore wrapped(SegmentStore store) {
        return (SegmentStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {SegmentStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getAndUpdate")) {
                        changedThroughWrapper.add(arguments[0]);
                    }
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Test
    void aWrapperThatForwardsEveryMethodIsNotBypassed() {
        assertThat(node(wrapped(a), builder -> builder).sequence("k").next()).isEqualTo(1);

        assertThat(changedThroughWrapper).contains("k");
    }

    @Test
    void suchWrappersCanBeStripes() {
        SegmentStore set = StripedSegmentStore.of(List.of(wrapped(a), wrapped(b)));

        long[] ids = node(set, builder -> builder).sequence("k").next(2);

        assertThat(ids[1] - ids[0]).isEqualTo(2);
        assertThat(changedThroughWrapper).contains("k");
    }

    @Test
    void aWrapperAroundTheWholeSetIsRefusedBeforeAnyCounterChanges() {
        striped(a, b).scaleOut();
        IdSequence sequence = node(wrapped(striped(a, b)), builder -> builder).sequence("k");

        assertThatThrownBy(sequence::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("wrap each of the stores");
        assertThatThrownBy(() -> sequence.skipPast(70)).isInstanceOf(StoreSetupException.class);

        assertThat(striped(a, b).readAll()).isEmpty();
    }

    @Test
    void aChangeReachesEveryStripeAndReturnsTheHighestCounter() {
        striped(a, b, c).scaleOut();
        SegmentStore.Change raise =
                found -> requireNonNullElse(found, Counter.unused(1)).flooredAt(9000);
        a.getAndUpdate("k", found -> Counter.unused(1).raisedTo(10));
        b.getAndUpdate("k", found -> Counter.unused(1).raisedTo(70));
        Counter highest = row(b, "k");

        assertThat(striped(a, b, c).getAndUpdate("k", raise)).isEqualTo(highest);
        assertThat(striped(a, b, c).getAndUpdate("new", raise)).isNull();

        assertThat(List.of(a, b, c))
                .allSatisfy(stripe ->
                        assertThat(nodeOn(stripe).sequence("k").next()).isBetween(9001L, 9003L));
    }
}
