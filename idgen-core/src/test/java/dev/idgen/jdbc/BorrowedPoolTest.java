package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Connections of the application's, which can lead anywhere. */
class BorrowedPoolTest extends JdbcFixture {
    private String newTenant() {
        String tenant = "tenant_of_" + database.name();
        database.execute("create schema " + tenant);
        return tenant;
    }

    private DataSource leftIn(String tenant, DataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            if (database.engine() == Engine.POSTGRESQL) {
                connection.setSchema(tenant);
            } else {
                connection.setCatalog(tenant);
            }
        }
        return pool;
    }

    @FullTier
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aSessionLeftInATenantsDatabaseNeedsAQualifiedTable(Engine engine) throws SQLException {
        database = closing(engine.newDatabase());
        String tenant = newTenant();
        DataSource pool = dbcp(database, 1);
        SegmentStore running = closing(JdbcSegmentStore.create(pool));
        running.getAndUpdate("k", INCREMENT);
        leftIn(tenant, pool);

        for (SegmentStore store : List.of(running, closing(JdbcSegmentStore.create(pool)))) {
            assertThatThrownBy(() -> store.getAndUpdate("k", INCREMENT))
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContainingAll("Qualify", "idgen.jdbc.table");
        }

        String home = engine == Engine.POSTGRESQL ? "public" : database.name();
        closing(JdbcSegmentStore.builder(pool).table(home + ".idgen_segment").build())
                .getAndUpdate("k", INCREMENT);
        assertThat(maxId(database, "k")).isEqualTo(2);
        assertThat(database.queryLong(
                        "select count(*) from information_schema.tables where table_schema = '" + tenant + "'"))
                .isZero();
    }

    @FullTier
    @Test
    void aSwitchedSessionMayUseTheOnlyTableOfItsName() throws SQLException {
        database = closing(Engine.POSTGRESQL.newDatabase());
        String schema = newTenant();
        database.execute(SqlDialect.POSTGRESQL.ddl(schema + ".idgen_segment"));
        DataSource pool = leftIn(schema, dbcp(database, 1));
        assertThat(nodeOn(JdbcSegmentStore.create(pool)).sequence("k").next()).isEqualTo(1);

        database.execute(SqlDialect.POSTGRESQL.ddl("idgen_segment"));

        assertThatThrownBy(closing(JdbcSegmentStore.create(pool))::check).hasMessageContaining("Qualify");
    }

    private static DataSource choosing(Supplier<TestDatabase> choice) {
        JdbcSpy spy = new JdbcSpy(choice.get().unpooled());
        spy.hook(call -> call.method().equals("getConnection")
                ? choice.get().connect()
                : call.real().call());
        return spy.dataSource();
    }

    private void assertRefusedBeforeAnyId(TestDatabase one, TestDatabase another) {
        Random random = new Random(7);
        IdSequence sequence = nodeOn(JdbcSegmentStore.create(choosing(() -> random.nextBoolean() ? one : another)))
                .sequence("k");

        for (int call = 0; call < 5; call++) {
            assertThatThrownBy(sequence::next)
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("more than one database");
        }
    }

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.SQLITE, Engine.POSTGRESQL})
    void aDataSourceThatPicksADatabaseAtRandomIsRefused(Engine engine) {
        assertRefusedBeforeAnyId(closing(engine.newDatabase()), closing(engine.newDatabase()));
    }

    @FullTier
    @Test
    void soIsOneThatPicksBetweenDatabasesOfOneNameOnTwoServers() {
        database = closing(Engine.MARIADB.newDatabase());
        LocalServer other = closing(LocalServer.mariadb());
        other.newDatabase().execute("create database if not exists " + database.name());

        assertRefusedBeforeAnyId(database, other.copyOf(database));
    }

    @Test
    void aSecondDatabaseThatTurnsUpLaterEndsTheUseOfBoth() {
        database = closing(Engine.H2.newDatabase());
        AtomicReference<TestDatabase> target = new AtomicReference<>(database);
        SegmentStore store = closing(JdbcSegmentStore.create(choosing(target::get)));
        store.getAndUpdate("k", INCREMENT);

        for (TestDatabase next : List.of(closing(Engine.H2.newDatabase()), database)) {
            target.set(next);
            assertThatThrownBy(() -> store.getAndUpdate("k", INCREMENT))
                    .isInstanceOfSatisfying(
                            StoreSetupException.class,
                            refusal -> assertThat(refusal.kind()).isEqualTo(StoreSetupException.Kind.WRONG_STORE));
        }
    }

    @Test
    void aPoolThatInsistsOnJtaGetsTheRightRemedy() {
        JdbcSpy atomikos = new JdbcSpy(closing(Engine.H2.newDatabase()).unpooled());
        atomikos.hook(call -> {
            if (call.method().equals("prepareStatement")) {
                throw new SQLException("A JTA transaction is required (or set localTransactionMode=true)");
            }
            return call.real().call();
        });

        assertThatThrownBy(
                        nodeOn(JdbcSegmentStore.create(atomikos.dataSource())).sequence("k")::next)
                .isInstanceOfSatisfying(
                        StoreSetupException.class,
                        refusal ->
                                assertThat(refusal.remedy()).contains("localTransactionMode", "idgen.datasource.url"));
    }
}
