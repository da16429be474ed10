package dev.idgen;

import static dev.idgen.Concurrently.draw;
import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.config.CoreSettings;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdSequenceTest extends OnH2 {
    @Test
    void aKeyHasOneSequenceAndGettingItDoesNoIo() {
        IdAllocator node = node();

        IdSequence orders = node.sequence("Orders");
        orders.startAbove(5);
        orders.limitTo(100);

        assertThat(node.sequence("orders")).isSameAs(orders);
        assertThat(database.queryLong("select count(*) from information_schema.tables where table_schema = 'PUBLIC'"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "  ", "a\nb", "a\0b", "\ud83d", "idgen:stripe", "IDGEN:witness:1"})
    void refusesKeysThatCannotBeStored(String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> node().sequence(key))
                .withMessageNotContaining("\n");
    }

    @Test
    void refusesInputPastEachStatedLimit() {
        IdAllocator node = node();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> node.sequence("k".repeat(129)))
                .withMessageContaining("1 to 128 characters");
        assertThatIllegalArgumentException().isThrownBy(() -> node.sequence("0").next(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> node.sequence("0").next(1_000_001))
                .withMessageContaining("1000000");
        for (int i = 0; i < CoreSettings.MOST_KEYS; i++) {
            node.sequence(String.valueOf(i));
        }
        assertThatThrownBy(() -> node.sequence("one more")).hasMessageContaining("at most 250000 keys");
        assertThat(node.sequence("0").next()).isEqualTo(1);
    }

    @Test
    void aBulkDrawMaySpanSegments() {
        IdSequence sequence = node(b -> b.step(10)).sequence("k");
        sequence.next();

        assertThat(sequence.next(0)).isEmpty();
        assertThat(sequence.next(1_000_000))
                .isEqualTo(LongStream.rangeClosed(2, 1_000_001).toArray());
    }

    @Test
    void idsRiseAcrossThreadsAndKindsOfDraw() {
        IdSequence sequence = node(b -> b.step(3)).sequence("k");
        AtomicLong highestReturned = new AtomicLong();

        List<long[]> draws = Concurrently.run(
                8,
                thread -> LongStream.range(0, 5000)
                        .flatMap(i -> {
                            long before = highestReturned.get();
                            long[] ids = thread % 2 == 0 ? draw(sequence, 1) : sequence.next(thread);
                            assertThat(ids[0]).isGreaterThan(before);
                            highestReturned.accumulateAndGet(ids[ids.length - 1], Math::max);
                            return LongStream.of(ids);
                        })
                        .toArray());

        assertThat(flatten(draws)).doesNotHaveDuplicates().hasSize((int)
                sequence.stats().issued());
    }

    @Test
    void startAboveSkipsWithinAndBeyondTheHeldIdsAndNeverGoesBack() {
        IdSequence sequence = node().sequence("k");
        IdSequence other = node().sequence("k");
        sequence.next();
        other.next();

        sequence.startAbove(195);
        assertThat(sequence.next()).isEqualTo(196);
        sequence.startAbove(-7);
        assertThat(sequence.next()).isEqualTo(197);
        sequence.startAbove(5000);
        assertThat(sequence.next()).isEqualTo(5001);

        assertThat(counter("k").floor()).isZero();
        assertThat(other.next()).isEqualTo(1002);
    }

    @Test
    void aDrawPastTheLargestValueTakesNothing() {
        IdSequence sequence = node().sequence("k");
        sequence.next();
        sequence.limitTo(4);
        sequence.limitTo(100);

        assertThatThrownBy(() -> sequence.next(4)).isInstanceOf(IdExhaustedException.class);
        assertThatThrownBy(() -> sequence.startAbove(5)).isInstanceOf(IdExhaustedException.class);
        assertThatThrownBy(() -> sequence.skipPast(5)).isInstanceOf(IdExhaustedException.class);

        assertThat(sequence.next(3)).containsExactly(2, 3, 4);
        assertThatThrownBy(sequence::next).hasMessageContaining("\"k\" ends at 4");
        assertThat(sequence.stats().servable()).isFalse();
    }

    @Test
    void anImpossibleDrawLeavesTheRangeToOtherNodes() {
        IdSequence greedy = node(b -> b.maxValue(99_999)).sequence("k");

        assertThatThrownBy(() -> greedy.next(100_000)).isInstanceOf(IdExhaustedException.class);

        assertThat(node().sequence("k").next()).isLessThanOrEqualTo(1001);
    }

    @Test
    void aKeysOwnSettingsOverrideTheAllocators() {
        IdAllocator node = node(b -> b.key("Small", key -> key.step(10))
                .key("small", key -> key.startAbove(40))
                .step(500));

        assertThat(node.sequence("small").next()).isEqualTo(41);
        assertThat(node.sequence("other").next()).isEqualTo(1);
        assertThat(node.stats()).extracting(SequenceStats::highestReserved).containsExactly(500L, 50L);
    }

    @Test
    void aKeyEndsWithItsWidestColumnAndIsSizedForTheNarrowest() {
        IdSequence sequence = node().sequence("k");
        SequenceInternals.of(sequence).fitTo(Byte.MAX_VALUE);
        assertThat(sequence.next(127)).endsWith(127);
        assertThatThrownBy(sequence::next).isInstanceOf(IdExhaustedException.class);

        SequenceInternals.of(sequence).fitTo(Long.MAX_VALUE);
        SequenceInternals.of(sequence).fitTo(Short.MAX_VALUE);

        assertThat(sequence.next()).isEqualTo(128);
        assertThat(sequence.stats().maxValue()).isEqualTo(Short.MAX_VALUE);
        assertThat(counter("k").maxId()).isLessThan(150);
    }

    @Test
    void aStartValueIsAskedForUntilItComesAndIsNoFaultOfTheStore() {
        AtomicLong calls = new AtomicLong();
        IdAllocator node = node(b -> b.startAbove(key -> {
            if (calls.incrementAndGet() < 3) {
                throw new IllegalStateException("the table is away");
            }
            return 7000;
        }));

        assertThat(node.sequence("k").next(5000)[0]).isEqualTo(7001);
        assertThat(calls).hasValue(3);
        assertThat(node.storeStats().get(0).failures()).isZero();
    }

    @Test
    void aCollisionIsCountedAndMovesEveryNode() {
        IdSequence sequence = node().sequence("k");

        SequenceInternals.of(sequence).reportCollision(20_001);

        assertThat(sequence.stats().collisions()).isEqualTo(1);
        assertThat(node().sequence("k").next()).isEqualTo(20_002);
    }

    @Test
    void restartsWasteLittle() {
        for (int restart = 0; restart < 20; restart++) {
            try (IdAllocator node = node()) {
                assertThat(node.sequence("k").next()).isEqualTo(restart * 1000 + 1);
            }
        }
        long lastOfBurst;
        try (IdAllocator node = node()) {
            lastOfBurst = draw(node.sequence("k"), 100_000)[99_999];
        }

        assertThat(node().sequence("k").next() - lastOfBurst).isBetween(1L, 10 * 100_000L + 1);
    }

    @Test
    void theSnapshotCountsWhatHappened() {
        IdSequence sequence = node().sequence("k");
        assertThat(sequence.stats().servable()).isTrue();

        draw(sequence, 3);

        SequenceStats stats = sequence.stats();
        assertThat(List.of(stats.issued(), stats.held(), stats.reservations(), stats.waits(), stats.failures()))
                .containsExactly(3L, 997L, 1L, 1L, 0L);
        assertThat(stats.runwaySeconds()).isPositive();
        assertThat(stats.lastFailure()).isEmpty();
    }
}
