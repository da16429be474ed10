package dev.idgen.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScaleOutTest extends StripeFixture {
    @SuppressWarnings("UnnecessaryLambda") // It is only ever passed on.
    static final Runnable DEATH = () -> {
        throw new IllegalStateException("died");
    };

    /** Runs {@code interruption} before the scale-out's write number {@code step}; false if it has fewer writes. */
    static boolean scaleOutWith(int step, Runnable interruption, List<SegmentStore> stores) {
        AtomicInteger left = new AtomicInteger(step);
        StripedSegmentStore.of(stores.stream()
                        .map(store -> new Wire(store).beforeChange(name -> {
                            if (left.getAndDecrement() == 0) {
                                interruption.run();
                            }
                        }))
                        .toList())
                .scaleOut();
        return left.get() < 0;
    }

    /** Gives each step a set of the first two stores, used unevenly up to 901, until the test returns false. */
    private void atEveryStep(IntPredicate test) {
        int step = 0;
        do {
            List.of(a, b, c, d, e).forEach(StripeFixture::empty);
            striped(a, b).scaleOut();
            a.getAndUpdate("k", row -> new Counter(100, 0, 1, 2, 0, 0, ""));
            b.getAndUpdate("k", row -> new Counter(901, 0, 1, 2, 1, 0, ""));
        } while (test.test(step++));
        assertThat(step).isGreaterThan(15);
    }

    private static void assertMoved(String key, long cut, SegmentStore... set) {
        List<Counter> rows = Stream.of(set).map(store -> row(store, key)).toList();
        assertThat(rows).allMatch(row -> row.stride() == set.length && row.maxId() >= cut);
        assertThat(rows).extracting(Counter::residue).doesNotHaveDuplicates();
        assertThat(set).allMatch(store -> row(store, "idgen:stripe").stride() == set.length);
    }

    @Test
    void everyKeyContinuesAboveTheHighestStripe() {
        striped(a, b, c).scaleOut();
        a.getAndUpdate("k", row -> new Counter(30, 0, 10, 3, 0, 0, "orders"));
        b.getAndUpdate("k", row -> new Counter(9001, 500, 2000, 3, 1, 0, ""));
        c.getAndUpdate("only on c", row -> new Counter(77, 0, 1, 3, 2, 0, ""));
        Counter witness = Counter.unused(1).raisedTo(5);
        c.getAndUpdate("idgen:witness:x", row -> witness);

        ScaleOutPlan done = striped(d, c, a, b).scaleOut();

        assertThat(done.keys()).containsExactly(entry("k", 9001L), entry("only on c", 77L));
        assertThat(row(a, "k")).isEqualTo(new Counter(9001, 500, 2000, 4, 0, 0, "orders"));
        assertThat(row(d, "k")).isEqualTo(new Counter(9001, 500, 2000, 4, 3, 0, "orders"));
        assertMoved("only on c", 77, a, b, c, d);
        assertThat(row(c, "idgen:witness:x")).isEqualTo(witness);
        assertThat(nodeOn(a).sequence("k").next(2)).containsExactly(9004, 9008);
    }

    @Test
    void theDryRunShowsThePlanAndWritesNothing() {
        try (IdAllocator node = node()) {
            node.sequence("orders").next();
        }
        Map<String, Counter> before = a.readAll();

        ScaleOutPlan plan = striped(b, a, c).planScaleOut();

        assertThat(plan.toString().replaceAll("(ids_.) .*", "$1")).isEqualTo("""
                Stripes: 1 -> 3
                  residue 0: [1] ids_a
                  residue 1 (new): [0] ids_b
                  residue 2 (new): [2] ids_c
                Keys to move: 1
                  "orders" continues above 1000""");
        assertThat(a.readAll().get("orders")).isEqualTo(before.get("orders"));
        assertThat(List.of(a, b, c)).allMatch(store -> row(store, "idgen:stripe") == null);
        assertThat(striped(b, a, c).scaleOut()).isEqualTo(plan);
        assertThat(striped(b, a, c).scaleOut().toString()).contains("already 3", "Keys to move: 0");
    }

    @Test
    void aWrongListIsRefusedBeforeAnythingIsFenced() {
        striped(a, b).scaleOut();
        node(new Wire(e), builder -> builder).sequence("k").next();
        Counter record = row(a, "idgen:stripe");

        assertThatThrownBy(striped(a, c, d)::scaleOut).hasMessageContaining("residue 1 is not in the list");
        assertThatThrownBy(striped(a, b, c, c)::scaleOut).hasMessageContaining("listed twice");
        assertThatThrownBy(striped(a, b, e)::scaleOut).hasMessageContaining("ids of its own");
        assertThatThrownBy(striped(a, new Wire(b).cut(), c)::scaleOut).hasMessage("The wire is cut");

        assertThat(row(a, "idgen:stripe")).isEqualTo(record);
        assertThat(striped(a, b, c).scaleOut().to()).isEqualTo(3);
    }

    @Test
    void anUnfinishedScaleOutIsFinishedBeforeTheNext() {
        striped(a, b).scaleOut();
        assertThatThrownBy(() -> scaleOutWith(4, DEATH, List.of(a, b, c))).hasMessage("died");

        assertThatThrownBy(striped(a, b, c, d)::scaleOut).hasMessageContaining("Finish it first");
        assertThatThrownBy(striped(a, b, d)::scaleOut).hasMessageContaining("residue 2 is not in the list");
        assertThat(striped(c, b, a).scaleOut().from()).isEqualTo(2);
    }

    @Test
    void aRunThatIsOvertakenAtAnyStepByItsTwinAndTheNextScaleOutUndoesNothing() {
        atEveryStep(step -> {
            AtomicBoolean overtaken = new AtomicBoolean();
            Throwable failure = catchThrowable(() -> scaleOutWith(
                    step,
                    () -> {
                        striped(b, c, a).scaleOut();
                        c.getAndUpdate("k", row -> row.raisedTo(5000));
                        striped(a, b, c, d).scaleOut();
                        overtaken.set(true);
                    },
                    List.of(a, b, c)));
            if (failure != null) {
                assertThat(failure).isInstanceOf(StoreSetupException.class);
            }
            if (overtaken.get()) {
                assertMoved("k", 5000, a, b, c, d);
            }
            return overtaken.get();
        });
    }

    @Test
    void ofTwoRivalsThatMeetAtAnyStepOneWins() {
        atEveryStep(step -> {
            List<Throwable> rival = new ArrayList<>();
            Throwable own = catchThrowable(() ->
                    scaleOutWith(step, () -> rival.add(catchThrowable(striped(a, b, d)::scaleOut)), List.of(a, b, c)));
            if (rival.isEmpty()) {
                return false;
            }
            assertThat(own == null ? rival.get(0) : own).isInstanceOf(StoreSetupException.class);
            assertMoved("k", 901, a, b, own == null ? c : d);
            assertThat(row(own == null ? d : c, "k")).isNull();
            return true;
        });
    }

    @Test
    void aSkipPastAtAnyStepEitherReachesTheNewStripeOrFails() {
        AtomicInteger confirmed = new AtomicInteger();
        atEveryStep(step -> {
            try (IdAllocator node = nodeOn(a, b)) {
                List<Throwable> outcome = new ArrayList<>();
                boolean reached = scaleOutWith(
                        step,
                        () -> outcome.add(
                                catchThrowable(() -> node.sequence("k").skipPast(7000))),
                        List.of(a, b, c));
                if (reached && outcome.get(0) == null) {
                    confirmed.incrementAndGet();
                    assertThat(row(c, "k").floor()).isEqualTo(7000);
                } else if (reached) {
                    assertThat(outcome.get(0))
                            .isInstanceOf(IdGenException.class)
                            .hasMessageContaining("full list");
                    assertThat(row(a, "k").floor()).isEqualTo(7000);
                }
                assertMoved("k", 901, a, b, c);
                return reached;
            }
        });
        assertThat(confirmed).hasPositiveValue();
    }

    @Test
    void aKeyFirstUsedAtAnyStepHasNoOldStrideAboveTheCut() {
        atEveryStep(step -> {
            try (IdAllocator onB = nodeOn(b);
                    IdAllocator onC = nodeOn(c)) {
                IdSequence early = onB.sequence("new");
                List<CompletableFuture<long[]>> draw = new ArrayList<>();
                boolean reached = scaleOutWith(
                        step,
                        () -> {
                            draw.add(Concurrently.start(() -> early.next(300)));
                            await().pollInterval(OFTEN.dividedBy(10))
                                    .atMost(PATIENT)
                                    .until(() -> draw.get(0).isDone()
                                            || early.stats().failures() > 0);
                        },
                        List.of(a, b, c));
                if (reached) {
                    assertThat(draw.get(0).join())
                            .doesNotContain(onC.sequence("new").next(300));
                }
                return reached;
            }
        });
    }

    @Test
    void aKeyThatReadTheOldRecordJustBeforeTheFenceTakesTheNewStride() {
        AtomicInteger changes = new AtomicInteger();
        Wire wire = new Wire(a).beforeChange(name -> {
            if (name.equals("k") && changes.incrementAndGet() == 2) {
                striped(a, b, c).scaleOut();
            }
        });

        assertThat(node(wire, builder -> builder).sequence("k").next(3)).containsExactly(3, 6, 9);
    }

    @Test
    void aStripeRestoredWhileKeysMoveIsRefused() {
        striped(a, b).scaleOut();
        a.getAndUpdate("k", row -> new Counter(100, 0, 1, 2, 0, 0, ""));
        Map<String, Counter> backup = a.readAll();
        assertThatThrownBy(() -> scaleOutWith(12, DEATH, List.of(a, b, c))).hasMessage("died");
        assertThat(row(b, "k").stride()).isEqualTo(3);

        restore(a, backup);

        assertThatThrownBy(striped(a, b).stripes().get(0)::check).hasMessageContaining("restored from before");
    }
}
