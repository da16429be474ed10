package dev.idgen.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.buffer.WaitingCallers.Supply;
import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaitingCallersTest implements TimeSource {
    private long millis;
    private Long overdueSince;
    private boolean failed;
    private final WaitingCallers callers = new WaitingCallers(this, () -> {
        Duration overdue = Duration.ofMillis(overdueSince == null ? 0 : Math.max(0, millis - overdueSince));
        return new Supply(overdue, Duration.ZERO, overdue.isZero() && !failed);
    });

    @Override
    public long epochMillis() {
        return millis;
    }

    @Override
    public long nanoTime() {
        return millis * 1_000_000;
    }

    /** The store falls silent, and is overdue as it is with the default settings. */
    private void silence() {
        overdueSince = millis + 2500;
    }

    private List<Thread> arrive(int count) {
        List<Thread> threads = Stream.generate(Thread::new).limit(count).toList();
        threads.forEach(callers::enter);
        return threads;
    }

    private List<Thread> thoseWhoGiveWay(List<Thread> threads) {
        List<Thread> gone = threads.stream().filter(callers::mustGiveWay).toList();
        gone.forEach(callers::leave);
        return gone;
    }

    private void timeOut(List<Thread> threads) {
        threads.forEach(callers::onTimeout);
        threads.forEach(callers::leave);
    }

    @Test
    void theYoungestThirdAndAllNewcomersGiveWayUntilTheOthersAreServed() {
        silence();
        List<Thread> first = arrive(9);
        millis += 2400;
        assertThat(thoseWhoGiveWay(first)).isEmpty();

        millis += 200;
        assertThat(thoseWhoGiveWay(first)).isEqualTo(first.subList(6, 9));
        overdueSince = null;
        millis += 5000;
        assertThat(thoseWhoGiveWay(arrive(4))).hasSize(4);

        first.forEach(callers::leave);
        millis += 600;
        callers.enter(first.get(0));
        assertThat(thoseWhoGiveWay(arrive(20))).isEmpty();
    }

    @Test
    void aCallerKeepsItsPlaceFromOneWaitToTheNext() {
        silence();
        List<Thread> first = arrive(3);
        millis += 2600;
        thoseWhoGiveWay(first);

        first.forEach(callers::leave);
        millis += 100;
        assertThat(thoseWhoGiveWay(arrive(1))).hasSize(1);
        callers.enter(first.get(0));

        assertThat(callers.mustGiveWay(first.get(0))).isFalse();
    }

    @Test
    void nobodyGivesWayToAStoreThatIsOnlySlow() {
        List<Thread> waiting = arrive(50);
        millis += 20_000;

        assertThat(thoseWhoGiveWay(waiting)).isEmpty();
    }

    @Test
    void norToOneThatWentDownWhileThereWereStillIds() {
        silence();
        millis += 30_000;
        List<Thread> waiting = arrive(50);
        millis += 4000;

        assertThat(thoseWhoGiveWay(waiting)).isEmpty();
    }

    @Test
    void aLoneCallerWaitsItsTime() {
        silence();
        List<Thread> lone = arrive(1);
        millis += 2600;

        assertThat(thoseWhoGiveWay(lone)).isEmpty();
    }

    @Test
    void ifGivingWayDoesNotHelpAllMayWaitForTheEndOfTheOutage() {
        silence();
        List<Thread> first = arrive(3);
        millis += 2600;
        assertThat(thoseWhoGiveWay(first)).hasSize(1);

        millis += 3000;
        List<Thread> later = arrive(30);
        assertThat(thoseWhoGiveWay(later)).isEmpty();
        millis += 1000;
        overdueSince = null;
        assertThat(thoseWhoGiveWay(later)).isEmpty();
    }

    @Test
    void afterTwoTimeoutsInARowNobodyWaitsUntilTheStoreWorks() {
        silence();
        failed = true;
        List<Thread> together = arrive(5);
        millis += 5000;
        timeOut(together);
        List<Thread> next = arrive(1);
        assertThat(thoseWhoGiveWay(next)).isEmpty();

        millis += 5000;
        timeOut(next);
        assertThat(thoseWhoGiveWay(arrive(1))).hasSize(1);
        overdueSince = null;
        assertThat(thoseWhoGiveWay(arrive(1))).hasSize(1);

        failed = false;
        assertThat(thoseWhoGiveWay(arrive(1))).isEmpty();
    }

    @Test
    void timeoutsOfSeparateOutagesDoNotAddUp() {
        for (int outage = 0; outage < 3; outage++) {
            silence();
            List<Thread> lone = arrive(1);
            assertThat(thoseWhoGiveWay(lone)).isEmpty();
            millis += 5000;
            timeOut(lone);
        }

        assertThat(thoseWhoGiveWay(arrive(1))).isEmpty();
    }
}
