package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A node whose counters stand still hardly writes, and still notices restores. */
class IdleNodeTest extends OnH2 {
    private static final Duration POLL = Duration.ofSeconds(5);

    private final MovableClock clock = new MovableClock();
    private final AtomicInteger writes = new AtomicInteger();
    private final AtomicBoolean connectionIsDead = new AtomicBoolean();

    private FaultyStore link() {
        SegmentStore real = connect();
        return new FaultyStore(new SegmentStore() {
            @Override
            public Counter getAndUpdate(String name, Change change) {
                writes.incrementAndGet();
                return real.getAndUpdate(name, change);
            }

            @Override
            public Map<String, Counter> read(Set<String> names) {
                if (connectionIsDead.getAndSet(false)) {
                    throw new IdGenException("Connection reset");
                }
                return real.read(names);
            }

            @Override
            public Map<String, Counter> readAll() {
                return real.readAll();
            }

            @Override
            public void disconnect() {
                real.disconnect();
            }
        });
    }

    private IdAllocator idleNode(FaultyStore link) {
        IdAllocator node = node(link, b -> b.checkInterval(Duration.ofMillis(2)).clock(clock));
        node.sequence("k").next();
        link.awaitPolls(3);
        return node;
    }

    @Test
    void itWritesLessThanTwiceAMinuteButAtLeastOnce() {
        FaultyStore link = link();
        idleNode(link);
        writes.set(0);
        long start = clock.epochMillis();

        while (clock.epochMillis() - start < Duration.ofMinutes(12).toMillis()) {
            clock.advance(POLL);
            link.awaitPolls(2);
        }

        assertThat(writes).hasValueBetween(11, 15);
    }

    @Test
    void itNoticesAtOnceARestoreThatSetsBackOneOfItsKeysEvenIfThatIsHidden() {
        FaultyStore link = link();
        IdAllocator idle = idleNode(link);
        Map<String, Counter> backup = backup();
        try (IdAllocator job = node()) {
            job.sequence("k").next();
        }
        link.awaitPolls(3);
        link.holdReads();
        Counter reached = counter("k");
        restore(backup);
        // Another process reserves the same ids again, so the counter shows nothing.
        store().getAndUpdate("k", current -> reached);

        link.releaseReads();

        eventually(() -> idle.storeStats().get(0).rewinds() == 1);
    }

    @Test
    void aPollThatMeetsADeadConnectionIsRepeatedAtOnce() {
        FaultyStore link = link();
        IdAllocator idle = idleNode(link);

        connectionIsDead.set(true);
        link.awaitPolls(4);

        assertThat(connectionIsDead).isFalse();
        assertThat(idle.storeStats().get(0).failures()).isZero();
    }
}
