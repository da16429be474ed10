package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.MovableClock;
import dev.idgen.SegmentStore;
import dev.idgen.internal.table.IdSource;
import dev.idgen.internal.table.IdType;
import dev.idgen.internal.table.KeyColumn;
import dev.idgen.internal.table.KeyTables;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.PgBouncer;
import io.agroal.api.AgroalDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * More callers than connections, each of which holds one while it asks for an id, and comes again at once.
 *
 * <p>The callers' own timeouts are longer than a test, so only giving way can end a deadlock. Each test prints how long
 * no row was inserted. That includes the time until the store counts as overdue, which the tests skip unless they run
 * with {@code -Didgen.realTime}.
 */
@FullTier
class ScarceConnectionsTest extends JdbcFixture {
    private static final int CALLERS = 40;
    private static final long FLOOR = 50_000_000;
    private static final boolean REAL_TIME = Boolean.getBoolean("idgen.realTime");

    enum Bottleneck {
        PGBOUNCER(20),
        DBCP2(8),
        AGROAL(20);

        final int connections;

        Bottleneck(int connections) {
            this.connections = connections;
        }
    }

    private final MovableClock clock = new MovableClock();

    /** The store under test, if callers can keep it from every connection. */
    private SegmentStore starved;

    @BeforeEach
    void createTable() {
        database = closing(Engine.POSTGRESQL.newDatabase());
        // With a generator and a row, a first id takes several questions to the store.
        database.execute("create table orders (id bigserial primary key)", "insert into orders default values");
    }

    private DataSource poolWith(Bottleneck bottleneck) throws SQLException {
        return switch (bottleneck) {
            case PGBOUNCER ->
                closing(PgBouncer.inFrontOf(database, "default_pool_size = " + bottleneck.connections))
                        .database()
                        .pool(CALLERS);
            case DBCP2 -> dbcp(database, bottleneck.connections);
            case AGROAL -> closing(AgroalTest.pool(database, bottleneck.connections, settings -> settings));
        };
    }

    private SegmentStore storeOn(DataSource pool) {
        SegmentStore store = JdbcSegmentStore.builder(pool).clock(clock).build();
        starved = pool instanceof AgroalDataSource ? null : store;
        return store;
    }

    /** Moves the clock a step towards the moment from which callers give way. Returns whether that has come. */
    private boolean skipUntilOverdue() {
        if (REAL_TIME || starved == null || !starved.overdue().isZero()) {
            return true;
        }
        clock.advance(Duration.ofMillis(500));
        return false;
    }

    private static IdAllocator.Builder endless(IdAllocator.Builder builder) {
        return builder.timeout(Duration.ofHours(1));
    }

    @ParameterizedTest
    @EnumSource
    void insertsFlowAfterAColdStart(Bottleneck bottleneck) throws SQLException {
        DataSource pool = poolWith(bottleneck);
        IdAllocator node = node(storeOn(pool), ScarceConnectionsTest::endless);

        Traffic traffic = closing(new Traffic(pool, bottleneck.connections, node));

        traffic.awaitFlowAbove(0, bottleneck + ", cold start");
        assertThat(traffic.failures.get() > 0).isEqualTo(bottleneck != Bottleneck.AGROAL);
    }

    @ParameterizedTest
    @EnumSource
    void andAfterARaisedFloor(Bottleneck bottleneck) throws SQLException {
        DataSource pool = poolWith(bottleneck);
        // With so many ids, the node learns of the floor from a poll, and has no refill under way.
        IdAllocator node =
                node(storeOn(pool), builder -> endless(builder).step(1_000_000).checkInterval(Duration.ofSeconds(1)));
        ToLongFunction<Connection> ids = Traffic.idsOfTable(node);
        try (Connection connection = database.connect()) {
            assertThat(ids.applyAsLong(connection)).isPositive();
        }
        Traffic traffic = closing(new Traffic(pool, bottleneck.connections, node, ids));
        traffic.awaitFlowAbove(0, bottleneck + ", before");

        node().sequence("orders").skipPast(FLOOR);

        traffic.awaitFlowAbove(FLOOR, bottleneck + ", raised floor");
    }

    @Test
    void soTheyDoIfOnlyTheStartValueNeedsThePool() {
        DataSource pool = dbcp(database, 8);
        IdAllocator node = node(builder -> endless(clock.drive(builder)).startAbove(key -> {
            // So long may the function take before it counts as overdue.
            clock.advance(Duration.ofSeconds(5));
            try (Connection connection = pool.getConnection()) {
                return FLOOR;
            } catch (SQLException e) {
                throw new IdGenException("No connection", e);
            }
        }));

        closing(new Traffic(pool, 8, node)).awaitFlowAbove(FLOOR, "Start value");
    }

