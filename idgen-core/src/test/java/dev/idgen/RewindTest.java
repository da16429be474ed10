package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule's details. That it works on every store is part of {@link SegmentStoreContract}. */
class RewindTest extends OnH2 {
    private static final Duration OFTEN = Duration.ofMillis(20);
    private static final long ONE_LEAP = 1L << 24;

    /** The leap also grows with the time since the store was last marked as alive. */
    private static final long MARGIN = 1_000_000;

    @Test
    void manyNodesThatNoticeOneRewindMakeOneLeap() {
        List<IdSequence> nodes = Stream.generate(
                        () -> node(b -> b.checkInterval(OFTEN)).sequence("k"))
                .limit(10)
                .toList();
        nodes.forEach(IdSequence::next);

        database.execute("delete from idgen_segment where name <> 'idgen:server'");

        eventually(() -> nodes.stream().allMatch(node -> node.stats().rewinds() > 0));
        assertThat(counter("k").floor()).isBetween(ONE_LEAP, ONE_LEAP + MARGIN);
        assertThat(nodes).allSatisfy(node -> assertThat(node.next()).isGreaterThan(ONE_LEAP));
    }

    @Test
    void aLoweredWitnessMovesEveryCounterOfTheProcess() {
        IdAllocator node = node(b -> b.checkInterval(OFTEN));
        node.sequence("a").next();
        node.sequence("b").next();

        database.execute("update idgen_segment set max_id = max_id - 1000000 where name like 'idgen:witness:%'");

        eventually(() -> node.stats().stream().allMatch(key -> key.rewinds() > 0));
        assertThat(node.sequence("a").next()).isBetween(ONE_LEAP + 1000, ONE_LEAP + MARGIN);
        assertThat(node.sequence("b").next()).isBetween(ONE_LEAP + 1000, ONE_LEAP + MARGIN);
        assertThat(node.storeStats().get(0).rewinds()).isEqualTo(1);
    }

    @Test
    void aReservationNoticesTheLoweredWitnessBeforeItIsUsed() {
        IdSequence sequence = node(b -> b.checkInterval(Duration.ofDays(1))).sequence("k");
        sequence.next();
        database.execute("delete from idgen_segment where name like 'idgen:witness:%'");

        assertThat(sequence.next(1000)[0]).isGreaterThan(ONE_LEAP);
    }

    @Test
    void aRewindRightAfterTheCountersChangeIsNoticedBeforeItsIdsAreUsed() {
        FaultyStore store = new FaultyStore(connect());
        IdSequence sequence =
                node(store, b -> b.checkInterval(Duration.ofDays(1))).sequence("k");
        sequence.next();
        Map<String, Counter> backup = backup();
        store.next((name, real) -> {
            Counter before = real.get();
            restore(backup);
            return before;
        });

        assertThat(sequence.next(1000)[0]).isGreaterThan(ONE_LEAP);
    }

    @Test
    void aStaleReadingIsNoRewind() {
        FaultyStore store = new FaultyStore(connect());
        IdAllocator node = node(store, b -> b.checkInterval(OFTEN));
        IdSequence sequence = node.sequence("k");
        sequence.next();
        Map<String, Counter> old = backup();
        sequence.next(5000);

        store.answerPollsWith(old);
        int polls = store.polls();
        eventually(() -> store.polls() > polls + 3);

        assertThat(node.storeStats().get(0).rewinds()).isZero();
        assertThat(counter("k").floor()).isZero();
        assertThat(sequence.next()).isEqualTo(5002);
    }

    @Test
    void pollsThatRaceWithReservationsSeeNoRewind() {
        List<IdAllocator> nodes = Concurrently.run(4, thread -> {
            IdAllocator node = node(b -> b.step(1).runway(Duration.ofMillis(1)).checkInterval(Duration.ofMillis(1)));
            for (int i = 0; i < 200; i++) {
                IdSequence sequence = node.sequence("k" + i % 3);
                sequence.startAbove(sequence.stats().highestReserved());
                sequence.next();
            }
            return node;
        });

        assertThat(nodes)
                .allSatisfy(
                        node -> assertThat(node.storeStats().get(0).rewinds()).isZero());
        assertThat(backup().values())
                .allSatisfy(counter -> assertThat(counter.floor()).isZero());
    }

    @ParameterizedTest
    @ValueSource(strings = {"idgen:witness:%", "k"})
    void aNodeRepairsWhatItAloneCanSeeBeforeItCloses(String deleted) {
        try (IdAllocator node = node(b -> b.checkInterval(Duration.ofDays(1)))) {
            node.sequence("k").next();
            database.execute("delete from idgen_segment where name like '" + deleted + "'");
        }

        eventually(() -> counter("k") != null);
        assertThat(node().sequence("k").next()).isGreaterThan(ONE_LEAP);
    }

    @Test
    void heldIdsAreDroppedAtOnceAlthoughTheRepairMustWait() {
        FaultyStore store = new FaultyStore(connect());
        IdSequence sequence = node(store, b -> b.checkInterval(OFTEN)).sequence("k");
        sequence.next();
        store.always(FaultyStore.failing(new IllegalStateException("row is locked")));

        database.execute("delete from idgen_segment where name <> 'idgen:server'");

        eventually(() -> sequence.stats().held() == 0);
        store.heal();
        assertThat(sequence.next()).isGreaterThan(ONE_LEAP);
    }

    @Test
    void witnessesOfLongGoneProcessesAreClearedAway() {
        long now = System.currentTimeMillis();
        Map.of("idgen:witness:gone", 8, "idgen:witness:quiet", 6, "old-key", 8)
                .forEach((name, days) -> store().getAndUpdate(
                                name,
                                current -> Counter.unused(1)
                                        .raisedTo(now - Duration.ofDays(days).toMillis())));

        node(b -> b.checkInterval(OFTEN)).sequence("k").next();

        eventually(() -> !backup().containsKey("idgen:witness:gone"));
        assertThat(backup()).containsKeys("idgen:witness:quiet", "old-key").hasSize(5);
    }
}
