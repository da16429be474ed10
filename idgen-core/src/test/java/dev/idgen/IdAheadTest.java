package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.access.SequenceInternals;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdAheadTest extends OnH2 {
    @Test
    void heldIdsAndThoseAboveTheCounterAreAhead() {
        IdSequence sequence = node().sequence("k");
        assertThat(sequence.next(2)).containsExactly(1, 2);
        assertThat(sequence.next()).isEqualTo(3);

        assertThat(LongStream.of(Long.MIN_VALUE, 0, 1, 3, 4, 1000, 90_000)
                        .filter(SequenceInternals.of(sequence)::isAhead))
                .containsExactly(4L, 1000L, 90_000L);
        assertThat(sequence.next()).isEqualTo(4);
    }

    @Test
    void anIdThatAnotherNodeHasJustReservedIsNot() {
        IdSequence sequence = node().sequence("k");
        sequence.next();
        long ofOtherNode = node().sequence("k").next();

        assertThat(SequenceInternals.of(sequence).isAhead(ofOtherNode)).isFalse();
    }

    @Test
    void askingCreatesNoCounter() {
        IdSequence sequence = node().sequence("k");

        assertThat(SequenceInternals.of(sequence).isAhead(7)).isTrue();
        assertThat(SequenceInternals.of(sequence).hasCounter()).isFalse();
    }
}
