package dev.idgen.jdbc;

import static dev.idgen.jdbc.JdbcFixture.INCREMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.OnH2;
import dev.idgen.SegmentStore;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults between the store and a real database. */
class JdbcFaultsTest extends OnH2 {
    private static final String RESERVING_UPDATE = "update idgen_segment set max_id = ?";
    private static final Set<String> WITHOUT_IO = Set.of("setObject", "getLong", "getInt", "getString");

    private JdbcSpy spy;

    @BeforeEach
    void spyOnTheDatabase() {
        spy = new JdbcSpy(database.unpooled());
    }

    private IdAllocator spiedNode() {
        return node(JdbcSegmentStore.create(spy.dataSource()), b -> b);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachJdbcCallFailsInTurn(boolean afterTakingEffect) {
        List<Long> ids = new ArrayList<>();
        AtomicInteger callsLeft = new AtomicInteger(-1);
        // The turns take thousands of connections, and a new session would parse each statement again.
        spy = new JdbcSpy(database.pool(4));
        spy.hook(call -> {
            if (WITHOUT_IO.contains(call.method()) || callsLeft.decrementAndGet() != 0) {
                return call.real().call();
            }
            // The test itself must not lose a connection.
            if (call.method().equals("close")
                    || (afterTakingEffect && !call.method().equals("getConnection"))) {
                call.real().call();
            }
            throw new SQLException("injected at " + call.method(), "08006");
        });
        IdAllocator sound = node();

        for (int failing = 1; callsLeft.get() <= 0; failing++) {
            // A new row each time, so that its creation is covered too.
            String key = "k" + failing;
            SegmentStore store = JdbcSegmentStore.create(spy.dataSource());
            // A new store borrows many connections that it only looks at, which would make for hundreds more turns.
            callsLeft.set(-1);
            store.check();
            callsLeft.set(failing);
            try (IdAllocator faulty = node(store, b -> b)) {
                ids.add(faulty.sequence(key).next());
                assertThat(sound.sequence(key).next()).isGreaterThan(ids.get(ids.size() - 1) + 999);
            }
            eventually(() -> spy.openConnections() == 0);
        }

        assertThat(ids).hasSizeGreaterThan(50).containsOnly(1L, 1001L);
    }

    private static boolean isReservation(JdbcSpy.JdbcCall call) {
        return call.method().equals("executeUpdate") && call.sql().startsWith(RESERVING_UPDATE);
    }

    @Test
    void aSerializationFailureIsRetried() {
        node().sequence("k").next();
        IdSequence rival = node().sequence("k");
        AtomicInteger failures = new AtomicInteger();
        spy.hook(call -> {
            if (isReservation(call) && failures.incrementAndGet() <= 4) {
                rival.next();
                throw new SQLException("could not serialize", "40001");
            }
            return call.real().call();
        });
        IdSequence sequence = spiedNode().sequence("k");

        assertThat(sequence.next()).isEqualTo(2001);
        assertThat(sequence.stats().failures()).isZero();
    }

    @Test
    void aChangeThatAppliesAndThenThrowsIsAbandoned() {
        SegmentStore store = closing(JdbcSegmentStore.create(spy.dataSource()));
        store.getAndUpdate("k", INCREMENT);
        spy.hook(call -> {
            Object result = call.real().call();
            if (isReservation(call)) {
                throw new SQLException("connection reset", "08006");
            }
            return result;
        });

        assertThatThrownBy(() -> store.getAndUpdate("k", INCREMENT)).hasMessageContaining("connection reset");
        assertThat(counter("k").maxId()).isEqualTo(2);
    }

    @Test
    void noWriteIsMadeInATransactionWhichAServerCouldReplay() {
        SegmentStore rival = store();
        rival.getAndUpdate("k", INCREMENT);
        List<Boolean> inAutoCommit = new ArrayList<>();
        spy.hook(call -> {
            if (isReservation(call)) {
                inAutoCommit.add(((Statement) call.target()).getConnection().getAutoCommit());
                if (inAutoCommit.size() <= 10) {
                    rival.getAndUpdate("k", INCREMENT);
                }
            }
            return call.real().call();
        });

        Counter replaced = closing(JdbcSegmentStore.create(spy.dataSource())).getAndUpdate("k", INCREMENT);

        assertThat(replaced.maxId()).isEqualTo(11);
        assertThat(inAutoCommit).hasSize(11).containsOnly(true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"no table", "no row", "an old row"})
    void everySelectBeforeATransactionsFirstWriteGoesToAStaleReplica(String replicaHas) throws SQLException {
        TestDatabase replica = closing(Engine.H2.newDatabase());
        if (!replicaHas.equals("no table")) {
            replica.execute(SqlDialect.H2.ddl("idgen_segment"));
        }
        if (replicaHas.equals("an old row")) {
            replica.execute("insert into idgen_segment (name, max_id, stride) values ('k', 5, 1)");
        }
        spy.splitReadsTo(closing(replica.connect()));
        node().sequence("k").next();
        SegmentStore store = JdbcSegmentStore.create(spy.dataSource());
        IdAllocator node = node(store, b -> b.checkInterval(Duration.ofMillis(5)));

        assertThat(store.read(Set.of("k"))).containsEntry("k", counter("k"));
        assertThat(store.scan("k", null).counters()).containsEntry("k", counter("k"));
        assertThat(store.getAndUpdate("k", found -> found)).isEqualTo(counter("k"));
        assertThat(node.sequence("k").next()).isEqualTo(1001);
        assertThat(node.sequence("k").next(50_000)).startsWith(1002).endsWith(51_001);
        assertThat(node.storeStats().get(0).rewinds()).isZero();
    }

    @Test
    void aSharedConnectionGoesBackAsItCame() {
        HikariDataSource manual = database.pool(config -> config.setAutoCommit(false));
        spy = new JdbcSpy(manual);
        List<Boolean> autoCommitAtReturn = new ArrayList<>();
        spy.hook(call -> {
            if (call.method().equals("close") && call.target() instanceof Connection connection) {
                autoCommitAtReturn.add(connection.getAutoCommit());
            }
            return call.real().call();
        });

        spiedNode().sequence("k").next();

        assertThat(autoCommitAtReturn).containsOnly(false);
    }

    @Test
    void theTimeoutNamesAnExhaustedSharedPoolAndItsCure() throws SQLException {
        spy = new JdbcSpy(pool);
        Duration brief = Duration.ofMillis(50);
        IdSequence sequence = node(
                        JdbcSegmentStore.create(spy.dataSource()),
                        b -> b.timeout(brief).firstTimeout(brief))
                .sequence("k");

        try (Connection held = pool.getConnection()) {
            assertThatThrownBy(sequence::next).isInstanceOf(IdTimeoutException.class);
            eventually(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() > 0);
            assertThatThrownBy(sequence::next)
                    .hasMessageContainingAll("shares the application's pool", "idgen.datasource");
        }
    }

    @Test
    void twoRowsForOneKeyContinueAboveBoth() {
        database.execute(
                SqlDialect.H2.ddl("idgen_segment").replace("primary key", ""),
                "insert into idgen_segment (name, max_id) values ('k', 5000), ('k', 20), ('twins', 7), ('twins', 7)");

        assertThat(counter("k").maxId()).isEqualTo(5000);
        assertThat(node().sequence("k").next()).isEqualTo(5001);
        assertThat(node().sequence("twins").next()).isEqualTo(8);
        assertThat(database.queryLongs("select max_id from idgen_segment where name = 'k'"))
                .containsExactly(6000L);
    }

    @Test
    void twoProcessesThatInsertOneKeyWithoutAPrimaryKeyDoNotBothStartAtOne() {
        database.execute(SqlDialect.H2.ddl("idgen_segment").replace("primary key", ""));
        SegmentStore rival = store();
        spy.hook(call -> {
            if (call.method().equals("executeUpdate") && call.sql().startsWith("insert")) {
                assertThat(rival.getAndUpdate("k", INCREMENT)).isNull();
            }
            return call.real().call();
        });

        Counter replaced = closing(JdbcSegmentStore.create(spy.dataSource())).getAndUpdate("k", INCREMENT);

        assertThat(replaced.maxId()).isEqualTo(1);
    }

    @Test
    void aReservationFromTheLowerOfTwoRowsIsNotOverlooked() {
        database.execute(
                SqlDialect.H2.ddl("idgen_segment").replace("primary key", ""),
                "insert into idgen_segment (name, max_id) values ('k', 5000), ('k', 20)");
        spy.hook(call -> {
            if (call.method().equals("executeUpdate") && call.sql().startsWith("delete")) {
                database.execute("update idgen_segment set max_id = 9000 where max_id = 20");
            }
            return call.real().call();
        });

        Counter replaced = closing(JdbcSegmentStore.create(spy.dataSource())).getAndUpdate("k", INCREMENT);

        assertThat(replaced.maxId()).isEqualTo(9000);
    }

    @Test
    void theStandardDdlServesADatabaseThatIsNotRecognised() {
        database.execute(SqlDialect.STANDARD.ddl("idgen_segment"));

        assertThat(node().sequence("k").next()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ids; drop table orders", "\"ids\"", "1ds", "a.b.c.d", "ids--"})
    void aTableNameMustBeAnIdentifier(String name) {
        assertThatThrownBy(() -> JdbcSegmentStore.builder(pool).table(name)).hasMessageContaining("idgen.jdbc.table");
    }
}
