package dev.idgen.faults;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.SequenceStats;
import dev.idgen.StoreStats;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * An application in a JVM of its own. It reads its {@link Config} from standard input, draws ids until that ends, and
 * writes {@link Event}s to standard output.
 */
final class Node {
    /** Has so short a runway that every outage reaches the callers. */
    static final String SHORT_RUNWAY_KEY = "orders";

    /** Has the default runway, so nodes hold many of its ids when a rewind strikes. */
    static final String DEFAULT_RUNWAY_KEY = "invoices";

    static final List<String> KEYS = List.of(SHORT_RUNWAY_KEY, DEFAULT_RUNWAY_KEY);
    static final int THREADS_PER_KEY = 2;
    static final int LARGEST_BULK = 16_000;
    static final Duration TIMEOUT = Duration.ofMillis(300);

    private static final Duration SHORT_RUNWAY = Duration.ofMillis(150);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(150);
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final Duration STATS_INTERVAL = Duration.ofMillis(100);
    private static final int MOST_SINGLES = 2_000;

    private final ObjectOutputStream events;
    private final Map<String, Long> burstTo = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    /**
     * @param journals the start of the journals' file names
     * @param burstTo the node draws these keys without a pause until it has reserved up to these values
     */
    record Config(List<Endpoint> stores, String journals, long seed, Map<String, Long> burstTo)
            implements Serializable {
        Path journal(String key, int thread) {
            return Path.of(journals + "." + key + "-" + thread + ".ids");
        }
    }

    private Node() throws IOException {
        events = new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    }

    public static void main(String[] arguments) throws Exception {
        System.setOut(System.err);
        // A thread that dies unnoticed would pass every check.
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        warmUp();
        new Node().run((Config) new ObjectInputStream(System.in).readObject());
    }

    /** Loads the classes behind a timeout, which takes seconds on a busy machine and is not what is being judged. */
    private static void warmUp() {
        SegmentStore absent = JdbcSegmentStore.connectingWith(() -> {
                    throw new SQLException("This failure only warms up the JVM");
                })
                .build();
        try (IdAllocator ids =
                IdAllocator.builder(absent).timeout(PAUSE).firstTimeout(PAUSE).build()) {
            ids.sequence(SHORT_RUNWAY_KEY).next();
        } catch (IdGenException expected) {
            // That was the purpose.
        }
    }

    private void run(Config config) throws IOException, InterruptedException {
        burstTo.putAll(config.burstTo());
        List<SegmentStore> stores = IntStream.range(0, config.stores().size())
                .<SegmentStore>mapToObj(
                        i -> new ObservedStore(config.stores().get(i).open(), i, this::observe))
                .toList();
        SegmentStore store = stores.size() == 1 ? stores.get(0) : StripedSegmentStore.of(stores);
        try (IdAllocator ids = IdAllocator.builder(store)
                .timeout(TIMEOUT)
                .firstTimeout(TIMEOUT)
                .checkInterval(CHECK_INTERVAL)
                .key(SHORT_RUNWAY_KEY, options -> options.runway(SHORT_RUNWAY))
                .build()) {
            List<Thread> threads = new ArrayList<>(List.of(new Thread(() -> reportStats(ids))));
            Random seeds = new Random(config.seed());
            for (String key : KEYS) {
                // As for a BIGINT column. A burst draws more ids than the thrifty leap of an INT key covers.
                ids.sequence(key).limitTo(Long.MAX_VALUE);
                for (int thread = 0; thread < THREADS_PER_KEY; thread++) {
                    Journal journal = Journal.create(config.journal(key, thread), stores.size());
                    Random random = new Random(seeds.nextLong());
                    threads.add(new Thread(() -> draw(ids.sequence(key), journal, random)));
                }
            }
            report(new Event.Started(System.nanoTime()));
            threads.forEach(Thread::start);
            var unused = System.in.readAllBytes();
            stopping = true;
            for (Thread thread : threads) {
                thread.join();
            }
        }
    }

    private void draw(IdSequence sequence, Journal journal, Random random) {
        while (!stopping) {
            // One reading of the clock ends a call and begins the next.
            long began = System.nanoTime();
            try {
                for (int singles = random.nextInt(MOST_SINGLES); singles > 0; singles--) {
                    journal.calling(began);
                    long id = sequence.next();
                    long ended = System.nanoTime();
                    journal.add(id, began, ended);
                    began = reportIfLate(sequence, journal, began, ended) ? System.nanoTime() : ended;
                }
                journal.calling(began);
                long[] ids = sequence.next(1 + random.nextInt(LARGEST_BULK));
                long ended = System.nanoTime();
                journal.add(ids, began, ended);
                reportIfLate(sequence, journal, began, ended);
            } catch (IdGenException e) {
                journal.resting();
                report(new Event.SlowOrFailedCall(sequence.key(), began, System.nanoTime(), true));
            }
            journal.resting();
            if (!burstTo.containsKey(sequence.key())) {
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    private void observe(Event event) {
        if (event instanceof Event.Reserved reserved) {
            burstTo.computeIfPresent(reserved.key(), (key, goal) -> reserved.upTo() < goal ? goal : null);
        }
        report(event);
    }

    /** A report can block, and that time belongs to no call. */
    private boolean reportIfLate(IdSequence sequence, Journal journal, long began, long ended) {
        boolean late = ended - began > TIMEOUT.toNanos();
        if (late) {
            journal.resting();
            report(new Event.SlowOrFailedCall(sequence.key(), began, ended, false));
        }
        return late;
    }

    /** Only a late return from the sleep counts as a stall, so a lock that hangs in idgen cannot pass for one. */
    private void reportStats(IdAllocator ids) {
        while (!stopping) {
            long due = System.nanoTime() + STATS_INTERVAL.toNanos();
            LockSupport.parkNanos(STATS_INTERVAL.toNanos());
            long now = System.nanoTime();
            if (now - due > STATS_INTERVAL.toNanos()) {
                report(new Event.Stalled(due, now));
            }
            List<SequenceStats> keys = ids.stats();
            report(new Event.Stats(
                    now,
                    keys.stream().mapToLong(SequenceStats::issued).sum(),
                    ids.storeStats().stream().mapToLong(StoreStats::rewinds).sum(),
                    keys.stream().mapToLong(SequenceStats::rewinds).sum()));
        }
    }

    private synchronized void report(Event event) {
        try {
            events.writeUnshared(event);
            events.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
