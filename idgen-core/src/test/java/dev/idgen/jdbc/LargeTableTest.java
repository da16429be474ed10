package dev.idgen.jdbc;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SegmentStore;
import dev.idgen.SegmentStore.Page;
import dev.idgen.internal.jdbc.sql.SqlDialect;
import dev.idgen.testing.Engine;
import dev.idgen.testing.EngineSource;
import dev.idgen.testing.FullTier;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** The work depends on the names that are asked for, and not on the size of the table. */
class LargeTableTest extends JdbcFixture {
    private final AtomicInteger rowsRead = new AtomicInteger();

    private static Set<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(toSet());
    }

    private void insert(String sql, Set<String> names) throws SQLException {
        try (Connection connection = database.connect();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            connection.setAutoCommit(false);
            for (String name : names) {
                insert.setString(1, name);
                insert.addBatch();
            }
            insert.executeBatch();
            connection.commit();
        }
    }

    private void insert(Set<String> names) throws SQLException {
        insert("insert into idgen_segment (name) values (?)", names);
    }

    private SegmentStore countingStore(TableLayout layout) {
        JdbcSpy spy = new JdbcSpy(database.pool(1));
        spy.hook(call -> {
            Object result = call.real().call();
            if (call.method().equals("next") && call.sql().contains("max_id") && result.equals(true)) {
                rowsRead.incrementAndGet();
            }
            return result;
        });
        return closing(JdbcSegmentStore.builder(spy.dataSource()).layout(layout).build());
    }

    private static Set<String> scan(SegmentStore store, String prefix) {
        Set<String> found = new HashSet<>();
        String cursor = null;
        do {
            Page page = store.scan(prefix, cursor);
            assertThat(page.counters()).hasSizeLessThanOrEqualTo(500);
            found.addAll(page.counters().keySet());
            cursor = page.next();
        } while (cursor != null);
        return found;
    }

    @ParameterizedTest
    @EngineSource({Engine.H2, Engine.HSQLDB, Engine.SQLITE, Engine.POSTGRESQL, Engine.MARIADB})
    void readAndScanFetchLittleMoreThanTheyReturn(Engine engine) throws SQLException {
        database = closing(engine.newDatabase());
        database.execute(SqlDialect.valueOf(engine.name()).ddl("idgen_segment"));
        for (String prefix : Set.of("a", "m:", "z")) {
            insert(names(prefix, 1200));
        }
        SegmentStore store = countingStore(TableLayout.IDGEN);

        assertThat(store.read(names("a", 700)).keySet()).isEqualTo(names("a", 700));
        assertThat(rowsRead.getAndSet(0)).isEqualTo(700);
        assertThat(scan(store, "m:")).isEqualTo(names("m:", 1200));
        assertThat(rowsRead.getAndSet(0)).isEqualTo(1500);
        assertThat(scan(store, "")).hasSize(3600);
    }

    @FullTier
    @Test
    void aScanIsWholeUnderACollationThatIgnoresPunctuation() throws SQLException {
        database = closing(Engine.POSTGRESQL.newDatabase());
        database.execute(
                "create collation words (provider = icu, locale = 'en-u-ka-shifted')",
                SqlDialect.POSTGRESQL.ddl("idgen_segment").replace("varchar(128)", "varchar(128) collate words"));
        insert(names("m-b", 1200));
        insert(Set.of("m:a", "m:c"));

        assertThat(scan(store(), "m:")).containsOnly("m:a", "m:c");
    }

    @FullTier
    @Test
    void anotherGeneratorsTableIsNotReadWhole() throws SQLException {
        database = closing(Engine.MARIADB.newDatabase());
        OldGenerator.LEAF.install(database.unpooled());
        insert("insert into leaf_alloc (biz_tag, max_id, step) values (?, 1, 1)", names("k", 1000));

        assertThat(countingStore(TableLayout.LEAF).read(Set.of("K7", "k8"))).containsOnlyKeys("K7", "k8");
        assertThat(rowsRead).hasValue(2);
    }
}
