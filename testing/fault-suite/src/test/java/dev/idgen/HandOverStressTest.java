package dev.idgen;

import java.time.Duration;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lincheck races the public calls of a whole allocator, with its own threads, in generated scenarios. */
public class HandOverStressTest {
    private static final int SCENARIOS = Integer.getInteger("faults.scenarios", 15);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void drawsRaceRefillsSkipPastAndClose(int step) {
        Calls.step = step;
        new StressOptions()
                .iterations(SCENARIOS)
                .invocationsPerIteration(40)
                .threads(3)
                .actorsPerThread(4)
                .actorsBefore(0)
                .actorsAfter(1)
                .minimizeFailedScenario(false)
                .sequentialSpecification(AlwaysSound.class)
                .check(Calls.class);
    }

    public static final class Calls {
        /** Static, because Lincheck passes nothing to the constructor. */
        private static int step;

        private final Handouts handouts = new Handouts();
        private final IdAllocator allocator;
        private final IdSequence ids;

        public Calls() {
            allocator = IdAllocator.builder(new MemoryStore())
                    .step(step)
                    .runway(Duration.ofMillis(1))
                    .timeout(Duration.ofSeconds(20))
                    .build();
            ids = allocator.sequence("orders");
        }

        @Operation
        public String next() {
            return handouts.draw(() -> new long[] {ids.next()});
        }

        @Operation
        public String nextFew(@Param(gen = IntGen.class, conf = "1:4") int count) {
            return handouts.draw(() -> ids.next(count));
        }

        @Operation
        public String skipPast(@Param(gen = IntGen.class, conf = "1:20") int value) {
            return handouts.skipPast(value, () -> ids.skipPast(value));
        }

        @Operation(runOnce = true)
        public String close() {
            return handouts.close(allocator::close);
        }

        @Validate
        public void stopThreads() {
            allocator.close();
        }
    }
}
