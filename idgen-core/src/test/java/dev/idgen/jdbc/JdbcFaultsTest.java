package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.OnH2;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults between the store and a real database. */
class JdbcFaultsTest extends OnH2 {
    private static final String RESERVING_UPDATE = "update idgen_segment set max_id = ?";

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
        spy.hook(call -> {
            if (callsLeft.decrementAndGet() != 0) {
                return call.real().call();
            }
            // The test itself must not lose a connection.
            if (call.method().equals("close")
                    || (afterTakingEffect && !call.method().equals("getConnection"))) {
                call.real().call();
            }
            throw new SQLException("injected at " + call.method(), "08006");
        });

        for (int failing = 1; callsLeft.get() <= 0; failing++) {
            // A new row each time, so that its creation is covered too.
            String key = "k" + failing;
            callsLeft.set(failing);
            try (IdAllocator faulty = spiedNode();
                    IdAllocator sound = node()) {
                ids.add(faulty.sequence(key).next());
                assertThat(sound.sequence(key).next()).isGreaterThan(ids.get(ids.size() - 1) + 999);
            }
            eventually(() -> spy.openConnections() == 0);
        }

        assertThat(ids).hasSizeGreaterThan(50).containsOnly(1L, 1001L);
    }

    @Test
    void aSerializationFailureAtTheUpdateAndAtTheCommitIsRetried() {
        node().sequence("k").next();
        IdSequence rival = node().sequence("k");
        AtomicInteger failedUpdates = new AtomicInteger();
        AtomicBoolean commitFailed = new AtomicBoolean();
        spy.hook(call -> {
            if (call.method().equals("executeUpdate")
                    && call.sql().startsWith(RESERVING_UPDATE)
                    && failedUpdates.incrementAndGet() <= 3) {
                throw new SQLException("could not serialize", "40001");
            }
            if (call.method().equals("commit") && failedUpdates.get() > 3 && !commitFailed.getAndSet(true)) {
                ((Connection) call.target()).rollback();
                assertThat(rival.next()).isEqualTo(1001);
                throw new SQLException("could not serialize", "40001");
            }
            return call.real().call();
        });
        IdSequence sequence = spiedNode().sequence("k");

        assertThat(sequence.next()).isEqualTo(2001);
        assertThat(sequence.stats().failures()).isZero();
    }

    @Test
    void aCommitThatAppliesAndThenThrowsIsAbandoned() {
        node().sequence("k").next();
        AtomicBoolean lostARace = new AtomicBoolean();
        AtomicBoolean thrown = new AtomicBoolean();
        spy.hook(call -> {
            if (call.method().equals("executeUpdate")
                    && call.sql().startsWith(RESERVING_UPDATE)
                    && ((PreparedStatement) call.target()).getConnection().getAutoCommit()
                    && !thrown.get()) {
                lostARace.set(true);
                return 0;
            }
            Object result = call.real().call();
            if (call.method().equals("commit") && lostARace.get() && !thrown.getAndSet(true)) {
                throw new SQLException("connection reset", "08006");
            }
            return result;
        });

        assertThat(spiedNode().sequence("k").next()).isEqualTo(2001);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsOutsideATransactionGoToAStaleReplica(boolean replicaHasTheRow) throws SQLException {
        TestDatabase replica = closing(Engine.H2.newDatabase());
        replica.execute(SqlDialect.H2.ddl("idgen_segment"));
        if (replicaHasTheRow) {
            replica.execute("insert into idgen_segment (name, max_id, stride) values ('k', 5, 1)");
        }
        Connection stale = closing(replica.connect());
        node().sequence("k").next();
        spy.hook(call -> call.method().equals("prepareStatement")
                        && call.sql().startsWith("select")
                        && ((Connection) call.target()).getAutoCommit()
                ? stale.prepareStatement(call.sql())
                : call.real().call());
        IdAllocator node = node(JdbcSegmentStore.create(spy.dataSource()), b -> b.checkInterval(Duration.ofMillis(5)));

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
    void aTableWithoutItsPrimaryKeyIsRefusedOnceItHoldsAKeyTwice() {
        database.execute(
                SqlDialect.H2.ddl("idgen_segment").replace("primary key", ""),
                "insert into idgen_segment (name) values ('k'), ('k')");

        assertThatThrownBy(node().sequence("k")::next).hasMessageContainingAll("2 rows", "primary key");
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
