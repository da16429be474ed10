package dev.idgen;

import static dev.idgen.Concurrently.draw;
import static dev.idgen.Concurrently.flatten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.idgen.internal.access.SequenceInternals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. A subclass supplies only {@link #connect()}. */
public abstract class SegmentStoreContract extends StoreFixture {
    private static final Duration OFTEN = Duration.ofMillis(50);
    private static final Duration NEVER = Duration.ofDays(1);

    @Test
    void keepsEveryFieldExactly() {
        Counter extreme = new Counter(
                Long.MAX_VALUE, Long.MAX_VALUE - 1, (1L << 53) + 1, -1, 7, Long.MAX_VALUE - 2, "it's 订单; \"a\"");

        assertThat(store().getAndUpdate("k", current -> extreme)).isNull();

        assertThat(store().readAll()).containsExactly(entry("k", extreme));
        assertThat(store().getAndUpdate("k", current -> current)).isEqualTo(extreme);
    }

    @Test
    void deletesACounter() {
        SegmentStore store = store();
        store.getAndUpdate("k", current -> Counter.unused(5));

        assertThat(store.getAndUpdate("k", current -> null)).isEqualTo(Counter.unused(5));

        assertThat(store.getAndUpdate("k", current -> null)).isNull();
        assertThat(store.readAll()).isEmpty();
    }

    @Test
    void readsOnlyTheNamedCountersHoweverManyAreNamed() {
        SegmentStore store = store();
        List.of("k1", "k2", "other").forEach(name -> store.getAndUpdate(name, current -> Counter.unused(1)));
        Set<String> many = IntStream.range(0, 5000).mapToObj(i -> "k" + i).collect(Collectors.toSet());

        assertThat(store.read(Set.of("k1", "absent"))).containsOnlyKeys("k1");
        assertThat(store.read(many)).containsOnlyKeys("k1", "k2");
        assertThat(store.read(Set.of())).isEmpty();
    }

    @Test
    void aScanFindsEveryCounterWithThePrefixAndNoOther() {
        SegmentStore store = store();
        List.of("a_%*1", "a_%*2", "ab%*3", "a_x*4", "a_%x5", "b")
                .forEach(name -> store.getAndUpdate(name, current -> Counter.unused(1)));

        Set<String> found = new HashSet<>();
        String cursor = null;
        do {
            SegmentStore.Page page = store.scan("a_%*", cursor);
            found.addAll(page.counters().keySet());
            cursor = page.next();
        } while (cursor != null);

        assertThat(found).containsExactlyInAnyOrder("a_%*1", "a_%*2");
    }

    @Test
    void allClientsNameTheSameServer() {
        List<SegmentStore> clients = List.of(store(), store());

        clients.forEach(client -> client.getAndUpdate("k", current -> Counter.unused(1)));

        assertThat(clients.get(0).server()).isEqualTo(clients.get(1).server());
    }

    @Test
    void checkingAndReadingCreateNothing() {
        store().check();

        assertThat(SequenceInternals.of(node().sequence("orders")).hasStart()).isFalse();
        assertThat(backup()).isEmpty();
    }

    @Test
    void aNewKeyStartsAtOne() {
        IdSequence orders = node().sequence("orders");

        assertThat(orders.next()).isEqualTo(1);
        assertThat(orders.next(3)).containsExactly(2, 3, 4);
        assertThat(counter("orders"))
                .returns(1000L, Counter::maxId)
                .returns(1000L, Counter::step)
                .returns(1, Counter::stride);
        assertThat(SequenceInternals.of(node().sequence("orders")).hasStart()).isTrue();
    }

    @Test
    void eightProcessesCreateTheSameKeyAtOnce() {
        List<Long> ids = Concurrently.run(8, thread -> node().sequence("orders").next());

        assertThat(ids).doesNotHaveDuplicates();
        assertThat(backup().keySet())
                .filteredOn(name -> !name.startsWith("idgen:"))
                .containsExactly("orders");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void sixtyFourThreadsAtTinySteps(int step) {
        List<IdSequence> nodes = List.of(
                node(b -> b.step(step)).sequence("k"), node(b -> b.step(step)).sequence("k"));

        List<long[]> draws = Concurrently.run(64, thread -> draw(nodes.get(thread % 2), 50));

        assertThat(draws).allSatisfy(ids -> assertThat(ids).isSorted());
        long reserved = counter("k").maxId();
        assertThat(flatten(draws)).doesNotHaveDuplicates().allMatch(id -> id >= 1 && id <= reserved);
    }

    @Test
    void nodesWithDifferentStepsShareAKeyAndRestart() {
        List<long[]> draws = new ArrayList<>();
        for (int restart = 0; restart < 2; restart++) {
            for (int step : new int[] {1, 50, 1000}) {
                try (IdAllocator node = node(b -> b.step(step))) {
                    draws.add(draw(node.sequence("k"), 120));
                }
            }
        }

        assertThat(flatten(draws)).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void keysAreDataAndOnlyLetterCaseIsFolded() {
        List<String> keys = List.of(
                "orders",
                "órders",
                "o'rd\"ers`; drop table x --",
                "two words",
                "订单",
                "定单",
                "😀",
                "😁",
                "a%_\\",
                "k".repeat(128));
        IdAllocator node = node();

        assertThat(keys).allSatisfy(key -> assertThat(node.sequence(key).next()).isEqualTo(1));

        assertThat(node().sequence(" Orders ").next()).isEqualTo(1001);
        assertThat(backup()).containsKeys(keys.toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(longs = {Integer.MAX_VALUE, (1L << 53) - 1, Long.MAX_VALUE})
    void theLastIdIsUsable(long largest) {
        store().getAndUpdate("k", current -> Counter.unused(1).raisedTo(largest - 2));
        IdSequence sequence = node(b -> b.maxValue(largest)).sequence("k");

        assertThat(draw(sequence, 2)).containsExactly(largest - 1, largest);

        assertThatThrownBy(sequence::next).isInstanceOf(IdExhaustedException.class);
        assertThatThrownBy(node(b -> b.maxValue(largest)).sequence("k")::next).isInstanceOf(IdExhaustedException.class);
        assertThat(counter("k").maxId()).isEqualTo(largest);
    }

    @Test
    void skipPastReachesOtherNodesAtTheirNextLook() {
        IdSequence other = node(b -> b.checkInterval(OFTEN)).sequence("k");
        other.next();

        node().sequence("k").skipPast(9000);

        assertThat(counter("k").floor()).isEqualTo(9000);
        await().atMost(PATIENT).until(() -> other.stats().highestReserved() >= 9000);
        assertThat(other.next()).isEqualTo(9001);
    }

    @Test
    void aDeletedCounterIsNeverAFreshStart() {
        IdSequence sequence = node(b -> b.checkInterval(NEVER)).sequence("k");
        sequence.next();
        store().getAndUpdate("k", current -> null);

        long[] ids = sequence.next(5000);

        assertThat(ids[0]).isGreaterThan(1_000_000);
        assertThat(counter("k").floor()).isEqualTo(ids[0] - 1);
        assertThat(sequence.stats().rewinds()).isEqualTo(1);
    }

    @Test
    void aDeletedCounterThatANewcomerHasMadeAgainIsRepaired() {
        FaultyStore link = new FaultyStore(connect());
        IdSequence holder = node(link, b -> b.checkInterval(OFTEN)).sequence("k");
        holder.next();
        link.holdReads();
        store().getAndUpdate("k", current -> null);
        IdSequence newcomer = node(b -> b.checkInterval(OFTEN)).sequence("k");
        newcomer.next();

        link.releaseReads();

        await().atMost(PATIENT).until(() -> newcomer.stats().highestReserved() > 1_000_000);
        assertThat(newcomer.next()).isGreaterThan(1_000_000);
    }

    @Test
    void aRewindHiddenByAnotherNodesReservationIsRepaired() {
        FaultyStore linkOfA = new FaultyStore(connect());
        FaultyStore linkOfB = new FaultyStore(connect());
        IdSequence a = node(linkOfA, b -> b.checkInterval(OFTEN)).sequence("k");
        IdSequence b = node(linkOfB, builder -> builder.checkInterval(OFTEN)).sequence("k");
        List<long[]> draws = new ArrayList<>(List.of(draw(a, 1)));
        linkOfA.holdReads();
        linkOfB.holdReads();
        Map<String, Counter> backup = backup();
        draws.add(draw(b, 1));
        restore(backup);

        // A takes B's range again, and more, while its older ids still last.
        draws.add(draw(a, 600));
        await().atMost(PATIENT).until(() -> a.stats().held() > 1000);
        assertThat(counter("k").maxId()).isGreaterThanOrEqualTo(2000);
        linkOfB.releaseReads();
        await().atMost(PATIENT).until(() -> b.stats().rewinds() == 1);
        linkOfA.releaseReads();
        await().atMost(PATIENT).until(() -> a.stats().highestReserved() > 1_000_000);

        draws.add(draw(a, 3000));
        draws.add(draw(b, 3000));
        assertThat(flatten(draws)).doesNotHaveDuplicates();
    }

    @Test
    void closingRemovesTheWitness() {
        try (IdAllocator node = node()) {
            node.sequence("k").next();
            assertThat(backup().keySet())
                    .filteredOn(name -> name.startsWith("idgen:witness:"))
                    .hasSize(1);
        }

        await().atMost(PATIENT)
                .untilAsserted(() -> assertThat(backup().keySet())
                        .contains("k", "idgen:server")
                        .noneMatch(name -> name.startsWith("idgen:witness:")));
    }
}
