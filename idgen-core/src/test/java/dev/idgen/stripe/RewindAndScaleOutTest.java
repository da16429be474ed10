package dev.idgen.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A scale-out restarts every stripe from the counters that it finds, which may be rewound ones. */
class RewindAndScaleOutTest extends StripeFixture {
    private Wire first;
    private Wire added;
    private long lost;

    /** A node that lists the third store early. Its ids from the first are lost, which it cannot see until mended. */
    private IdAllocator nodeBeforeItsRepair(boolean keyInBackup) {
        List.of(a, b, c).forEach(StripeFixture::empty);
        striped(a, b).scaleOut();
        if (keyInBackup) {
            a.getAndUpdate("k", row -> new Counter(100, 0, 1, 2, 0, 0, ""));
        }
        Map<String, Counter> backup = a.readAll();
        first = new Wire(a);
        added = new Wire(c);
        Wire second = new Wire(b).cut();
        IdAllocator node = nodeOn(first, second, added);
        lost = node.sequence("k").next();
        first.cut();
        restore(a, backup);
        second.mend();
        return node;
    }

    private void awaitRepairOf(SegmentStore... stores) {
        await().atMost(PATIENT)
                .pollInterval(OFTEN)
                .until(() -> Stream.of(stores)
                        .map(store -> row(store, "k"))
                        .allMatch(row -> row != null && row.floor() > lost));
    }

    private void repair() {
        first.mend();
        awaitRepairOf(a);
    }

    @Test
    void aRepairAtAnyStepOfAScaleOutReachesEveryStripe() {
        int step = 0;
        for (boolean reached = true; reached; step++) {
            try (IdAllocator node = nodeBeforeItsRepair(true)) {
                reached = ScaleOutTest.scaleOutWith(step, this::repair, List.of(a, b, c));
                first.mend();

                awaitRepairOf(a, b, c);
                assertThat(node.sequence("k").next()).isGreaterThan(lost);
                assertThat(List.of(a, b, c)).allMatch(store -> row(store, "k").stride() == 3);
            }
        }
        assertThat(step).isGreaterThan(10);
    }

    @Test
    void aKeyThatTheBackupLacksIsRepairedAlsoOnAStripeThatAnswersLater() {
        nodeBeforeItsRepair(false);
        striped(a, b, c).scaleOut();
        added.cut();

        first.mend();
        awaitRepairOf(a, b);
        added.mend();

        awaitRepairOf(c);
        assertThat(nodeOn(c).sequence("k").next()).isGreaterThan(1_000_000);
    }

    @Test
    void aScaleOutRightAfterAFailoverMakesEveryStripeLeap() {
        striped(a, b).scaleOut();
        try (IdAllocator node = nodeOn(new Wire(a).answeringAs("primary"))) {
            node.sequence("k").next();
        }
        Map<String, Counter> replica = a.readAll();
        try (IdAllocator node = nodeOn(new Wire(a).answeringAs("primary"))) {
            lost = node.sequence("k").next(20_000)[19_999];
        }
        restore(a, replica);

        striped(new Wire(a).answeringAs("replica"), b, c).scaleOut();

        assertThat(List.<SegmentStore>of(new Wire(a).answeringAs("replica"), b, c))
                .allSatisfy(
                        store -> assertThat(nodeOn(store).sequence("k").next()).isGreaterThan(lost));
    }

    @Test
    void withoutAScaleOutARepairStaysOnItsStripe() {
        IdAllocator node = nodeBeforeItsRepair(true);

        repair();
        node.close();

        assertThat(row(b, "k")).matches(row -> row == null || row.floor() == 0);
    }
}