    @Test
    void aCrowdedPoolGetsItsConnectionBackOnceTheIdsHaveCome() throws Exception {
        BasicDataSource pool = dbcp(database, 1);
        SegmentStore store = storeOn(pool);
        IdSequence sequence = node(store, builder -> builder.checkInterval(Duration.ofDays(1)))
                .sequence("k");
        CompletableFuture<Long> id;
        try (Connection held = pool.getConnection()) {
            id = Concurrently.start(sequence::next);
            patiently().until(() -> pool.getConnectionPool().getNumWaiters() > 0);
            patiently().until(() -> skipUntilOverdue() && !store.overdue().isZero());
        }

        assertThat(id.join()).isEqualTo(1);
        patiently().until(() -> pool.getNumActive() == 0);
    }

    @Test
    void insertsFlowEvenInAPoolOfOne() {
        DataSource pool = dbcp(database, 1);
        Duration timeout = Duration.ofSeconds(1);
        IdAllocator node = node(
                storeOn(pool),
                builder -> builder.timeout(timeout).firstTimeout(timeout).step(100));
        // A table cannot be read and asked about with one connection, so this is a bare key.
        node.sequence("orders").startAbove(1);

        closing(new Traffic(pool, 1, node, connection -> node.sequence("orders").next()))
                .awaitFlowAbove(0, 120, "One connection");
    }

    /** Threads that read, draw an id and insert, in one transaction. The first of them take every connection. */
    private final class Traffic implements AutoCloseable {
        private final AtomicInteger failures = new AtomicInteger();
        private final AtomicLong latestId = new AtomicLong();
        private final AtomicLong latestInsert = new AtomicLong(clock.nanoTime());
        private final AtomicLong longestPause = new AtomicLong();
        private final AtomicInteger drawing = new AtomicInteger();
        private final int connections;
        private final IdAllocator node;
        private final CountDownLatch allTaken;
        private final CompletableFuture<List<Void>> threads;
        private volatile boolean stopped;

        Traffic(DataSource pool, int connections, IdAllocator node) {
            this(pool, connections, node, idsOfTable(node));
        }

        static ToLongFunction<Connection> idsOfTable(IdAllocator node) {
            IdSource orders =
                    new TableBindings(() -> node).ids("", new KeyColumn("orders", "id"), "orders", KeyTables.NONE);
            return connection -> (Long) orders.next(IdType.LONG, () -> connection);
        }

        Traffic(DataSource pool, int connections, IdAllocator node, ToLongFunction<Connection> ids) {
            this.connections = connections;
            this.node = node;
            this.allTaken = new CountDownLatch(connections);
            this.threads = Concurrently.start(() -> Concurrently.run(CALLERS, thread -> {
                while (!stopped) {
                    insert(pool, ids);
                }
                return null;
            }));
        }

        private void insert(DataSource pool, ToLongFunction<Connection> ids) throws SQLException, InterruptedException {
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                statement.execute("select pg_sleep(0.005)");
                allTaken.countDown();
                allTaken.await();
                long id = draw(ids, connection);
                statement.execute("insert into orders values (" + id + ")");
                connection.commit();
                long now = clock.nanoTime();
                longestPause.accumulateAndGet(now - latestInsert.getAndSet(now), Math::max);
                latestId.accumulateAndGet(id, Math::max);
            } catch (IdTimeoutException e) {
                failures.incrementAndGet();
            } catch (IdGenException e) {
                if (!stopped) {
                    throw e;
                }
            }
        }

        private long draw(ToLongFunction<Connection> ids, Connection connection) {
            drawing.incrementAndGet();
            try {
                return ids.applyAsLong(connection);
            } finally {
                drawing.decrementAndGet();
            }
        }

        void awaitFlowAbove(long id, String event) {
            awaitFlowAbove(id, 1200, event);
        }

        /** {@code rows} is more than one segment's worth, so that the next refill has worked under load too. */
        void awaitFlowAbove(long id, int rows, String event) {
            BooleanSupplier flows = () -> latestId.get() > id + rows || threads.isDone();
            patiently().until(() -> flows.getAsBoolean() || (drawing.get() == connections && skipUntilOverdue()));
            patiently().until(flows::getAsBoolean);
            assertThat(threads).isNotDone();
            System.out.printf(
                    "%s: no insert for %d ms; %d calls have failed%n",
                    event, longestPause.getAndSet(0) / 1_000_000, failures.get());
        }

        @Override
        public void close() {
            stopped = true;
            node.close();
            threads.join();
        }
    }
}
