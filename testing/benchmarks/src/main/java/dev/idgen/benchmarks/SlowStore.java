package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The time of single calls at 100,000 ids a second, with 50 ms added to every change in the store. */
final class SlowStore {
    private static final Duration DELAY = Duration.ofMillis(50);

    private SlowStore() {}

    private record Delayed(SegmentStore store) implements SegmentStore {
        @Override
        public @Nullable Counter getAndUpdate(String name, Change change) {
            LockSupport.parkNanos(DELAY.toNanos());
            return store.getAndUpdate(name, change);
        }

        @Override
        public Map<String, Counter> read(Set<String> names) {
            return store.read(names);
        }

        @Override
        public Map<String, Counter> readAll() {
            return store.readAll();
        }

        @Override
        public void disconnect() {
            store.disconnect();
        }
    }

    static void run() {
        try (LocalServer server = LocalServer.mariadb();
                TestDatabase database = server.newDatabase();
                IdAllocator allocator = IdAllocator.create(new Delayed(JdbcSegmentStore.create(database.pool(1))))) {
            IdSequence sequence = allocator.sequence("orders");
            AtomicLong bare = new AtomicLong();
            Histogram idgenNanos = new Histogram(3);
            Histogram bareNanos = new Histogram(3);
            Runnable both = () -> {
                time(sequence::next, idgenNanos);
                time(bare::incrementAndGet, bareNanos);
            };
            Pace pace = new Pace(100_000);

            pace.run(Duration.ofSeconds(2), both);
            long earlyWaits = sequence.stats().waits();
            idgenNanos.reset();
            bareNanos.reset();
            pace.run(Duration.ofSeconds(30), both);

            Markdown.table("30 s on a slow store, after the first 2 s", "", "Waits", "p50 (ns)", "p99.99 (ns)");
            row("AtomicLong", 0, bareNanos);
            row("idgen", sequence.stats().waits() - earlyWaits, idgenNanos);
        }
    }

    private static void time(Runnable call, Histogram nanos) {
        long start = System.nanoTime();
        call.run();
        nanos.recordValue(System.nanoTime() - start);
    }

    private static void row(String name, long waits, Histogram nanos) {
        Markdown.row(
                name,
                String.valueOf(waits),
                number((double) nanos.getValueAtPercentile(50), 0),
                number((double) nanos.getValueAtPercentile(99.99), 0));
    }
}
