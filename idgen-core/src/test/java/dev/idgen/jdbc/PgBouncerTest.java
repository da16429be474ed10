package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Concurrently;
import dev.idgen.SegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.PgBouncer;
import dev.idgen.testing.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PgBouncerTest extends JdbcFixture {
    @BeforeEach
    void openDatabase() {
        database = closing(Engine.POSTGRESQL.newDatabase());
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
