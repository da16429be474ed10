package dev.idgen.internal.jdbc;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.StoppedClock;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SilenceTest {
    private final StoppedClock clock = new StoppedClock();
    private final Silence silence = new Silence(clock, ofSeconds(2));

    private void reserve() {
        silence.onCall();
        silence.onSuccess(true);
    }

    private void failAfter(Duration time, SQLException failure) {
        silence.onCall();
        clock.advance(time);
        silence.onFailure(failure);
    }

    @Test
    void aStartHasMoreTime() {
        silence.onCall();
        clock.advance(ofSeconds(4));
        assertThat(silence.overdue()).isZero();

        clock.advance(ofSeconds(1));
        assertThat(silence.overdue()).isEqualTo(ofSeconds(1));
    }

    @Test
    void aSlowCallThatGetsAnswersIsNotOverdueAndNorIsAnIdleStore() {
        reserve();
        silence.onCall();
        for (int statement = 0; statement < 5; statement++) {
            clock.advance(ofSeconds(1));
            assertThat(silence.overdue()).isZero();
            silence.onAnswer();
        }
        silence.onSuccess(false);
        clock.advance(Duration.ofDays(1));

        assertThat(silence.overdue()).isZero();
    }

    @Test
    void itRunsOnThroughTimeoutsUntilAnAnswerComes() {
        reserve();
        failAfter(ofSeconds(3), new SQLException("Read timed out", "08006"));
        failAfter(ofSeconds(1), new SQLException("Connection refused", "08001"));
        assertThat(silence.overdue()).isPositive();

        reserve();
        assertThat(silence.overdue()).isZero();
    }

    @Test
    void promptRefusalsCountOnlyIfTheyAreAPoolsOwn() {
        reserve();
        for (int attempt = 0; attempt < 5; attempt++) {
            failAfter(ofSeconds(1), new SQLException("No connection", new SQLException("Refused", "08001")));
        }
        assertThat(silence.overdue()).isZero();

        for (int attempt = 0; attempt < 5; attempt++) {
            failAfter(ofSeconds(1), new SQLException("Pool exhausted"));
        }
        assertThat(silence.overdue()).isPositive();
    }
}
