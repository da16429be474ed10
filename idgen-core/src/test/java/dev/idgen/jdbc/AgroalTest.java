package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalPoolInterceptor;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Agroal is the pool of Quarkus. idgen opens its own connection beside it. */
@FullTier
class AgroalTest extends JdbcFixture {
    static AgroalDataSource pool(
            TestDatabase target, int size, UnaryOperator<AgroalConnectionFactoryConfigurationSupplier> settings)
            throws SQLException {
        AgroalDataSourceConfigurationSupplier configuration = new AgroalDataSourceConfigurationSupplier();
        var unused = settings.apply(configuration
                .connectionPoolConfiguration()
                .maxSize(size)
                .connectionFactoryConfiguration()
                .jdbcUrl(target.url())
                .principal(new NamePrincipal(target.user()))
                .credential(new SimplePassword(target.password())));
        return AgroalDataSource.from(configuration);
    }

    @BeforeEach
    void openDatabase() {
        database = closing(Engine.POSTGRESQL.newDatabase());
    }

    @ParameterizedTest
    @ValueSource(strings = {"org.postgresql.Driver", "org.postgresql.xa.PGXADataSource"})
    void aColdBurstThatHoldsThePoolFailsNoCallAndLeavesNoConnection(String provider) throws SQLException {
        AgroalDataSource pool = pool(database, 20, settings -> settings.connectionProviderClassName(provider));
        CountDownLatch allTaken = new CountDownLatch(20);

        try (pool;
                IdAllocator node = IdAllocator.create(JdbcSegmentStore.create(pool))) {
            List<Long> ids = Concurrently.run(80, thread -> {
                try (Connection held = pool.getConnection()) {
                    allTaken.countDown();
                    allTaken.await();
                    return node.sequence("orders").next();
                }
            });
            assertThat(ids).hasSize(80).doesNotHaveDuplicates();
        }

        String sessions = "select count(*) from pg_stat_activity where datname = current_database()"
                + " and backend_type = 'client backend' and pid <> pg_backend_pid()";
        patiently().until(() -> database.queryLong(sessions) == 0);
    }

    @Test
    void theCountersAreInTheSchemaThatTheInitialSqlChooses() throws SQLException {
        database.execute("create schema shop");

        assertCountersInShop(closing(pool(database, 1, settings -> settings.initialSql("set search_path = shop"))));
    }

    @Test
    void orInTheOneThatAnInterceptorChooses() throws SQLException {
        database.execute("create schema shop");
        AgroalDataSource pool = closing(pool(database, 1, settings -> settings));
        pool.setPoolInterceptors(List.of(new AgroalPoolInterceptor() {
            @Override
            public void onConnectionAcquire(Connection connection) {
                try {
                    connection.setSchema("shop");
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            }
        }));

        assertCountersInShop(pool);
    }

    private void assertCountersInShop(AgroalDataSource pool) {
        nodeOn(JdbcSegmentStore.create(pool)).sequence("k").next();

        assertThat(database.queryLong("select max_id from shop.idgen_segment where name = 'k'"))
                .isPositive();
    }

    @Test
    void anUnknownUserIsRefusedAtOnce() throws SQLException {
        AgroalDataSource pool = closing(pool(database, 1, settings -> settings.principal(new NamePrincipal("nobody"))));
        IdSequence sequence = nodeOn(JdbcSegmentStore.create(pool)).sequence("k");

        assertThatThrownBy(sequence::next)
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("password");
    }
}
