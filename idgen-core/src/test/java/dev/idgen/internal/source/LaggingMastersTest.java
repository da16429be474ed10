package dev.idgen.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.SimulatedServer.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A busy fleet is split between two masters whose replication is behind, while its nodes keep being replaced. The keys
 * fail the test if they repeat an id. {@code -Didgen.seeds=100} tries more seeds.
 */
class LaggingMastersTest {
    private static final int NODES = 4;
    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final KeyRange INT = new KeyRange(Long.MAX_VALUE).withColumnLimit(Integer.MAX_VALUE);
    private static final KeyRange BIGINT = new KeyRange(Long.MAX_VALUE).withColumnLimit(Long.MAX_VALUE);

    private final SimulatedClock clock = new SimulatedClock();
    private final AllocatorRuntime runtime = new AllocatorRuntime(Duration.ofDays(1), Duration.ofDays(1), clock);
    private final List<SimulatedKey> keys = List.of(
            new SimulatedKey("quiet", INT, 4 * DAY, Integer.MAX_VALUE / 100),
            new SimulatedKey("busy", INT, 5000 * DAY, Integer.MAX_VALUE / 4),
            new SimulatedKey("wide", BIGINT, 200_000 * DAY, 1L << 42));
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private final List<SimulatedServer> inUse = new ArrayList<>();
    private List<SimulatedServer> masters = List.of();
    private Random random;
    private boolean balanced;

    static Stream<Arguments> cases() {
        return LongStream.rangeClosed(1, Long.getLong("idgen.seeds", 1))
                .boxed()
                .flatMap(seed -> Stream.of(Format.values())
                        .flatMap(
                                format -> Stream.of(0, 3, 6, 20, 90, 300).map(lag -> Arguments.of(seed, format, lag))));
    }

    @ParameterizedTest(name = "seed {0}, {1}, {2} s behind")
    @MethodSource("cases")
    void aNodeOnEachIsRefusedUntilOneRemains(long seed, Format format, int lag) {
        split(seed, format, lag, lag);
        refuseAndRecover(lag);
    }

    @ParameterizedTest(name = "seed {0}, {1}, {2} s behind")
    @MethodSource("cases")
    void theWayThereMayLagAlone(long seed, Format format, int lag) {
        split(seed, format, lag, 0);
        refuseAndRecover(lag);
    }

    @ParameterizedTest(name = "seed {0}, {1}, {2} s behind")
    @MethodSource("cases")
    void theWayBackMayLagAlone(long seed, Format format, int lag) {
        split(seed, format, 0, lag);
        refuseAndRecover(lag);
    }

    @ParameterizedTest(name = "seed {0}, {1}, {2} s behind")
    @MethodSource("cases")
    void aBalancerIsRefusedUntilOneRemains(long seed, Format format, int lag) {
        split(seed, format, lag, lag);
        balanced = true;
        refuseAndRecover(lag);
    }

    /** To each side, a pause looks as if the other had gone, so both go on. They must not do so with the same ids. */
    @ParameterizedTest(name = "seed {0}, {1}, {2} s behind")
    @MethodSource("cases")
    void replicationMayPauseWhileBothAreRefused(long seed, Format format, int lag) {
        split(seed, format, lag, lag);
        run(settlingTime(lag));

        masters.forEach(master -> master.pauseReplication(Duration.ofSeconds(60)));
        run(60 + settlingTime(lag));

        assertThat(run(60)).as("served").isFalse();
    }

    private void split(long seed, Format format, int lagToSecond, int lagToFirst) {
        random = new Random(seed);
        SimulatedServer first = new SimulatedServer("first " + random.nextInt(), clock, Map.of());
        inUse.add(first);
        for (int i = 0; i < NODES; i++) {
            nodes.add(newNode(i));
        }
        assertThat(run(120 + random.nextInt(60))).as("served").isTrue();

        SimulatedServer second = new SimulatedServer("second", clock, first.backup());
        first.replicateTo(second, Duration.ofSeconds(lagToSecond), format);
        second.replicateTo(first, Duration.ofSeconds(lagToFirst), format);
        masters = List.of(first, second);
        inUse.add(second);
    }

    private void refuseAndRecover(int lag) {
        run(settlingTime(lag));
        assertThat(run(120 + 2 * lag)).as("served by two servers").isFalse();

        inUse.remove(random.nextInt(2));
        run(30 + lag);
        assertThat(run(5)).as("served by the one that remains").isTrue();
        assertThat(inUse.get(0).generation()).as("leaps").isBetween(1, 6);
        keys.forEach(key -> key.requireWithinBudget(1));
    }

    /** Until each side has heard that the other has stopped. */
    private static int settlingTime(int lag) {
        return 90 + 5 * lag;
    }

    /** Returns whether any draw was served. */
    private boolean run(int seconds) {
        boolean served = false;
        for (int second = 0; second < seconds; second++) {
            clock.sleep(Duration.ofSeconds(1));
            masters.forEach(SimulatedServer::replicate);
            if (random.nextInt(30) == 0) {
                int replaced = random.nextInt(NODES);
                nodes.set(replaced, newNode(replaced));
            }
            for (int i = 0; i < NODES; i++) {
                served |= work(nodes.get(i), (second + i) % 5 == 0);
            }
        }
        return served;
    }

    /** One second of one node. */
    private boolean work(SimulatedNode node, boolean polls) {
        node.reconnect();
        if (polls) {
            node.poll();
        }
        SimulatedKey key = keys.get(random.nextInt(keys.size()));
        long ids = key.idsPerDay() / DAY * keys.size() / NODES;
        return node.draw(key, ids, random.nextInt(30) * ids);
    }

    private SimulatedNode newNode(int index) {
        return new SimulatedNode(runtime, () -> inUse.get((balanced ? random.nextInt(NODES) : index) % inUse.size()));
    }
}
