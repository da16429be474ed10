package dev.idgen.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.Concurrently;
import dev.idgen.IdSequence;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Threads that each draw from one sequence of the same key until closed. */
final class Load implements AutoCloseable {
    private record Drawer(IdSequence sequence, CompletableFuture<long[]> ids) {}

    private final List<Drawer> drawers = new CopyOnWriteArrayList<>();
    private volatile boolean stopped;

    Load on(IdSequence sequence) {
        drawers.add(new Drawer(sequence, Concurrently.start(() -> {
            LongStream.Builder ids = LongStream.builder();
            while (!stopped) {
                Arrays.stream(sequence.next(20)).forEach(ids);
                LockSupport.parkNanos(2_000_000);
            }
            return ids.build().toArray();
        })));
        return this;
    }

    /** Waits until each thread has used up what it holds now, and has drawn from later reservations. */
    void awaitFreshIds() {
        List<Long> goals = drawers.stream()
                .map(drawer -> drawer.sequence.stats())
                .map(stats -> stats.issued() + stats.held() + 100)
                .toList();
        for (int i = 0; i < goals.size(); i++) {
            Drawer drawer = drawers.get(i);
            long goal = goals.get(i);
            await().pollInterval(Duration.ofMillis(2))
                    .atMost(Duration.ofSeconds(90))
                    .until(() -> drawer.ids.isDone() || drawer.sequence.stats().issued() > goal);
            drawer.ids.getNow(null);
        }
    }

    /** Stops, and asserts that no call failed, each thread's ids rose, and none repeats or is among {@code earlier}. */
    void verify(long... earlier) {
        stopped = true;
        List<long[]> draws = new ArrayList<>();
        drawers.forEach(drawer -> draws.add(drawer.ids.join()));
        assertThat(draws).allSatisfy(ids -> assertThat(ids).isNotEmpty().isSorted());
        draws.add(earlier);
        long[] all = draws.stream().flatMapToLong(LongStream::of).toArray();
        assertThat(LongStream.of(all).distinct().count()).as("distinct ids").isEqualTo(all.length);
    }

    @Override
    public void close() {
        stopped = true;
    }
}
