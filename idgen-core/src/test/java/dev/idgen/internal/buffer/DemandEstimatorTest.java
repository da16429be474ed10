package dev.idgen.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizing, on a clock that the test moves. */
class DemandEstimatorTest {
    private static final long STEP = 1000;
    private static final long TICKS_PER_SECOND = 100;

    private final DemandEstimator demand = new DemandEstimator(Duration.ofSeconds(60), 0);
    private long remaining = Long.MAX_VALUE;
    private long now;
    private long issued;
    private long held = STEP;
    private long reservations;
    private long lastSize;

    private void run(long seconds, long idsPerSecond, Runnable invariant) {
        for (long tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
            now += 1_000_000_000 / TICKS_PER_SECOND;
            long ids = Math.min(held, idsPerSecond / TICKS_PER_SECOND);
            issued += ids;
            held -= ids;
            demand.update(issued, now);
            while (held < demand.refillThreshold(remaining, STEP)) {
                lastSize = Math.max(STEP, demand.refillTarget(remaining, STEP) - held);
                held += lastSize;
                reservations++;
            }
            invariant.run();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {100, 20_000, 1_000_000})
    void aYoungProcessHoldsBetweenOnceAndTenTimesWhatItHasIssued(long rate) {
        run(60, rate, () -> assertThat(held).isBetween(issued, Math.max(2 * STEP, 10 * issued)));
    }

    @Test
    void aSteadyProcessKeepsItsRunwayWithAboutOneReservationARunway() {
        run(120, 20_000, () -> {});
        reservations = 0;

        run(600, 20_000, () -> assertThat(held / 20_000.0).isBetween(74.9, 135.1));

        assertThat(reservations).isBetween(9L, 11L);
    }

    @Test
    void sizesFallWithDemand() {
        run(120, 20_000, () -> {});
        assertThat(lastSize).isGreaterThan(1_000_000);
        run(60, 100, () -> {});
        held = 0;

        run(1, 100, () -> {});

        assertThat(lastSize).isBetween(STEP, 14_000L);
    }

    @Test
    void aNarrowRangeLimitsWhatIsHeld() {
        remaining = Integer.MAX_VALUE;

        run(120, 1_000_000, () -> assertThat(held).isLessThanOrEqualTo(Integer.MAX_VALUE / 4096));
    }

    @Test
    void anIdleKeyRefillsAtHalfAStep() {
        run(1, 0, () -> assertThat(demand.refillThreshold(remaining, STEP)).isEqualTo(STEP / 2));

        assertThat(demand.idsPerSecond()).isZero();
    }
}
