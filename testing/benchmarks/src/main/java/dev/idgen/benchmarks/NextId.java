package dev.idgen.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.redis.RedisSegmentStore;
import dev.idgen.stripe.StripedSegmentStore;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.segment.SegmentChainId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The JMH benchmarks that {@link Throughput} runs. Every generator has its default settings and a step of 1000. */
public class NextId {
    private static final int STEP = 1000;
    private static final int BULK = 1000;

    @Benchmark
    public long atomicLong(Bare state) {
        return state.counter.incrementAndGet();
    }

    @Benchmark
    public long idgen(Idgen state) {
        return state.sequence.next();
    }

    @Benchmark
    @OperationsPerInvocation(BULK)
    public long[] idgenBulk(Idgen state) {
        return state.sequence.next(BULK);
    }

    @Benchmark
    public long cosId(CosId state) {
        return state.chain.generate();
    }

    @Benchmark
    public long queue(Queue state) throws InterruptedException {
        return state.ids.take();
    }

    private static HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(System.getProperty("url"));
        pool.setUsername(System.getProperty("user"));
        pool.setPassword(System.getProperty("password"));
        return pool;
    }

    @State(Scope.Benchmark)
    public static class Bare {
        final AtomicLong counter = new AtomicLong();
    }

    @State(Scope.Benchmark)
    public static class Idgen {
        final IdAllocator allocator = IdAllocator.create(store());
        final IdSequence sequence = allocator.sequence("orders");

        @TearDown
        public void close() {
            allocator.close();
        }
    }

    private static SegmentStore store() {
        return switch (System.getProperty("store")) {
            case "redis" -> RedisSegmentStore.create(System.getProperty("redis"));
            case "stripes" ->
                StripedSegmentStore.of(Stream.of("stripe_0", "stripe_1", "stripe_2")
                        .<SegmentStore>map(table ->
                                JdbcSegmentStore.builder(pool()).table(table).build())
                        .toList());
            default -> JdbcSegmentStore.create(pool());
        };
    }

    @State(Scope.Benchmark)
    public static class CosId {
        final SegmentChainId chain = new SegmentChainId(distributor());

        @TearDown
        public void close() {
            chain.close();
        }
    }

    private static JdbcIdSegmentDistributor distributor() {
        HikariDataSource pool = pool();
        JdbcIdSegmentInitializer initializer = new JdbcIdSegmentInitializer(pool);
        initializer.tryInitCosIdTable();
        initializer.tryInitIdSegment("shop.orders", 0);
        return new JdbcIdSegmentDistributor("shop", "orders", STEP, pool);
    }

    /** A producer thread that reserves a step at a time and feeds a bounded queue. */
    @State(Scope.Benchmark)
    public static class Queue {
        final BlockingQueue<Long> ids = new ArrayBlockingQueue<>(STEP);
        private final Thread producer = new Thread(this::produce);

        public Queue() {
            producer.start();
        }

        private void produce() {
            JdbcIdSegmentDistributor counter = distributor();
            try {
                while (true) {
                    long last = counter.nextMaxId(STEP);
                    for (long id = last - STEP + 1; id <= last; id++) {
                        ids.put(id);
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        @TearDown
        public void close() {
            producer.interrupt();
        }
    }
}
