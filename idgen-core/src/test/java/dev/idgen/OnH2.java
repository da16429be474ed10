package dev.idgen;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests of the allocator itself, for which any real store will do. */
public abstract class OnH2 extends StoreFixture {
    protected TestDatabase database;
    protected HikariDataSource pool;

    @BeforeEach
    protected void openDatabase() {
        database = closing(Engine.H2.newDatabase());
        pool = database.pool(1);
    }

    @Override
    protected SegmentStore connect() {
        return JdbcSegmentStore.create(pool);
    }

    protected static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(PATIENT)
                .until(condition);
    }
}
