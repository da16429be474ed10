package dev.idgen.benchmarks;

import static dev.idgen.benchmarks.Markdown.number;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.concurrent.atomic.LongAccumulator;

/** Steady demand, then a frozen database until the ids run out, then the thaw. */
final class Outage {
    private static final int RATE = 20_000;

    private Outage() {}

    static void run() {
        try (LocalServer server = LocalServer.mariadb();
                TestDatabase database = server.newDatabase();
                IdAllocator allocator = IdAllocator.create(JdbcSegmentStore.create(database.pool(1)))) {
            IdSequence sequence = allocator.sequence("orders");
            Pace pace = new Pace(RATE);
            pace.run(Duration.ofMinutes(2), sequence::next);

            server.freeze();
            long heldAtFreeze = sequence.stats().held();
            long waitsAtFreeze = sequence.stats().waits();
            LongAccumulator slowest = new LongAccumulator(Math::max, 0);
            pace.run(Duration.ofSeconds(60), () -> slowest.accumulate(nanosOf(sequence::next)));
            long waits = sequence.stats().waits() - waitsAtFreeze;
            drain(sequence);

            server.thaw();
            long recovery = nanosOf(sequence::next);

            Markdown.table(RATE + " ids/s for 2 minutes, then the database frozen", "", "Measured");
            Markdown.row("Ids held at the freeze (s of demand)", number((double) heldAtFreeze / RATE, 0));
            Markdown.row("Calls that waited in the next 60 s", String.valueOf(waits));
            Markdown.row("Slowest call in those 60 s (ms)", number(slowest.get() / 1e6, 2));
            Markdown.row("From the thaw to the next id, with none held (ms)", number(recovery / 1e6, 0));
        }
    }

    private static void drain(IdSequence sequence) {
        try {
            while (true) {
                sequence.next();
            }
        } catch (IdTimeoutException expected) {
            // None is left, and the retries have backed off as far as they go.
        }
    }

    private static long nanosOf(Runnable call) {
        long start = System.nanoTime();
        call.run();
        return System.nanoTime() - start;
    }
}
