package dev.idgen;

import static dev.idgen.FaultyStore.delayedUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LifecycleTest extends OnH2 {
    /** Until then, the store's other work waits behind a call that hangs. */
    private static final Duration UNTIL_A_CALL_IS_SLOW = Duration.ofMillis(500);

    private final CountDownLatch applied = new CountDownLatch(1);
    private final CountDownLatch reply = new CountDownLatch(1);
    private final MovableClock clock = new MovableClock();

    @Test
    void closingLeavesNoThreadOrConnectionAndServesNoHeldId() {
        Set<Thread> threadsBefore = idgenThreads();
        long sessionsBefore = sessions();
        IdAllocator node = node();
        IdSequence sequence = node.sequence("k");
        sequence.next();
        assertThat(sessions()).isEqualTo(sessionsBefore + 1);

        node.close();
        node.close();

        assertThatThrownBy(sequence::next).hasMessageContaining("closed");
        assertThatThrownBy(() -> sequence.skipPast(1)).hasMessageContaining("closed");
        assertThatThrownBy(() -> node.sequence("k")).hasMessageContaining("closed");
        eventually(() -> threadsBefore.containsAll(idgenThreads()) && sessions() == sessionsBefore);
        assertThat(pool.isClosed()).isFalse();
    }

    @Test
    void closingFreesWaitingCallersAndAHungThread() throws InterruptedException {
        Set<Thread> threadsBefore = idgenThreads();
        FaultyStore store = new FaultyStore(connect());
        store.next(delayedUntil(applied, reply));
        IdAllocator node = node(store, b -> b.timeout(Duration.ofDays(1)).clock(clock));
        var waiting = Concurrently.start(node.sequence("k")::next);
        applied.await();
        clock.advanceWithTimers(UNTIL_A_CALL_IS_SLOW);

        node.close();

        assertThatThrownBy(waiting::join).hasMessageContaining("closed");
        eventually(() -> threadsBefore.containsAll(idgenThreads()));
    }

    @Test
    void noIdFromBeforeASuspensionIsHandedOutAfterIt() throws InterruptedException {
        FaultyStore store = new FaultyStore(connect());
        IdAllocator node = node(store, b -> b.clock(clock));
        IdSequence sequence = node.sequence("k");
        sequence.next();
        store.next(delayedUntil(applied, reply));
        sequence.next(600);
        applied.await();
        long reservedBefore = counter("k").maxId();
        clock.advanceWithTimers(UNTIL_A_CALL_IS_SLOW);

        node.suspend();
        var waiting = Concurrently.start(sequence::next);
        node.resume();
        reply.countDown();

        assertThat(waiting.join()).isGreaterThan(reservedBefore);
        assertThat(node.storeStats().get(0).rewinds()).isZero();
    }

    @Test
    void callsThatAreQueuedAtASuspensionWaitForItsEnd() throws InterruptedException {
        FaultyStore store = new FaultyStore(connect());
        // With so long a request timeout no call counts as slow, so the store keeps one thread.
        store.setRequestTimeout(Duration.ofDays(1));
        IdAllocator node = node(
                store,
                b -> b.timeout(Duration.ofDays(1))
                        .checkInterval(Duration.ofDays(1))
                        .clock(clock));
        node.sequence("first").next();
        store.next(delayedUntil(applied, reply));
        node.sequence("first").next(600);
        applied.await();
        Thread queued = new Thread(() -> node.sequence("queued").skipPast(5000));
        queued.start();
        eventually(() -> queued.getState() == Thread.State.TIMED_WAITING);

        // The suspension waits for a last poll, which cannot run yet.
        var suspension = CompletableFuture.runAsync(node::suspend);
        eventually(() -> {
            clock.advanceWithTimers(Duration.ofSeconds(1));
            return suspension.isDone();
        });
        suspension.join();
        reply.countDown();

        // The last poll was queued behind both calls, and it ends by deleting the witness.
        eventually(
                () -> database.queryLong("select count(*) from idgen_segment where name like 'idgen:witness:%'") == 0);
        assertThat(database.queryLong("select count(*) from idgen_segment where name = 'queued'"))
                .isZero();
        node.resume();
        queued.join();
        assertThat(counter("queued").floor()).isEqualTo(5000);
    }

    @Test
    void aReleasedSequenceThatIsStillInUseLosesItsIdsAtASuspensionToo() {
        IdAllocator node = node();
        IdSequence sequence = node.sequence("k");
        node.release(sequence);
        sequence.next();
        assertThat(node.sequences()).isEmpty();

        node.suspend();
        node.resume();

        assertThat(sequence.next()).isGreaterThan(1000);
        assertThat(node.sequence("k")).isSameAs(sequence);
    }

    @Test
    void aDrawOfNoIdsNeverWaits() {
        IdAllocator node = node(b -> b.timeout(Duration.ofDays(1)));
        IdSequence sequence = node.sequence("k");
        sequence.next();
        node.suspend();

        assertThat(sequence.next(0)).isEmpty();
    }

    @Test
    void aProcessThatWasPausedPollsBeforeItsNextId() {
        AtomicLong pause = new AtomicLong();
        // Only the time of day moves, as when a machine has slept.
        MovableClock sleeping = new MovableClock() {
            @Override
            public long epochMillis() {
                return super.epochMillis() + pause.get();
            }
        };
        IdSequence paused =
                node(b -> b.checkInterval(Duration.ofHours(1)).clock(sleeping)).sequence("k");
        paused.next();

        // On a busy machine the store can be too slow for one of the rounds.
        eventually(() -> {
            long floor = paused.next() + 100;
            node().sequence("k").skipPast(floor);
            pause.addAndGet(Duration.ofHours(2).toMillis());
            return paused.next() > floor;
        });
    }

    @Test
    void aSuspendedAllocatorHoldsNoConnectionAndSaysWhyItIsSilent() {
        long sessionsBefore = sessions();
        IdAllocator node = node(b -> b.timeout(Duration.ofMillis(50)));
        node.sequence("k").next();

        node.suspend();

        assertThatThrownBy(node.sequence("k")::next).hasMessageContaining("suspended");
        eventually(() -> sessions() == sessionsBefore);
    }

    private long sessions() {
        return database.queryLong("select count(*) from information_schema.sessions");
    }

    private static Set<Thread> idgenThreads() {
        Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
        threads.removeIf(thread -> !thread.getName().matches("idgen-(timer|scheduler|store).*"));
        return threads;
    }
}
