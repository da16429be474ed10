package dev.idgen.jdbc;

import static org.awaitility.Awaitility.await;

import dev.idgen.Counter;
import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Change;
import dev.idgen.SegmentStore.Server;
import dev.idgen.StoreFixture;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.ServerRecord;
import dev.idgen.testing.TestDatabase;
import java.time.Duration;
import org.apache.commons.dbcp2.BasicDataSource;
import org.awaitility.core.ConditionFactory;

/** For tests that each choose their own database. */
abstract class JdbcFixture extends StoreFixture {
    static final Change INCREMENT = found -> Counter.unused(1).raisedTo(found == null ? 1 : found.maxId() + 1);

    TestDatabase database;

    @Override
    protected SegmentStore connect() {
        return TableUser.administratorsStoreIn(database);
    }

    static Change inBackground(Change change) {
        return new Change() {
            @Override
            public Counter apply(Counter current) {
                return change.apply(current);
            }

            @Override
            public boolean mayCreateTable() {
                return false;
            }
        };
    }

    IdAllocator nodeOn(SegmentStore store) {
        return node(store, builder -> builder);
    }

    /** A pool that the store cannot bypass. */
    BasicDataSource dbcp(TestDatabase target, int size) {
        BasicDataSource pool = closing(new BasicDataSource());
        pool.setUrl(target.url());
        pool.setUsername(target.user());
        pool.setPassword(target.password());
        pool.setMaxTotal(size);
        return pool;
    }

    Server serverOf(SegmentStore store) {
        closing(store).check();
        return store.server().orElseThrow();
    }

    long maxId(TestDatabase in, String key) {
        return in.queryLong("select max_id from idgen_segment where name = '" + key + "'");
    }

    /** How often the counters are known to have lost changes. */
    int generation() {
        return ServerRecord.parse(counter(Keys.SERVER), store()).generation();
    }

    static ConditionFactory patiently() {
        return await().atMost(PATIENT).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }
}
