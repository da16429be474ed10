package dev.idgen.internal.stripe.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.runtime.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StripeProbeTest {
    @Test
    void theCallsBeforeAFirstIdShareOneGrace() {
        StripeProbe probe = new StripeProbe(List.of(), new Membership(List.of()), TimeSource.SYSTEM);
        long second = Duration.ofSeconds(1).toNanos();

        assertThat(LongStream.of(0, 1, 2, 3, 60).map(at -> probe.sharedGraceEnd(at * second) / second))
                .containsExactly(2L, 2L, 2L, 2L, 62L);
    }
}
