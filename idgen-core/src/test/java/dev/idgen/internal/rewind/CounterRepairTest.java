package dev.idgen.internal.rewind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Counter;
import dev.idgen.SegmentStore.Server;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How often a counter leaps, and from where. How far is the subject of {@code LeapSizeTest}. */
class CounterRepairTest {
    private static final long ONE_LEAP = 1L << 24;
    private static final long NOW = Duration.ofDays(20_000).toMillis();

    private static Counter repair(LastSeenCounter seen, Counter counter) {
        CounterRepair.Distance distance = (row, from, losses) -> GrowthRecord.leapFor(seen.growth());
        return new CounterRepair(ServerRecord.BLANK, seen, 0, distance, CounterToken.random(), NOW).apply(counter);
    }

    /** As a process that has just started would repair it. */
    private static Counter repairInGeneration(int generation, Duration age, long startAbove, Counter counter) {
        ServerRecord record = new ServerRecord(
                generation, new ServerRecord.Losses(0, NOW - age.toMillis(), 0), NOW, NOW, ServerNames.NONE);
        return repairUnder(record, startAbove, counter);
    }

    private static Counter repairUnder(ServerRecord record, long startAbove, Counter counter) {
        CounterRepair.Distance distance = (row, from, losses) -> ONE_LEAP + losses.span();
        return new CounterRepair(record, LastSeenCounter.NEVER, startAbove, distance, 77, NOW).apply(counter);
    }

    @Test
    void theLeapGrowsWithTheFleetsDemandButNotWithEarlierLeaps() {
        Counter counter = Counter.unused(1);
        LastSeenCounter seen = LastSeenCounter.NEVER
                .after(counter.raisedTo(5_000_000_000L), 1)
                .after(counter.raisedTo(5_100_000_000L), 1)
                .after(counter.flooredAt(9_000_000_000L).raisedTo(9_000_001_000L), 1);

        assertThat(repair(seen, counter).floor()).isEqualTo(9_000_001_000L + 16 * 100_000_000L);
        assertThat(repair(seen.after(counter.raisedTo(1L << 50), 1), counter).floor())
                .isEqualTo((1L << 50) + (1L << 34));
    }

    @Test
    void aCounterLeapsOnceForEachGenerationThatItHasMissedAndThenNoMore() {
        Counter used = new Counter(5000, 0, 1000, 1, 0, 123, "");

        Counter repaired = repairInGeneration(3, Duration.ofDays(30), 0, used);

        assertThat(repaired.floor()).isEqualTo(5000 + 3 * ONE_LEAP);
        assertThat(repairInGeneration(3, Duration.ZERO, 0, repaired)).isEqualTo(repaired);
    }

    @Test
    void aMissingCounterLeapsFromItsStartValueOnlySoonAfterALoss() {
        Counter missing = Counter.unused(1000);

        assertThat(repairInGeneration(1, Duration.ofMinutes(59), 1L << 40, missing)
                        .floor())
                .isEqualTo((1L << 40) + ONE_LEAP);
        assertThat(repairInGeneration(1, Duration.ofMinutes(61), 0, missing).top())
                .isZero();
    }

    private static ServerRecord movedTo(String server, ServerRecord record, long now) {
        return record.on(Optional.of(new Server(server, "run", Duration.ZERO)), 0, now);
    }

    @Test
    void aNewKeyLeapsOnlyForTheRecentLosses() {
        ServerRecord record = ServerRecord.BLANK;
        for (int daysAgo = 10; daysAgo > 0; daysAgo--) {
            record = movedTo(
                    "server " + daysAgo, record, NOW - Duration.ofDays(daysAgo).toMillis());
        }
        record = movedTo("last", movedTo("server 1", record, NOW), NOW);

        assertThat(record.generation()).isEqualTo(10);
        assertThat(repairUnder(record, 0, Counter.unused(1000)).floor()).isEqualTo(ONE_LEAP);
    }

    @Test
    void theOlderARestoredBackupIsTheFurtherItsCountersLeap() {
        Counter used = new Counter(5000, 0, 1000, 1, 0, 123, "");

        assertThat(Stream.of(Duration.ofSeconds(10), Duration.ofDays(1), Duration.ofDays(400))
                        .map(age -> movedTo("original", ServerRecord.BLANK, NOW - age.toMillis()))
                        .map(backup -> repairUnder(movedTo("restored", backup, NOW), 0, used)
                                        .floor()
                                - 5000
                                - ONE_LEAP))
                .containsExactly(10_000L, 86_400_000L, 400 * 86_400_000L);
    }

    @ParameterizedTest
    @ValueSource(ints = {-3, 0, 1, 2, 4_000_000})
    void aTokenKeepsItsGeneration(int generation) {
        for (long token : new long[] {1, Long.MAX_VALUE, -1, Long.MIN_VALUE + 5}) {
            Counter counter = CounterToken.inGeneration(new Counter(9, 0, 1, 1, 0, token, ""), generation, 77);

            assertThat(CounterToken.generationOf(counter)).isEqualTo(generation);
        }
    }
}
