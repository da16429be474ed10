package dev.idgen;

import static dev.idgen.Concurrently.draw;
import static dev.idgen.Concurrently.flatten;
import static dev.idgen.FaultyStore.delayedUntil;
import static dev.idgen.FaultyStore.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.runtime.Retry;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StoreFaultsTest extends OnH2 {
    private static final Duration BRIEF = Duration.ofMillis(100);
    private final RuntimeException down = new IllegalStateException("database is down");

    private final CountDownLatch applied = new CountDownLatch(1);
    private final CountDownLatch reply = new CountDownLatch(1);
    private final MovableClock clock = new MovableClock();
    private FaultyStore store;

    @BeforeEach
    void startWithAnExistingCounter() {
        store = new FaultyStore(connect());
        store.getAndUpdate("k", current -> Counter.unused(1).placed(1, 0));
    }

    @Test
    void reservationsRunOnDaemonThreadsThatInheritNothingFromTheCaller() {
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        tenant.set("caller's");
        Set<String> seen = ConcurrentHashMap.newKeySet();
        store.always((name, real) -> {
            seen.add(Thread.currentThread().getName() + " "
                    + Thread.currentThread().isDaemon() + " " + tenant.get());
            return real.get();
        });
        IdSequence sequence = node(store, b -> b).sequence("k");

        sequence.next();
        sequence.skipPast(5000);

        assertThat(seen).containsExactly("idgen-store-0 true null");
    }

    @Test
    void heldIdsAreServedThroughAnOutageAndTheTimeoutSaysWhy() {
        IdSequence sequence = node(store, b -> b.timeout(BRIEF)).sequence("k");
        sequence.next();
        store.always(failing(down));

        assertThat(draw(sequence, 999)).endsWith(1000);
        eventually(() -> sequence.stats().failures() > 1);
        assertThatThrownBy(sequence::next)
                .isInstanceOf(IdTimeoutException.class)
                .hasMessageFindingMatch("No id for \"k\" after \\d+\\.\\d s.*database is down")
                .hasCause(down);
        assertThat(sequence.stats().servable()).isFalse();
        assertThat(sequence.stats().timeouts()).isEqualTo(1);

        store.heal();
        eventually(() -> sequence.stats().held() > 0);
        assertThat(sequence.next()).isEqualTo(1001);
        assertThat(sequence.stats().lastFailure().orElseThrow().cause()).isSameAs(down);
    }

    @Test
    void theFirstReservationMayOutlastTheTimeout() {
        store.next((name, real) -> {
            Thread.sleep(200);
            return real.get();
        });

        assertThat(node(store, b -> b.timeout(Duration.ofMillis(1)))
                        .sequence("k")
                        .next())
                .isEqualTo(1);
    }

    @Test
    void aReservationThatNeverReturnsIsReplacedAndItsLateReplyIsNotUsed() throws InterruptedException {
        CompletableFuture<Void> late = new CompletableFuture<>();
        store.next((name, real) -> {
            Counter before = real.get();
            applied.countDown();
            // Like a read from a socket, it ignores the interrupt.
            late.join();
            Thread.interrupted();
            return before;
        });
        IdAllocator node = node(
                store,
                b -> b.timeout(BRIEF)
                        .firstTimeout(BRIEF)
                        .checkInterval(Duration.ofDays(1))
                        .clock(clock));
        IdSequence sequence = node.sequence("k");

        assertThatThrownBy(sequence::next).isInstanceOf(IdTimeoutException.class);
        applied.await();
        clock.advanceWithTimers(store.requestTimeout().multipliedBy(30));
        eventually(() -> sequence.stats().held() > 0);
        assertThat(sequence.next()).isEqualTo(1001);

        late.complete(null);
        eventually(() -> node.storeStats().get(0).reservations() == 2);
        assertThat(sequence.next()).isEqualTo(1002);
        assertThat(sequence.stats().held()).isEqualTo(998);
        assertThat(sequence.stats().rewinds()).isZero();
    }

    @Test
    void aHungKeyDoesNotStopTheOthers() throws InterruptedException {
        store.next(delayedUntil(applied, reply));
        IdAllocator node = node(store, b -> b.clock(clock));
        var hung = Concurrently.start(node.sequence("k")::next);
        applied.await();
        clock.advanceWithTimers(Duration.ofSeconds(1));

        assertThat(node.sequence("other").next()).isEqualTo(1);

        reply.countDown();
        assertThat(hung.join()).isPositive();
    }

    @Test
    void aRangeWhoseReplyWasLostIsNeverUsed() {
        store.next((name, real) -> {
            assertThat(real.get().maxId()).isZero();
            throw down;
        });

        assertThat(node(store, b -> b).sequence("k").next()).isEqualTo(1001);
    }

    @Test
    void aFailureThatNoRetryCuresIsReportedAtOnceAndTheNextCallTriesAgain() {
        store.always(failing(new StoreSetupException("No rights.", "Grant them.", null)));
        IdSequence sequence = node(store, b -> b.timeout(Duration.ofDays(1))).sequence("k");

        assertThatThrownBy(sequence::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessage("No rights. Grant them.");
        assertThatThrownBy(() -> sequence.skipPast(7)).isInstanceOf(StoreSetupException.class);

        store.heal();
        assertThat(sequence.next()).isEqualTo(8);
    }

    @Test
    void skipPastRetriesAndHasADeadline() {
        IntStream.range(0, 3).forEach(i -> store.next(failing(down)));
        node(store, b -> b).sequence("k").skipPast(50);
        assertThat(counter("k").floor()).isEqualTo(50);

        FaultyStore broken = new FaultyStore(connect());
        broken.always(failing(down));
        IdSequence sequence =
                node(broken, b -> b.timeout(BRIEF).firstTimeout(BRIEF)).sequence("k");
        assertThatThrownBy(() -> sequence.skipPast(60))
                .isInstanceOf(IdTimeoutException.class)
                .hasMessageContaining("skipPast(60) of \"k\" is not confirmed");
    }

    @Test
    void fiveHundredThreadsOnASlowStoreAtAStepOfTen() {
        store.always((name, real) -> {
            Thread.sleep(50);
            return real.get();
        });
        IdSequence sequence = node(store, b -> b.step(10)).sequence("k");

        assertThat(flatten(Concurrently.run(500, thread -> draw(sequence, 20)))).doesNotHaveDuplicates();
        // A step at a time would take 1000.
        assertThat(sequence.stats().reservations()).isLessThan(100);
    }

    @Test
    void aBulkDrawThatMustWaitDoesNotHoldUpSingleIds() throws InterruptedException {
        IdSequence sequence = node(store, b -> b).sequence("k");
        sequence.next();
        store.next(delayedUntil(applied, reply));
        var bulk = Concurrently.start(() -> sequence.next(5000));
        applied.await();

        assertThat(sequence.next()).isEqualTo(2);

        reply.countDown();
        assertThat(bulk.join()).hasSize(5000).startsWith(3).isSorted();
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() throws InterruptedException {
        store.next(delayedUntil(applied, reply));
        IdSequence sequence = node(store, b -> b).sequence("k");
        AtomicBoolean failedAndStillInterrupted = new AtomicBoolean();
        Thread caller = new Thread(() -> {
            assertThatThrownBy(sequence::next).hasCauseInstanceOf(InterruptedException.class);
            failedAndStillInterrupted.set(Thread.currentThread().isInterrupted());
        });
        caller.start();
        applied.await();

        caller.interrupt();
        caller.join();

        assertThat(failedAndStillInterrupted).isTrue();
        reply.countDown();
    }

    @Test
    void retriesAreAtMostASecondApart() {
        assertThat(IntStream.range(1, 200).mapToObj(Retry::pauseAfter))
                .allSatisfy(pause -> assertThat(pause).isBetween(Duration.ofMillis(5), Duration.ofSeconds(1)));
    }
}
