package dev.idgen;

import static dev.idgen.FaultyStore.delayedUntil;
import static dev.idgen.FaultyStore.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.jdbc.JdbcSegmentStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A key's state and a store's health follow what really happens, and recover by themselves. */
class HealthTest extends OnH2 {
    private static final Duration OFTEN = Duration.ofMillis(20);
    private static final Duration NEVER = Duration.ofDays(1);

    private final RuntimeException down = new IllegalStateException("database is down");

    private static MovableClock failingTheTimerWhen(BooleanSupplier condition) {
        return new MovableClock() {
            @Override
            public long epochMillis() {
                if (Thread.currentThread().getName().equals("idgen-timer") && condition.getAsBoolean()) {
                    throw new OutOfMemoryError("injected");
                }
                return super.epochMillis();
            }
        };
    }

    @Test
    void theTimerSurvivesAnError() {
        AtomicInteger errorsLeft = new AtomicInteger(3);
        FaultyStore store = new FaultyStore(connect());
        MovableClock clock = failingTheTimerWhen(() -> errorsLeft.getAndDecrement() > 0);
        IdSequence sequence =
                node(store, b -> b.checkInterval(OFTEN).clock(clock)).sequence("k");
        sequence.next();

        store.awaitPolls(2);

        assertThat(errorsLeft).hasValueLessThan(0);
    }

    @Test
    void aStoreThatIsNoLongerPolledIsUnhealthy() {
        AtomicBoolean timerFails = new AtomicBoolean();
        MovableClock clock = failingTheTimerWhen(timerFails::get);
        IdAllocator node = node(b -> b.checkInterval(OFTEN).clock(clock));
        node.sequence("k").next();

        timerFails.set(true);
        eventually(() -> {
            clock.advance(Duration.ofSeconds(1));
            return !node.storeStats().get(0).healthy();
        });

        timerFails.set(false);
        eventually(() -> node.storeStats().get(0).healthy());
    }

    @Test
    void aKeyWhoseRefillFailedBeforeARewindIsServableWithNoCaller() {
        FaultyStore store = new FaultyStore(connect());
        IdSequence sequence = node(store, b -> b.checkInterval(OFTEN)).sequence("k");
        sequence.next();
        store.always(failing(down));
        sequence.next(900);
        eventually(() -> sequence.stats().failing());

        database.execute("delete from idgen_segment where name like 'idgen:witness:%'");
        eventually(() -> sequence.stats().held() == 0);
        store.heal();

        eventually(() -> sequence.stats().servable());
    }

    @Test
    void aMisspeltKeyFailsItsCallAndNothingElse() {
        node().sequence("orders").next();
        FaultyStore store =
                new FaultyStore(JdbcSegmentStore.builder(pool).createRows(false).build());
        IdAllocator node = node(store, b -> b.checkInterval(OFTEN));
        node.sequence("orders").next();

        assertThatThrownBy(node.sequence("odrers")::next).isInstanceOf(StoreSetupException.class);
        store.awaitPolls(5);

        assertThat(node.stats()).allMatch(SequenceStats::servable);
        assertThat(node.sequence("odrers").stats().failures()).isEqualTo(1);
        assertThat(node.storeStats().get(0).failures()).isZero();
    }

    @Test
    void aRefusedKeyRefillsByItselfOnceTheStoreIsSetUp() {
        FaultyStore store = new FaultyStore(connect());
        store.always(failing(new StoreSetupException("No rights.", "Grant them.", null)));
        IdSequence sequence = node(store, b -> b.checkInterval(OFTEN)).sequence("k");
        assertThatThrownBy(sequence::next).isInstanceOf(StoreSetupException.class);
        assertThat(sequence.stats().servable()).isFalse();

        store.heal();

        eventually(() -> sequence.stats().held() > 0);
    }

