package dev.idgen.internal.source;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Years of faults repeat no id and use up no key. {@code -Didgen.seeds=100} tries more seeds. */
class SimulationTest {
    private static final KeyRange UNDECLARED = new KeyRange(Long.MAX_VALUE);
    private static final KeyRange INT = UNDECLARED.withColumnLimit(Integer.MAX_VALUE);
    private static final KeyRange BIGINT = UNDECLARED.withColumnLimit(Long.MAX_VALUE);
    private static final long QUARTER_OF_AN_INT = Integer.MAX_VALUE / 4;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("idgen.seeds", 3));
    }

    /** {@code quietInt} is what the nodes take the quiet INT key for. */
    private static Simulation simulation(long seed, KeyRange quietInt) {
        return new Simulation(
                seed,
                List.of(
                        new SimulatedKey("quiet", quietInt, 1000, QUARTER_OF_AN_INT),
                        new SimulatedKey("undeclared", UNDECLARED, 1000, QUARTER_OF_AN_INT),
                        new SimulatedKey("busy", INT, 600_000, 2 * QUARTER_OF_AN_INT),
                        new SimulatedKey("wide", BIGINT, 100_000_000, 1L << 42)),
                new SimulatedKey("tiny", UNDECLARED.withColumnLimit(Short.MAX_VALUE), 10, Short.MAX_VALUE / 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noIdRepeatsAndNoKeyIsUsedUp(long seed) {
        simulation(seed, INT).run(2);
    }

    /** With a MEDIUMINT column beside the INT, the key's leaps are 256 times as short. */
    @Test
    void itCatchesALeapThatIsTooSmall() {
        assertThatThrownBy(() -> simulation(1, INT.withColumnLimit(8_388_607)).run(2))
                .hasMessageStartingWith("Seed 1, day ")
                .hasMessageContaining("quiet repeats the id");
    }

    /** Taken for a BIGINT, the key makes leaps that are 16 times as long, and more. */
    @Test
    void itCatchesALeapThatIsTooLarge() {
        assertThatThrownBy(() -> simulation(1, BIGINT).run(2))
                .hasMessageStartingWith("Seed 1, day ")
                .hasMessageContaining("quiet is being used up");
    }
}
