package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.hibernate.SessionFactory;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends FactoryFixture {
    private final TestDatabase database = use(Engine.H2);

    @ParameterizedTest
    @CsvSource({
        "idgen.stepp, 5",
        "idgen.step, many",
        "idgen.step, 0",
        "idgen.timeout, -1s",
        "idgen.jdbc.table, a;b",
        "idgen.allocator, mine",
        "idgen.datasource, mine"
    })
    void aBadSettingStopsStartUp(String name, String value) {
        settings.put(name, value);

        assertThatThrownBy(() -> factory(Order.class)).hasMessageContaining(name);
    }

    @Test
    void settingsReachTheAllocatorAndTheStore() {
        settings.put("idgen.step", 7000);
        settings.put("idgen.jdbc.table", "counters");

        newOrder(factory(Order.class));

        assertThat(database.queryLong("select max_id from counters where name = 'orders'"))
                .isGreaterThanOrEqualTo(7000);
    }

    @Entity(name = "FromLeaf")
    static class FromLeaf {
        @Id
        @SegmentId(key = "OrderId")
        Long id;
    }

    @Test
    void aKeyKeepsItsLetterCaseInAnotherGeneratorsTable() {
        database.execute(
                "create table leaf_alloc (biz_tag varchar(128) primary key, max_id bigint, step int,"
                        + " description varchar(256), update_time timestamp)",
                "insert into leaf_alloc (biz_tag, max_id, step) values ('OrderId', 500, 10)");
        settings.put("idgen.jdbc.layout", "leaf");

        assertThat(persist(factory(FromLeaf.class), new FromLeaf())).containsExactly(500L);
    }

    @Test
    void theCountersCanLiveInAnotherDataSource() {
        TestDatabase counters = closedLater(Engine.H2.newDatabase());
        settings.put("idgen.datasource", counters.pool(1));

        newOrder(factory(Order.class));

        assertThat(counter(counters, "orders")).isPositive();
        assertThat(counterTables()).isZero();
    }

    @Test
    void aGivenAllocatorIsSharedAndStaysOpen() {
        IdAllocator allocator = newAllocator();
        settings.put("idgen.allocator", allocator);
        SessionFactory factory = factory(Order.class);

        assertThat(allocator.sequence("orders").next()).isEqualTo(1);
        assertThat(newOrder(factory)).isEqualTo(2);
        factory.close();
        assertThat(allocator.sequence("orders").next(5000)).startsWith(3);
    }

    @Test
    void aSupplierIsNotAskedBeforeTheFirstId() {
        IdAllocator allocator = newAllocator();
        AtomicInteger calls = new AtomicInteger();
        settings.put("idgen.allocator", (Supplier<IdAllocator>) () -> {
            calls.incrementAndGet();
            return allocator;
        });
        SessionFactory factory = factory(Order.class);

        assertThat(SegmentIds.of(factory).tables()).hasSize(1);
        assertThat(calls).hasValue(0);
        assertThat(persist(factory, new Order(), new Order())).containsExactly(1L, 2L);
        assertThat(SegmentIds.of(factory).allocator()).isSameAs(allocator);
        assertThat(calls).hasValue(1);
    }

    @Test
    void aSettingThatAGivenAllocatorWouldIgnoreStopsStartUp() {
        settings.put("idgen.allocator", newAllocator());
        settings.put("idgen.step", "5");

        assertThatThrownBy(() -> factory(Order.class)).hasMessageContainingAll("idgen.step", "idgen.allocator");
    }

    @Test
    void theFactorysAllocatorCanSkipPastImportedRows() {
        SessionFactory factory = factory(Order.class);
        newOrder(factory);

        SegmentIds.of(factory).allocator().sequence("orders").skipPast(90_000);

        assertThat(newOrder(factory)).isEqualTo(90_001);
    }

    @Test
    void startUpCreatesNothingAndSchemaToolsSpareTheCounters() {
        settings.put("hibernate.hbm2ddl.auto", "create-drop");
        SessionFactory factory = factory(Order.class);
        assertThat(counterTables()).isZero();
        newOrder(factory);

        factory.getSchemaManager().truncateMappedObjects();
        factory.close();

        assertThat(counter(database, "orders")).isPositive();
    }

    @Test
    void factoriesOnDifferentDatabasesStayApart() {
        SessionFactory first = factory(Order.class);
        TestDatabase other = use(Engine.H2);
        SessionFactory second = factory(Order.class);
        other.execute("insert into orders (id) values (50000)");

        assertThat(List.of(newOrder(first), newOrder(second), newOrder(first))).containsExactly(1L, 50_001L, 2L);
        assertThat(counter(database, "orders")).isLessThan(50_000);
        assertThat(counter(other, "orders")).isGreaterThan(50_000);
    }

    @Test
    void factoriesOfOneRegistryOutliveEachOther() {
        createTables(database, "create table orders (id bigint primary key)");
        StandardServiceRegistry registry = registry();
        SessionFactory first = factory(registry, Order.class);
        SessionFactory second = factory(registry, Order.class);
        long earlier = newOrder(first);

        first.close();

        assertThat(newOrder(second)).isGreaterThan(earlier);
    }

    private IdAllocator newAllocator() {
        return closedLater(IdAllocator.create(JdbcSegmentStore.create(database.unpooled())));
    }

    private long counterTables() {
        return database.queryLong("select count(*) from information_schema.tables where table_name like 'IDGEN%'");
    }
}