    @Test
    void aRefillThatIsCancelledDoesNotMakeADeadStoreHealthy() {
        FaultyStore store = new FaultyStore(connect());
        IdAllocator node = node(store, b -> b.checkInterval(NEVER));
        IdSequence cancelled = node.sequence("cancelled");
        cancelled.next();
        store.always(failing(down));
        cancelled.next(900);
        eventually(() -> cancelled.stats().failures() > 0);

        node.release(cancelled);
        IdSequence other = node.sequence("other");
        var unused = Concurrently.start(other::next);

        eventually(() -> {
            assertThat(node.storeStats().get(0).healthy()).isFalse();
            return other.stats().failures() > 6;
        });
    }

    @Test
    void aPollGoesAheadOfTheRefillsThatWait() {
        FaultyStore store = new FaultyStore(connect());
        IdAllocator node = node(store, b -> b.checkInterval(OFTEN));
        List<IdSequence> keys =
                IntStream.range(0, 20).mapToObj(i -> node.sequence("k" + i)).toList();
        keys.forEach(IdSequence::next);
        Set<Integer> pollsAtEachRefill = ConcurrentHashMap.newKeySet();
        store.always((name, real) -> {
            pollsAtEachRefill.add(store.polls());
            Thread.sleep(OFTEN.toMillis() * 2);
            return real.get();
        });

        keys.forEach(key -> key.next(900));

        eventually(() -> node.stats().stream().allMatch(key -> key.reservations() > 1));
        // In the order of arrival, one poll would wait behind nearly all of them.
        assertThat(pollsAtEachRefill).hasSizeGreaterThan(5);
    }

    @Test
    void aSlowFirstReservationIsNotRepeatedAndServesEveryCaller() {
        FaultyStore store = new FaultyStore(connect());
        MovableClock clock = new MovableClock();
        IdAllocator node = node(store, b -> b.clock(clock));
        IdSequence sequence = node.sequence("k");
        store.next((name, real) -> {
            eventually(() -> sequence.stats().waits() == 4);
            clock.advance(Duration.ofSeconds(6));
            // By the time that the call counts as slow, the callers have looked at the clock again.
            eventually(() -> !node.storeStats().get(0).healthy());
            return real.get();
        });

        assertThat(Concurrently.run(4, thread -> sequence.next())).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);

        assertThat(sequence.stats().failures()).isZero();
    }

    @Test
    void aStartValueThatTakesLongHoldsUpNoOtherKey() {
        CompletableFuture<Long> slowStart = new CompletableFuture<>();
        IdAllocator node = node(b -> b.startAbove(key -> key.startsWith("slow") ? slowStart.join() : 0));
        node.sequence("warm").next();
        var waiting = IntStream.range(0, 4)
                .mapToObj(i -> Concurrently.start(node.sequence("slow" + i)::next))
                .toList();
        eventually(() -> node.stats().stream().allMatch(key -> key.waits() > 0));

        assertThat(node.sequence("warm").next(5000)).endsWith(5001);

        slowStart.complete(70L);
        assertThat(waiting).allSatisfy(call -> assertThat(call.join()).isEqualTo(71));
    }

    @Test
    void atAColdStartOnASilentStoreOneCallerGivesWayAndTheOtherIsServed() {
        CountDownLatch reply = new CountDownLatch(1);
        FaultyStore store = new FaultyStore(connect());
        store.holdReads();
        store.next(failing(new IllegalStateException("timed out")));
        store.next(delayedUntil(new CountDownLatch(1), reply));
        store.setOverdue(Duration.ofSeconds(1));
        MovableClock clock = new MovableClock();
        IdSequence sequence = node(store, b -> b.timeout(NEVER).clock(clock)).sequence("k");
        var first = Concurrently.start(sequence::next);
        var second = Concurrently.start(sequence::next);

        eventually(() -> {
            clock.advance(Duration.ofMillis(100));
            return first.isDone() || second.isDone();
        });
        var gaveWay = first.isDone() ? first : second;
        var waiting = first.isDone() ? second : first;
        reply.countDown();

        assertThatThrownBy(gaveWay::join)
                .hasCauseInstanceOf(IdTimeoutException.class)
                .hasMessageContaining("gave up early");
        assertThat(waiting.join()).isEqualTo(1);
    }
}
