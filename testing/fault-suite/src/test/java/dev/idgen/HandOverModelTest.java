package dev.idgen;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.idgen.internal.buffer.BufferContext;
import dev.idgen.internal.buffer.WaitPolicy;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.AllocatorRuntime.State;
import dev.idgen.internal.runtime.PollTimer;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.source.KeyRange;
import dev.idgen.internal.source.Request;
import dev.idgen.internal.source.Segment;
import dev.idgen.internal.source.SourceContext;
import dev.idgen.internal.source.StoreSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lincheck chooses the interleavings of the real sequence, buffer and window. It cannot steer idgen's executors and
 * timer, so these stay idle, and the test passes in the store's replies as they would. Its clock stands still, so the
 * buffer is large enough that nobody waits; {@link HandOverStressTest} has the waiting.
 */
public class HandOverModelTest {
    private static final int INTERLEAVINGS = Integer.getInteger("faults.interleavings", 100);

    /** They share nothing, or run under the buffer's lock. Switching threads in them would only use up the budget. */
    private static final String[] SINGLE_THREADED = Stream.of(
                    "internal.buffer.DemandEstimator",
                    "internal.buffer.SegmentQueue",
                    "internal.buffer.Waiters",
                    "internal.buffer.Refills",
                    "internal.source.KeyRange",
                    "internal.source.Request",
                    "internal.source.Segment",
                    "Counter")
            .map(name -> "dev.idgen." + name)
            .toArray(String[]::new);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void drawsRaceTheNextSegmentSkipPastAndClose(int step) {
        Calls.step = step;
        Actor next = call("next");
        Actor nextTwo = call("nextFew", 2);
        new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(INTERLEAVINGS)
                .addCustomScenario(race(List.of(next, next), List.of(nextTwo, next)))
                .addCustomScenario(race(List.of(call("handOver"), next), List.of(next, nextTwo)))
                .addCustomScenario(race(List.of(call("skipPast", 4), next), List.of(next, nextTwo)))
                .addCustomScenario(race(List.of(call("skipPast", 3), call("close")), List.of(next, next)))
                .addGuarantee(forClasses(SINGLE_THREADED).allMethods().ignore())
                // The first run instruments classes, which on a busy machine can outlast the usual 30 s.
                .invocationTimeout$lincheck(Duration.ofMinutes(2).toMillis())
                .minimizeFailedScenario(false)
                .sequentialSpecification(AlwaysSound.class)
                .check(Calls.class);
    }

    private static ExecutionScenario race(List<Actor> one, List<Actor> other) {
        return new ExecutionScenario(List.of(), List.of(one, other), List.of(call("next")), null);
    }

    private static Actor call(String name, Object... arguments) {
        return new Actor(
                Arrays.stream(Calls.class.getMethods())
                        .filter(method -> method.getName().equals(name))
                        .findFirst()
                        .orElseThrow(),
                List.of(arguments));
    }

    public static final class Calls {
        /** Static, because Lincheck passes nothing to the constructor. */
        private static int step;

        private static final Duration LONG = Duration.ofHours(1);
        private static final int MOST_USED = 7;

        private final Handouts handouts = new Handouts();
        private final AllocatorRuntime runtime = new AllocatorRuntime(LONG, LONG, TimeSource.SYSTEM);
        private final IdSequence ids;
        private Counter counter;

        public Calls() {
            runtime.enter(State.SUSPENDED);
            var source =
                    new StoreSource(new MemoryStore(), new SourceContext(runtime, LONG, "", key -> Optional.empty()));
            var context =
                    new BufferContext(source, runtime, new WaitPolicy(runtime, source.health(), null), LONG, null);
            var timer = new PollTimer(runtime, LONG, CompletableFuture::new);
            ids = new IdSequence("orders", KeyOptions.DEFAULTS.step(step).settings(), context, timer);
            counter = Counter.unused(step).placed(1, 0);
            stockUp();
        }

        /** Draws a few ids first, so that the window is in the state of a key in use. */
        private void stockUp() {
            for (int id = 1; id <= 2; id++) {
                handOver();
                assertEquals(id, ids.next());
            }
            while (counter.top() < 2 + MOST_USED) {
                handOver();
            }
            assertEquals(counter.top() - 2, ids.stats().held());
        }

        public void handOver() {
            Request request = new Request("orders", step, 0, step, 0, new KeyRange(Long.MAX_VALUE));
            Segment segment = request.segmentAfter(counter);
            counter = request.reserveFrom(counter);
            ids.buffer().onCounterRead(counter, false);
            ids.buffer().onReservation(segment);
        }

        public String next() {
            return handouts.draw(() -> new long[] {ids.next()});
        }

        public String nextFew(int count) {
            return handouts.draw(() -> ids.next(count));
        }

        public String skipPast(int value) {
            return handouts.skipPast(value, () -> {
                ids.startAbove(value);
                ids.buffer().onCounterRead(counter.flooredAt(value), false);
            });
        }

        public String close() {
            return handouts.close(() -> {
                runtime.enter(State.CLOSED);
                ids.buffer().suspend();
            });
        }
    }
}
