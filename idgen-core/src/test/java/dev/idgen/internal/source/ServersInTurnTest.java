package dev.idgen.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.source.SimulatedServer.Format;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which changes of server are refused, and which are not. The key fails the test if it repeats an id. */
class ServersInTurnTest {
    private final SimulatedClock clock = new SimulatedClock();
    private final AllocatorRuntime runtime = new AllocatorRuntime(Duration.ofDays(1), Duration.ofDays(1), clock);
    private final SimulatedKey key = new SimulatedKey("k", new KeyRange(Integer.MAX_VALUE), 0, 0);
    private final SimulatedServer first = new SimulatedServer("first", clock, Map.of());
    private final SimulatedServer second = first.otherMember("second");
    private SimulatedServer address = first;
    private int connections;

    private SimulatedNode nodeAt(Supplier<SimulatedServer> server) {
        return new SimulatedNode(runtime, server);
    }

    /** Takes a whole segment, so that each call reaches the store. */
    private boolean isServed(SimulatedNode node) {
        node.reconnect();
        return node.draw(key, 1000, 0);
    }

    private boolean jobIsServed(SimulatedServer server) {
        return isServed(nodeAt(() -> server));
    }

    /** Lets each node try every five seconds, and returns whether any was served in the last round. */
    private boolean run(Duration time, List<SimulatedNode> nodes) {
        long served = 0;
        for (long round = 0; round < time.dividedBy(SimulatedNode.CHECK_INTERVAL); round++) {
            clock.sleep(SimulatedNode.CHECK_INTERVAL);
            served = nodes.stream().filter(this::isServed).count();
        }
        return served > 0;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void aClusterThatIsNotRecognisedIsRefusedForHoursUntilOneMemberRemains(int size) {
        List<SimulatedNode> nodes = IntStream.range(0, size)
                .mapToObj(i -> first.otherMember("member " + i))
                .map(member -> nodeAt(() -> member))
                .toList();

        assertThat(run(Duration.ofHours(3), nodes)).isFalse();

        assertThat(run(Duration.ofSeconds(25), nodes.subList(1, 2))).isTrue();
        assertThat(first.generation()).isLessThanOrEqualTo(6);
    }

    @Test
    void aNodeThatReachesTwoCopiesInTurnIsRefused() {
        assertThat(jobIsServed(first)).isTrue();
        List<SimulatedServer> copies = List.of(first, new SimulatedServer("copy", clock, first.backup()));
        SimulatedNode node = nodeAt(() -> connections < 0 ? first : copies.get(connections++ % 2));

        assertThat(run(Duration.ofHours(3), List.of(node))).isFalse();

        connections = -1;
        assertThat(run(Duration.ofSeconds(25), List.of(node))).isTrue();
        assertThat(copies).allMatch(copy -> copy.generation() <= 6);
    }

    @Test
    void shortJobsThatTakeTurnsOnTwoServersStopLeaping() {
        for (int job = 0; job < 100; job++) {
            jobIsServed(job % 2 == 0 ? first : second);
            clock.sleep(Duration.ofMinutes(15));
        }

        assertThat(first.generation()).isLessThanOrEqualTo(6);
    }

    @Test
    void twoServersThatTakeTurnsEachNightAreNeverRefused() {
        SimulatedNode node = nodeAt(() -> address);
        for (int night = 0; night < 30; night++) {
            address = night % 2 == 0 ? first : second;
            assertThat(isServed(node)).isTrue();
            clock.sleep(Duration.ofDays(1));
        }
    }

    @Test
    void aFifthSwitchOverWithinTheHourWaitsFifteenSeconds() {
        List<SimulatedNode> nodes =
                IntStream.range(0, 20).mapToObj(i -> nodeAt(() -> address)).toList();
        for (int move = 0; move <= 4; move++) {
            address = move % 2 == 0 ? first : second;
            assertThat(nodes).allMatch(this::isServed);
        }

        address = second;

        assertThat(run(Duration.ofSeconds(15), nodes)).isFalse();
        assertThat(run(Duration.ofSeconds(5), nodes)).isTrue();
        assertThat(nodes).allMatch(this::isServed);
        assertThat(first.generation()).isEqualTo(5);
    }

    @Test
    void aFailoverAndAFailBackThatBothLoseChangesGoThroughAtOnce() {
        SimulatedNode node = nodeAt(() -> address);
        assertThat(isServed(node)).isTrue();
        for (SimulatedServer next : List.of(second, first)) {
            Map<String, Counter> replicated = first.backup();
            assertThat(isServed(node)).isTrue();
            first.restore(replicated);
            address = next;

            assertThat(jobIsServed(next)).isTrue();
            assertThat(isServed(node)).isTrue();
        }
    }

    @Test
    void aFailBackToAServerThatMissedEverythingGoesThroughAtOnce() {
        SimulatedNode node = nodeAt(() -> address);
        assertThat(isServed(node)).isTrue();
        address = new SimulatedServer("replica", clock, first.backup());
        assertThat(isServed(node)).isTrue();

        address = first;
        node.reconnect();

        assertThat(node.poll()).isTrue();
        assertThat(isServed(node)).isTrue();
    }

    /** The replica was promoted before it had applied all that it had received. */
    @Test
    void changesThatArriveAfterAFailoverCostNoWaitAndNoLeap() {
        SimulatedServer replica = replicaBehindBy(Duration.ofMinutes(5));
        assertThat(run(Duration.ofMinutes(4), List.of(nodeAt(() -> first)))).isTrue();

        for (int second = 0; second < 360; second += 5) {
            assertThat(jobIsServed(replica)).isTrue();
            clock.sleep(Duration.ofSeconds(5));
            first.replicate();
        }

        assertThat(replica.generation()).isEqualTo(1);
        assertThat(replica.get("k").top()).isLessThan(2 << 24);
    }

    @Test
    void aCounterThatIsOverwrittenBeforeItsCopyIsWrittenRepeatsNoId() {
        SimulatedServer replica = replicaBehindBy(Duration.ofSeconds(1));
        assertThat(jobIsServed(first)).isTrue();
        SimulatedNode slow = nodeAt(() -> replica);
        slow.afterWriting("k", () -> {
            clock.sleep(Duration.ofSeconds(1));
            first.replicate();
            assertThat(jobIsServed(replica)).isTrue();
        });

        assertThat(isServed(slow)).isTrue();
    }

    /** The other master's nodes are gone by the time that its changes arrive, so nobody answers from there. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replicationThatCatchesUpAfterHoursStopsTheIdsForTenMinutes(boolean afterAFailover) {
        if (afterAFailover) {
            assertThat(jobIsServed(second)).isTrue();
        }
        SimulatedNode node = nodeAt(() -> first);
        assertThat(isServed(node)).isTrue();
        SimulatedServer other = new SimulatedServer("other", clock, first.backup());
        other.replicateTo(first, Duration.ofHours(2), Format.ROWS);
        assertThat(jobIsServed(other)).isTrue();
        clock.sleep(Duration.ofHours(2));
        assertThat(isServed(node)).isTrue();

        other.replicate();

        assertThat(run(Duration.ofMinutes(10), List.of(node))).isFalse();
        assertThat(run(Duration.ofSeconds(25), List.of(node))).isTrue();
    }

    private SimulatedServer replicaBehindBy(Duration lag) {
        assertThat(jobIsServed(first)).isTrue();
        SimulatedServer replica = new SimulatedServer("replica", clock, first.backup());
        first.replicateTo(replica, lag, Format.ROWS);
        return replica;
    }

    @Test
    void anOldBackupOnANewServerIsNoReturnThoughANodeKnowsLaterGenerations() {
        SimulatedNode node = nodeAt(() -> address);
        assertThat(isServed(node)).isTrue();
        Map<String, Counter> backup = first.backup();
        for (int move = 0; move < 5; move++) {
            address = first.otherMember("server " + move);
            assertThat(isServed(node)).isTrue();
        }
        address = new SimulatedServer("restored", clock, backup);
        SimulatedKey other = new SimulatedKey("other", key.range(), 0, 0);

        assertThat(nodeAt(() -> address).draw(other, 1, 0)).isTrue();
        assertThat(isServed(node)).isTrue();
    }
}
