package dev.idgen.stripe;

import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableLayout;
import dev.idgen.testing.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;

class StripedSegmentStoreTest extends StripeFixture {
    @Test
    void eachStripeGivesItsOwnResidue() {
        nodeOn(a, b, c).sequence("other").next();

        assertThat(nodeOn(a).sequence("k").next(3)).containsExactly(3, 6, 9);
        assertThat(nodeOn(b).sequence("k").next(3)).containsExactly(1, 4, 7);
        assertThat(nodeOn(c).sequence("k").next(3)).containsExactly(2, 5, 8);
        assertThat(row(a, "k"))
                .extracting(Counter::maxId, Counter::stride, Counter::residue)
                .containsExactly(3000L, 3, 0);
    }

    @Test
    void processesSpreadOverAllStripes() {
        Set<Long> residues = new HashSet<>();
        for (int i = 0; i < 100 && residues.size() < 3; i++) {
            try (var node = nodeOn(a, b, c)) {
                residues.add(node.sequence("k").next() % 3);
            }
        }

        assertThat(residues).hasSize(3);
    }

    @RepeatedTest(5)
    void manyProcessesStartASetAtOnceWithTheirListsInAnyOrder(RepetitionInfo repetition) {
        List<long[]> draws = Concurrently.run(8, thread -> {
            List<SegmentStore> list = new ArrayList<>(List.of(a, b, c));
            Collections.shuffle(list, new Random(repetition.getCurrentRepetition() * 7919L * (thread + 1)));
            return nodeOn(list.toArray(SegmentStore[]::new)).sequence("k").next(1500);
        });

        assertThat(flatten(draws)).doesNotHaveDuplicates();
        assertThat(Stream.of(a, b, c).map(store -> row(store, "idgen:stripe").residue()))
                .containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void theNextProcessFinishesAFirstStartThatDiedAtAnyStep() {
        for (int step = 0; step < 12; step++) {
            List.of(a, b, c).forEach(StripeFixture::empty);
            AtomicInteger left = new AtomicInteger(step);
            SegmentStore dying = StripedSegmentStore.of(Stream.of(a, b, c)
                            .map(store -> new Wire(store).beforeChange(name -> {
                                if (left.getAndDecrement() == 0) {
                                    throw new IllegalStateException("died");
                                }
                            }))
                            .toList())
                    .stripes()
                    .get(0);
            assertThatThrownBy(() -> dying.getAndUpdate("k", row -> row)).hasMessage("died");

            striped(c, b, a).stripes().forEach(stripe -> stripe.getAndUpdate("k", row -> row));

            assertThat(Stream.of(a, b, c).map(store -> row(store, "idgen:stripe")))
                    .allMatch(record -> record.stride() == 3)
                    .extracting(Counter::residue)
                    .containsExactlyInAnyOrder(0, 1, 2);
        }
    }

    @Test
    void aFirstStartWaitsForEveryStore() {
        Wire down = new Wire(c).cut();
        Duration brief = Duration.ofMillis(300);
        IdSequence impatient = node(
                        striped(a, b, down), builder -> builder.timeout(brief).firstTimeout(brief))
                .sequence("k");
        assertThatThrownBy(impatient::next).isInstanceOf(IdTimeoutException.class);
        assertThat(a.readAll()).isEmpty();

        down.mend();

        assertThat(nodeOn(a, b, down).sequence("k").next()).isPositive();
    }

    @Test
    void aPreparedRowCountsOnEveryStripe() {
        b.getAndUpdate("k", row -> Counter.unused(1).raisedTo(5000));

        nodeOn(a, b, c).sequence("other").next();

        assertThat(nodeOn(c).sequence("k").next()).isEqualTo(5003);
    }

    @Test
    void checkingAndReadingCreateNothing() {
        striped(a, b, c).check();
        striped(a, b, c).stripes().forEach(SegmentStore::check);

        assertThat(SequenceInternals.of(nodeOn(a, b, c).sequence("k")).hasStart())
                .isFalse();
        assertThat(List.of(a, b, c)).allMatch(store -> store.readAll().isEmpty());
    }

    @Test
    void checkNeedsOneLivingStripe() {
        striped(a, b, c).scaleOut();

        striped(new Wire(a).cut(), new Wire(b).cut(), c).check();

        assertThatThrownBy(striped(new Wire(a).cut(), new Wire(b).cut())::check).hasMessage("The wire is cut");
    }

    @Test
    void aStripeThatWasDownAtTheAdoptionStartsAboveTheExistingRows() {
        striped(a, b).scaleOut();
        Wire first = new Wire(a);
        Wire second = new Wire(b).cut();
        IdSequence orders = nodeOn(first, second).sequence("orders");
        orders.startAbove(70_000);
        long before = orders.next();

        first.cut();
        second.mend();
        long[] ids = orders.next(5000);

        assertThat(before).isEqualTo(70_002);
        assertThat(ids).isSorted();
        assertThat(ids[0]).isGreaterThan(before);
        assertThat(ids[4999] % 2).isEqualTo(1);
    }

    @Test
    void skipPastNeedsEveryStripe() {
        striped(a, b, c).scaleOut();
        Duration brief = Duration.ofMillis(300);
        IdSequence oneDown = node(
                        striped(a, b, new Wire(c).cut()),
                        builder -> builder.timeout(brief).firstTimeout(brief))
                .sequence("k");

        assertThatThrownBy(() -> oneDown.skipPast(100)).isInstanceOf(IdTimeoutException.class);
        assertThatThrownBy(() -> nodeOn(a, b).sequence("k").skipPast(100))
                .isInstanceOf(IdGenException.class)
                .hasMessageContaining("full list");
        nodeOn(a, b, c).sequence("k").skipPast(9000);

        assertThat(List.of(a, b, c)).allMatch(store -> row(store, "k").floor() == 9000);
    }

    @Test
    void theLastIdsComeFromWhicheverStripeHasThem() {
        a.getAndUpdate(
                "k", row -> Counter.unused(1).raisedTo(Long.MAX_VALUE - 1).placed(1, 0));
        striped(a, b, c).scaleOut();
        IdSequence sequence = nodeOn(a, b, c).sequence("k");

        assertThat(sequence.next()).isEqualTo(Long.MAX_VALUE);
        assertThatThrownBy(sequence::next).isInstanceOf(IdExhaustedException.class);
    }

    @Test
    void aStripesOrdinaryRewindIsRepaired() {
        striped(a, b).scaleOut();
        Map<String, Counter> backup = b.readAll();
        IdSequence sequence = nodeOn(new Wire(a).cut(), b).sequence("k");
        sequence.next();

        restore(b, backup);

        await().atMost(PATIENT).until(() -> sequence.next() > 1_000_000);
        assertThat(sequence.next() % 2).isEqualTo(1);
    }

    @Test
    void closingReachesEveryStoreAlthoughOneThrows() {
        RuntimeException failure = new IllegalStateException("cannot close");
        Wire last = new Wire(c);

        assertThatThrownBy(StripedSegmentStore.of(List.of(new Wire(a).failToClose(failure), last))::close)
                .isSameAs(failure);

        assertThat(last.wasClosed()).isTrue();
    }

    @Test
    void readsEachKeysHighestCounter() {
        striped(a, b).scaleOut();
        a.getAndUpdate("k", row -> Counter.unused(1).raisedTo(10));
        b.getAndUpdate("k", row -> Counter.unused(1).raisedTo(70));

        assertThat(striped(a, b).readAll()).isEqualTo(Map.of("k", row(b, "k")));
        assertThat(striped(b, a).read(Set.of("k", "absent"))).isEqualTo(Map.of("k", row(b, "k")));
    }

    @Test
    void opensTheFirstStoredFormatAndIgnoresItsFreeNumbers() {
        String text = "idgen-stripe/1 ready from=1 0123456789ab,ba9876543210";
        a.getAndUpdate("idgen:stripe", row -> new Counter(4_000_000, 4_000_000, 5000, 2, 0, 0, text));
        b.getAndUpdate("idgen:stripe", row -> new Counter(4, 0, 1, 2, 1, 0, text));

        assertThat(nodeOn(b).sequence("k").next(2)).containsExactly(1, 3);
        striped(b, a, c).scaleOut();

        assertThat(row(b, "idgen:stripe").description())
                .matches("idgen-stripe/1 ready from=2 0123456789ab,ba9876543210,[0-9a-f]{12}");
    }

    @Test
    void refusesARecordOfALaterFormat() {
        a.getAndUpdate("idgen:stripe", row -> new Counter(1, 0, 1, 2, 0, 0, "idgen-stripe/2 something"));

        assertThatThrownBy(nodeOn(a).sequence("k")::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("later idgen");
    }

    @Test
    void theLargestSetFitsItsRecord() {
        var database = closing(Engine.H2.newDatabase());
        List<SegmentStore> stores = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            stores.add(table(database, "n" + i));
        }
        striped(stores.subList(0, 15).toArray(SegmentStore[]::new)).scaleOut();
        striped(stores.toArray(SegmentStore[]::new)).scaleOut();

        assertThat(nodeOn(stores.get(15)).sequence("k").next(2)).containsExactly(15, 31);
        stores.add(a);
        assertThatThrownBy(() -> StripedSegmentStore.of(stores)).hasMessageContaining("1 to 16");
    }

    @Test
    void refusesNoStoresNestedSetsAndOtherGeneratorsTables() {
        SegmentStore leaf = JdbcSegmentStore.builder(
                        closing(Engine.H2.newDatabase()).unpooled())
                .layout(TableLayout.LEAF)
                .build();

        assertThatThrownBy(() -> StripedSegmentStore.of(List.of(a, leaf))).hasMessageContaining("own table layout");
        assertThatThrownBy(() -> StripedSegmentStore.of(List.of())).hasMessageContaining("1 to 16");
        assertThatThrownBy(() -> StripedSegmentStore.of(List.of(striped(a, b), c)))
                .hasMessageContaining("cannot be striped itself");
    }
}
