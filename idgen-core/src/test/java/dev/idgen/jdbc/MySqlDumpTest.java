package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.GaleraCluster;
import dev.idgen.testing.MySqlDump;
import dev.idgen.testing.ReleasedNode;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real runs of mysqldump, whose output is loaded back into the same server. */
@FullTier
class MySqlDumpTest extends JdbcFixture {
    @TempDir
    Path folder;

    private long lastIdOfAJob(SegmentStore store, int ids) {
        try (IdAllocator job = nodeOn(store)) {
            return job.sequence("k").next(ids)[ids - 1];
        }
    }

    /** A table's time of creation has whole seconds, so the dump must not be loaded in the second of the first table. */
    private MySqlDump dump() {
        long now = database.queryLong("select unix_timestamp()");
        MySqlDump dump = MySqlDump.of(database, folder.resolve("dump.sql"));
        patiently().until(() -> database.queryLong("select unix_timestamp()") > now + 1);
        return dump;
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, false", "MARIADB, true", "MYSQL, false"})
    void aNewProcessNoticesADumpThatNoNodeSawLoaded(Engine engine, boolean qualified) {
        database = closing(engine.newDatabase());
        String table = qualified ? database.name() + ".ids" : "idgen_segment";
        Supplier<SegmentStore> store =
                () -> JdbcSegmentStore.builder(database.pool(1)).table(table).build();
        lastIdOfAJob(store.get(), 10);
        MySqlDump dump = dump();
        long lost = lastIdOfAJob(store.get(), 5000);
        assertThat(lost).as("a dump alone costs nothing").isLessThan(10_000);

        dump.loadInto(database);

        long afterTheRestore = lastIdOfAJob(store.get(), 1);
        assertThat(afterTheRestore).isGreaterThan(lost);
        assertThat(lastIdOfAJob(store.get(), 1)).isLessThan(afterTheRestore + 10_000);
    }

    @Test
    void runningNodesAndNewOnesWithFewRightsAgreeOnOneGeneration() {
        database = closing(Engine.MARIADB.newDatabase());
        TableUser user = TableUser.createIn(database);
        IdSequence running = nodeOn(user.storeIn(database)).sequence("k");
        running.next();
        MySqlDump dump = dump();
        long lost = running.next(5000)[4999];

        dump.loadInto(database);

        assertThat(Concurrently.run(
                        4, i -> i == 0 ? running.next(100_000)[99_999] : lastIdOfAJob(user.storeIn(database), 1)))
                .allMatch(id -> id > lost);
        assertThat(generation()).isEqualTo(1);
    }

    @Test
    void aNodeOfTheLastReleaseFollowsTheLeapAndAddsNone() {
        database = closing(Engine.MARIADB.newDatabase());
        lastIdOfAJob(connect(), 10);
        MySqlDump dump = dump();
        long lost = lastIdOfAJob(connect(), 5000);
        dump.loadInto(database);
        try (IdAllocator first = node()) {
            first.sequence("another key").next();
        }

        ReleasedNode old = closing(ReleasedNode.on(database.pool(1), Duration.ofSeconds(5)));

        assertThat(old.next("k", 1)[0]).isGreaterThan(lost);
        lastIdOfAJob(connect(), 1);
        old.next("k", 5000);
        assertThat(generation()).isEqualTo(1);
    }

    @Test
    void aDumpFromBeforeTheUpgradeIsNoticedToo() {
        database = closing(Engine.MARIADB.newDatabase());
        try (ReleasedNode old = ReleasedNode.on(database.pool(1), Duration.ofSeconds(5))) {
            old.next("k", 10);
        }
        MySqlDump dump = dump();
        long lost = lastIdOfAJob(connect(), 5000);
        assertThat(generation()).as("the upgrade alone costs nothing").isZero();

        dump.loadInto(database);

        assertThat(lastIdOfAJob(connect(), 1)).isGreaterThan(lost);
        lastIdOfAJob(connect(), 1);
        assertThat(generation()).isEqualTo(1);
    }

    @Test
    void aDumpLoadedIntoAClusterMakesOneLeapForAllMembers() {
        List<TestDatabase> members = closing(new GaleraCluster()).newDatabase();
        database = members.get(0);
        List<Supplier<SegmentStore>> stores =
                List.of(this::connect, () -> TableUser.administratorsStoreIn(members.get(1)));
        stores.forEach(store -> lastIdOfAJob(store.get(), 10));
        MySqlDump dump = dump();
        long lost = lastIdOfAJob(connect(), 5000);
        assertThat(generation()).isZero();

        dump.loadInto(database);

        assertThat(lastIdOfAJob(stores.get(1).get(), 1)).isGreaterThan(lost);
        stores.forEach(store -> lastIdOfAJob(store.get(), 1));
        assertThat(generation()).isEqualTo(1);
    }
}
