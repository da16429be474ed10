package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What each key costs in time, heap and threads, and what the timer's one query costs. */
final class ManyKeys {
    private ManyKeys() {}

    static void run() {
        Markdown.table(
                "Many keys", "Keys", "First id (ms per key)", "Heap (bytes per key)", "Threads", "Timer's query (ms)");
        try (LocalServer server = LocalServer.mariadb()) {
            for (int keys : new int[] {10_000, 100_000}) {
                try (TestDatabase database = server.newDatabase()) {
                    measure(keys, JdbcSegmentStore.create(database.pool(1)));
                }
            }
        }
    }

    private static void measure(int keys, SegmentStore store) {
        try (IdAllocator allocator = IdAllocator.create(store)) {
            allocator.sequence("warm-up").next();
            long heapBefore = liveHeap();
            long start = System.nanoTime();
            for (int i = 0; i < keys; i++) {
                allocator.sequence("key-" + i).next();
            }
            double millisPerKey = (System.nanoTime() - start) / 1e6 / keys;
            double bytesPerKey = (double) (liveHeap() - heapBefore) / keys;
            long threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("idgen-"))
                    .count();

            Set<String> names =
                    IntStream.range(0, keys).mapToObj(i -> "key-" + i).collect(Collectors.toSet());
            start = System.nanoTime();
            store.read(names);
            Markdown.row(
                    number(keys, 0),
                    number(millisPerKey, 2),
                    number(bytesPerKey, 0),
                    String.valueOf(threads),
                    number((System.nanoTime() - start) / 1e6, 0));
        }
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
