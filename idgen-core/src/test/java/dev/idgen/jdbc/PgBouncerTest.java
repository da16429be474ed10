package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.SegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.PgBouncer;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@FullTier
class PgBouncerTest extends JdbcFixture {
    @BeforeEach
    void openDatabase() {
        database = closing(Engine.POSTGRESQL.newDatabase());
    }

    @Test
    void aColdStartIsServedThoughItsCallersHoldEveryServerConnection() {
        database.execute("create table orders (id bigint primary key)");
        TestDatabase bounced =
                closing(PgBouncer.inFrontOf(database, "default_pool_size = 20")).database();
        DataSource pool = bounced.pool(config -> {
            config.setMaximumPoolSize(30);
            config.setAutoCommit(false);
        });
        IdSequence orders =
                closing(IdAllocator.create(JdbcSegmentStore.create(pool))).sequence("orders");
        CountDownLatch allServerConnectionsTaken = new CountDownLatch(20);

        List<Integer> failures = Concurrently.run(30, thread -> {
            for (int failed = 0; ; failed++) {
                try (Connection connection = pool.getConnection();
                        Statement statement = connection.createStatement()) {
                    statement.execute("select 1");
                    allServerConnectionsTaken.countDown();
                    allServerConnectionsTaken.await();
                    statement.execute("insert into orders values (" + orders.next() + ")");
                    connection.commit();
                    return failed;
                } catch (IdTimeoutException e) {
                    // The request fails, and the next one comes.
                }
            }
        });

        assertThat(database.queryLong("select count(*) from orders")).isEqualTo(30);
        // Had the first callers waited to the end of their time, all twenty would have failed.
        assertThat(failures).filteredOn(failed -> failed == 0).hasSizeGreaterThan(10);
    }

    @Test
    void racingNodesLeaveTheServersSessionAsItWas() {
        database.execute(
                "alter database " + database.name() + " set default_transaction_isolation = serializable",
                "alter database " + database.name() + " set synchronous_commit = off");
        TestDatabase bounced =
                closing(PgBouncer.inFrontOf(database, "default_pool_size = 1")).database();

        Concurrently.run(6, thread -> {
            SegmentStore store = closing(TableUser.administratorsStoreIn(bounced));
            for (int i = 0; i < 20; i++) {
                store.getAndUpdate("k", INCREMENT);
            }
            return store.readAll();
        });

        assertThat(maxId(bounced, "k")).isEqualTo(120);
        assertThat(bounced.queryLong("select count(*) from pg_settings where setting <> reset_val"
                        + " and name in ('default_transaction_isolation', 'default_transaction_read_only',"
                        + " 'synchronous_commit', 'search_path', 'statement_timeout')"))
                .isZero();
    }
}
