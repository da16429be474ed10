package dev.idgen.jdbc;

import static dev.idgen.jdbc.JdbcFixture.INCREMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.OnH2;
import dev.idgen.SegmentStore;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The store asks the database what a failure means, so it needs no list of the drivers' errors. */
class UnknownErrorsTest extends OnH2 {
    /** Replaces every error of the real driver by one that says what another's would. */
    private SegmentStore storeWithErrors(DataSource real, SQLException error, JdbcSpy.Hook hook) {
        JdbcSpy spy = new JdbcSpy(real);
        spy.hook(call -> {
            try {
                return hook.around(call);
            } catch (SQLException e) {
                throw new SQLException(error.getMessage(), error.getSQLState(), error.getErrorCode());
            }
        });
        return closing(JdbcSegmentStore.create(spy.dataSource()));
    }

    @ParameterizedTest
    @CsvSource({
        "Invalid object name, S0002, 208",
        "DB2 SQL Error: SQLCODE=-204, 42704, -204",
        "ORA-00942: table or view does not exist, 42000, 942",
        "Invalid table or view name, , -2106"
    })
    void aMissingTableIsCreatedAlsoBesideOneInAnotherSchema(String message, String state, int code) {
        database.execute("create schema other", SqlDialect.H2.ddl("other.idgen_segment"));
        SegmentStore store = storeWithErrors(
                pool,
                new SQLException(message, state, code),
                call -> call.real().call());

        assertThat(store.readAll()).isEmpty();
        assertThat(store.getAndUpdate("k", INCREMENT)).isNull();
        assertThat(counter("k").maxId()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "Violation of PRIMARY KEY constraint, 23000, 2627",
        "Snapshot isolation transaction aborted, S0002, 3960",
        "ORA-00001: unique constraint violated, 23000, 1",
        "ORA-08177: cannot serialize access, 72000, 8177"
    })
    void aWriteThatFailsAfterARivalsIsRepeated(String message, String state, int code) {
        SegmentStore rival = store();
        rival.getAndUpdate("other", INCREMENT);
        AtomicInteger writes = new AtomicInteger();
        SegmentStore store = storeWithErrors(database.unpooled(), new SQLException(message, state, code), call -> {
            if (isWrite(call) && writes.incrementAndGet() <= 2) {
                rival.getAndUpdate("k", INCREMENT);
                throw new SQLException();
            }
            return call.real().call();
        });

        assertThat(store.getAndUpdate("k", INCREMENT).maxId()).isEqualTo(2);
        assertThat(counter("k").maxId()).isEqualTo(3);
    }

    @Test
    void aWriteThatFailsWithoutARivalIsReported() {
        store().getAndUpdate("k", INCREMENT);
        AtomicInteger writes = new AtomicInteger();
        SegmentStore store = storeWithErrors(database.unpooled(), new SQLException("The disk is full"), call -> {
            if (isWrite(call)) {
                writes.incrementAndGet();
                throw new SQLException();
            }
            return call.real().call();
        });

        assertThatThrownBy(() -> store.getAndUpdate("k", INCREMENT)).hasMessageContaining("The disk is full");
        assertThat(writes).hasValue(1);
    }

    @Test
    void withoutUpdateCountsARivalsEqualWriteIsNotTakenForOurOwn() {
        SegmentStore rival = store();
        rival.getAndUpdate("k", INCREMENT);
        JdbcSpy spy = new JdbcSpy(database.unpooled());
        spy.hook(call -> {
            Object result = call.real().call();
            return call.method().equals("executeUpdate") ? -1 : result;
        });
        AtomicBoolean first = new AtomicBoolean(true);

        long replaced = closing(JdbcSegmentStore.create(spy.dataSource()))
                .getAndUpdate("k", found -> {
                    if (first.getAndSet(false)) {
                        rival.getAndUpdate("k", INCREMENT);
                    }
                    return INCREMENT.apply(found);
                })
                .maxId();

        assertThat(replaced).isEqualTo(2);
        assertThat(counter("k").maxId()).isEqualTo(3);
    }

    private static boolean isWrite(JdbcSpy.JdbcCall call) {
        return call.method().equals("executeUpdate") && !call.sql().endsWith("1 = 0");
    }

    @FullTier
    @Test
    void aForbiddenTableFurtherDownTheSearchPathGetsNoTwin() {
        TestDatabase postgres = closing(Engine.POSTGRESQL.newDatabase());
        String clerk = "clerk_" + Long.toHexString(System.nanoTime());
        postgres.execute(
                SqlDialect.POSTGRESQL.ddl("idgen_segment"),
                "create role " + clerk,
                "create schema authorization " + clerk);
        SegmentStore store = closing(
                JdbcSegmentStore.create(postgres.pool(config -> config.setConnectionInitSql("set role " + clerk))));

        assertThatThrownBy(store::readAll).hasMessageContaining("permission denied");
        assertThatThrownBy(() -> store.getAndUpdate("k", INCREMENT)).hasMessageContaining("permission denied");
        assertThat(postgres.queryLong("select count(*) from pg_tables where tablename = 'idgen_segment'"))
                .isEqualTo(1);
    }

    @FullTier
    @Test
    void aTableThatMariaDbHidesFromTheUserDoesNotPassForEmpty() {
        TestDatabase mariaDb = closing(Engine.MARIADB.newDatabase());
        String clerk = "clerk_" + Long.toHexString(System.nanoTime());
        mariaDb.execute(
                SqlDialect.MARIADB.ddl("idgen_segment"),
                "create table orders (id bigint)",
                "create user " + clerk + " identified by 'secret'",
                "grant select on orders to " + clerk);
        SegmentStore store = closing(JdbcSegmentStore.create(mariaDb.pool(config -> {
            config.setUsername(clerk);
            config.setPassword("secret");
        })));

        assertThatThrownBy(store::readAll).hasMessageContaining("denied");
    }

    /** Up to version 3.5.8 at least, the driver logs a warning for each. */
    @FullTier
    @Test
    void aFirstStartOnMariaDbRaisesNoError() {
        JdbcSpy spy = new JdbcSpy(closing(Engine.MARIADB.newDatabase()).pool(2));
        List<SQLException> errors = new CopyOnWriteArrayList<>();
        spy.hook(call -> {
            try {
                return call.real().call();
            } catch (SQLException e) {
                errors.add(e);
                throw e;
            }
        });
        SegmentStore store = JdbcSegmentStore.create(spy.dataSource());

        assertThat(store.readAll()).isEmpty();
        assertThat(node(store, b -> b).sequence("k").next()).isEqualTo(1);

        assertThat(errors).isEmpty();
    }
}
