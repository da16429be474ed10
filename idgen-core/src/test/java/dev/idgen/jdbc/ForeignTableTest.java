package dev.idgen.jdbc;

import static dev.idgen.Concurrently.flatten;
import static dev.idgen.jdbc.OldGenerator.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.Concurrently;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.StoreFixture;
import dev.idgen.StoreSetupException;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@FullTier
class ForeignTableTest extends StoreFixture {
    private TestDatabase database;
    private DataSource pool;
    private TableLayout layout = TableLayout.IDGEN;

    @BeforeEach
    void openDatabase() {
        database = closing(Engine.MARIADB.newDatabase());
        pool = database.pool(4);
    }

    @Override
    protected SegmentStore connect() {
        return JdbcSegmentStore.builder(pool).layout(layout).build();
    }

    private void install(OldGenerator old) throws SQLException {
        old.install(pool);
        layout = old.layout();
    }

    @ParameterizedTest
    @EnumSource
    void oldAndNewNodesRunSideBySideAndTheOldOnesCarryOnAlone(OldGenerator old) throws SQLException {
        install(old);
        List<long[]> draws = new ArrayList<>();

        Concurrently.run(6, thread -> {
                    List<long[]> segments = new ArrayList<>();
                    for (int round = 0; round < 25; round++) {
                        segments.add(thread % 2 == 0 ? old.reserve(pool) : wholeSegmentOfANewNode());
                    }
                    return segments;
                })
                .forEach(draws::addAll);
        draws.add(old.reserve(pool));

        assertThat(flatten(draws))
                .doesNotHaveDuplicates()
                .hasSizeGreaterThan(1500)
                .allMatch(id -> id > 500);
        assertThat(database.queryLong("select count(*) from information_schema.tables where table_schema = database()"))
                .isEqualTo(1);
    }

    private long[] wholeSegmentOfANewNode() {
        try (IdAllocator node = node(b -> b.step(20))) {
            return node.sequence(KEY).next(20);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"UID", "LEAF", "TINYID"})
    void continuesTheRowWithNoGapAndHonoursItsStep(OldGenerator old) throws SQLException {
        install(old);
        int stride = old == OldGenerator.TINYID ? 2 : 1;

        assertThat(node(b -> b.step(1)).sequence(KEY).next(2)).containsExactly(501, 501 + stride);

        assertThat(old.reserve(pool)[0]).isEqualTo(501 + 20 * stride);
    }

    @Test
    void raisesTinyidsVersion() throws SQLException {
        install(OldGenerator.TINYID);

        node().sequence(KEY).next();

        assertThat(database.queryLong("select version from tiny_id_info")).isEqualTo(8);
    }

    @Test
    void uidKeysDifferByCaseAndMayHoldNulls() throws SQLException {
        install(OldGenerator.UID);
        database.execute("insert into uid values (2, 'shop.order', null, null, '', now(), now())");
        IdAllocator node = node();

        assertThat(node.sequence("shop.order").next()).isEqualTo(1);
        assertThat(node.sequence(KEY).next()).isEqualTo(501);
        assertThatThrownBy(node.sequence("SHOP.ORDER")::next).isInstanceOf(StoreSetupException.class);
    }

    @Test
    void aTableThatIgnoresCaseIsReadThatWay() throws SQLException {
        install(OldGenerator.LEAF);

        assertThat(node().sequence("shop.order").next()).isEqualTo(501);
        assertThat(store().read(Set.of("shop.order", "absent"))).containsOnlyKeys("shop.order");
    }

    @ParameterizedTest
    @EnumSource
    void aMissingRowIsAnErrorThatShowsItsInsert(OldGenerator old) throws SQLException {
        install(old);
        IdSequence misspelt = node().sequence("Shop.O'rdr");

        assertThatThrownBy(misspelt::next)
                .hasMessageContaining("\"Shop.O'rdr\"")
                .isInstanceOfSatisfying(StoreSetupException.class, refusal -> {
                    assertThat(backup()).containsOnlyKeys(KEY);
                    database.execute(refusal.remedy().split("run:", 2)[1]);
                });

        assertThat(misspelt.next()).isEqualTo(1);
    }

    @Test
    void aMissingTableIsNotCreated() {
        layout = TableLayout.LEAF;

        assertThatThrownBy(node().sequence(KEY)::next).hasMessageContainingAll("leaf_alloc", "does not exist");
        assertThatThrownBy(store()::check).isInstanceOf(StoreSetupException.class);
    }

    @Test
    void aDatedFormatIsRefusedAtOnce() {
        layout = TableLayout.LEAF;

        assertThatThrownBy(() -> node().formatted(IdFormat.of("{yyyy}{000}", ZoneOffset.UTC)))
                .hasMessageContaining("a new counter for each date");
    }

    @Test
    void aRunningNodeServesFromMemoryOnceTheOldTableIsRenamed() throws SQLException {
        install(OldGenerator.LEAF);
        IdSequence running = node().sequence(KEY);
        running.next();

        database.execute("rename table leaf_alloc to old_counters");

        assertThat(running.next(999)).endsWith(1500);
        assertThatThrownBy(running::next).isInstanceOf(StoreSetupException.class);
    }

    @Test
    void aVisibleRewindIsRepairedAndSkipPastRaisesTheRow() throws SQLException {
        install(OldGenerator.LEAF);
        IdSequence sequence = node().sequence(KEY);
        sequence.skipPast(9000);
        assertThat(OldGenerator.LEAF.reserve(pool)[0]).isEqualTo(9001);

        database.execute("update leaf_alloc set max_id = 1");

        assertThat(sequence.next()).isGreaterThan(1_000_000);
    }

    @ParameterizedTest
    @EnumSource
    void theManualsStatementsMoveTheCountersInAndBack(OldGenerator old) throws SQLException, IOException {
        install(old);
        String name = old.name().toLowerCase(Locale.ROOT);
        List<long[]> draws = new ArrayList<>(List.of(old.reserve(pool), wholeSegmentOfANewNode()));

        database.execute(
                SqlDialect.MARIADB.ddl("idgen_segment"),
                "rename table " + layout.usualTable + " to old_counters",
                manual(name));
        layout = TableLayout.IDGEN;
        draws.add(wholeSegmentOfANewNode());
        database.execute(manual("back to " + name), "rename table old_counters to " + old.layout().usualTable);
        draws.add(old.reserve(pool));

        assertThat(flatten(draws)).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void theManualsStatementsMoveAFlickrStyleSetInAndBack() throws IOException {
        for (String table : List.of("idg_1", "idg_2")) {
            database.execute("create table " + table
                    + " (`key` varchar(64) primary key, min_id bigint, max_id bigint, step int, batch_size int)");
        }
        database.execute(
                "insert into idg_1 values ('Orders', 1, 201, 2, 100)",
                "insert into idg_2 values ('Orders', 2, 8000, 2, 100)",
                SqlDialect.MARIADB.ddl("idgen_segment"),
                manual("flickr"));

        try (IdAllocator node = node()) {
            assertThat(node.sequence("orders").next()).isEqualTo(8001);
        }

        database.execute(manual("back to flickr"), manual("back to flickr").replace("idg_1", "idg_2"));
        assertThat(database.queryLongs("select max_id from idg_1 union all select max_id from idg_2"))
                .containsExactly(9001L, 9002L);
    }

    private static String manual(String label) throws IOException {
        String script = Files.readString(Path.of("..", "examples", "guides", "counters.sql"));
        return script.split("\n-- " + label + "\n", 2)[1].split(";", 2)[0];
    }
}
