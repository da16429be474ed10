package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.access.SequenceInternals;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedReadsTest extends OnH2 {
    private final AtomicInteger readings = new AtomicInteger();
    private final CompletableFuture<Void> replies = new CompletableFuture<>();

    /** Reads at once, and holds back the reply. */
    private final class SlowReplies implements SegmentStore {
        private final SegmentStore store = store();

        @Override
        public Map<String, Counter> read(Set<String> names) {
            Map<String, Counter> found = store.read(names);
            readings.incrementAndGet();
            replies.join();
            return found;
        }

        @Override
        public Counter getAndUpdate(String name, Change change) {
            return store.getAndUpdate(name, change);
        }

        @Override
        public Map<String, Counter> readAll() {
            return store.readAll();
        }
    }

    @Test
    void callersWhoAskTogetherShareAReadingButNeverAnOutdatedOne() {
        IdSequence sequence = node(new SlowReplies(), builder -> builder).sequence("k");
        CompletableFuture<Boolean> early = Concurrently.start(SequenceInternals.of(sequence)::hasCounter);
        eventually(() -> readings.get() == 1);
        node().sequence("k").next();

        List<Thread> callers = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Boolean>> late = Stream.generate(() -> Concurrently.start(() -> {
                    callers.add(Thread.currentThread());
                    return SequenceInternals.of(sequence).hasCounter();
                }))
                .limit(50)
                .toList();
        eventually(() -> callers.size() == 50
                && callers.stream().allMatch(caller -> caller.getState() == Thread.State.TIMED_WAITING));
        replies.complete(null);

        assertThat(early.join()).isFalse();
        assertThat(late).allMatch(CompletableFuture::join);
        // Each slow call adds a thread, which begins a reading of its own.
        assertThat(readings).hasValueLessThan(10);
    }
}
