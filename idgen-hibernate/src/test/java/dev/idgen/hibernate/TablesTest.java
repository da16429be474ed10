package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdExhaustedException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.hibernate.SessionFactory;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.resource.jdbc.spi.StatementInspector;
import org.junit.jupiter.api.Test;

/** Which tables decide where an entity's ids start and end. */
class TablesTest extends FactoryFixture {
    private static final String INSPECTOR = "hibernate.session_factory.statement_inspector";
    private static final String ORDERS = "create table orders (id bigint primary key)";

    @Entity(name = "archive")
    static class Archived {
        @Id
        @SegmentId(key = "Orders")
        Long id;
    }

    @Entity(name = "Narrow")
    @Table(name = "orders")
    static class Narrow {
        @Id
        @SegmentId
        Integer id;
    }

    @Entity(name = "OldOrder")
    @Table(name = "orders", schema = "old")
    static class OldOrder {
        @Id
        @SegmentId
        Long id;
    }

    @OnServers
    void theFirstIdIsAboveTheRowsOfEveryEntityOnTheKey(Engine engine) {
        createTables(use(engine), ORDERS, ORDERS.replace("orders", "archive"), "insert into archive values (5000)");

        assertThat(newOrder(factory(Order.class, Archived.class))).isEqualTo(5001);
    }

    @FullTier
    @Test
    void anEntityWhoseTableIsMissingLeavesTheTransactionIntact() {
        createTables(use(Engine.POSTGRESQL), ORDERS);

        assertThat(newOrder(factory(Order.class, Archived.class))).isEqualTo(1);
    }

    @OnServers
    void idsOfRowsDeletedBeforeTheMoveDoNotReturn(Engine engine) {
        String generated = engine == Engine.POSTGRESQL ? "bigserial" : "bigint auto_increment";
        createTables(
                use(engine),
                "create table orders (id " + generated + " primary key, item int)",
                "insert into orders (item) values (1), (2), (3)",
                "delete from orders");

        assertThat(newOrder(factory(Order.class))).isEqualTo(4);
    }

    @Test
    void onlyTheNarrowTypeAndTheNarrowTableFail() {
        createTables(
                use(Engine.H2),
                ORDERS,
                "insert into orders values (3000000000)",
                "create schema old",
                "create table old.orders (id int primary key)");
        SessionFactory factory = factory(Order.class, Narrow.class, OldOrder.class);

        assertThatThrownBy(() -> persist(factory, new Narrow())).isInstanceOf(IdExhaustedException.class);
        assertThat(newOrder(factory)).isEqualTo(3_000_000_001L);
        assertThatThrownBy(() -> persist(factory, new OldOrder()))
                .isInstanceOf(IdExhaustedException.class)
                .hasMessageContaining("old.orders.id");
        assertThat(newOrder(factory)).isGreaterThan(3_000_000_001L);
    }

    @Entity(name = "po")
    static class PurchaseOrder {
        @Id
        @SegmentId
        Long id;
    }

    @Entity(name = "Slip")
    static class Slip {
        @Id
        @SegmentId(format = "PO{0000}")
        String id;
    }

    @Test
    void aFormatThatSharesATablesKeyFailsAlone() {
        TestDatabase database = use(Engine.H2);
        SessionFactory factory = factory(PurchaseOrder.class, Slip.class);
        database.execute("insert into po values (20000)");

        assertThat(persist(factory, new Slip())).containsExactly("PO0001");
        assertThat(persist(factory, new PurchaseOrder())).containsExactly(20_001L);
        assertThatThrownBy(() -> persist(factory, new Slip())).isInstanceOf(IdExhaustedException.class);
        assertThat(persist(factory, new PurchaseOrder())).allMatch(id -> (Long) id > 20_001);
    }

    @Test
    void aTinyColumnOutlastsRestarts() {
        createTables(use(Engine.H2), "create table orders (id tinyint primary key)");

        for (int start = 0; start < 5; start++) {
            try (SessionFactory factory = factory(Order.class)) {
                assertThat(newOrder(factory)).isLessThan(30);
            }
        }
    }

    @Test
    void theTablesThatAnInspectorChoosesAreReadAndHeal() {
        TestDatabase database = use(Engine.H2);
        createTables(
                database,
                ORDERS.replace("orders", "orders_2025"),
                ORDERS.replace("orders", "orders_2026"),
                "insert into orders_2025 values (40)",
                "insert into orders_2026 values (700)");
        AtomicReference<String> table = new AtomicReference<>("orders_2025");
        settings.put(INSPECTOR, (StatementInspector) sql -> sql.replace("into orders", "into " + table.get()));
        SessionFactory factory = factory(Order.class);

        assertThat(newOrder(factory)).isEqualTo(41);
        table.set("orders_2026");
        assertThat(newOrder(factory)).isEqualTo(701);

        database.execute("insert into orders_2026 values (702), (9000)");
        assertThatThrownBy(() -> newOrder(factory)).isInstanceOf(ConstraintViolationException.class);
        assertThat(newOrder(factory)).isGreaterThan(9000);
    }

    @Test
    void anInspectorThatRenamesNothingSeesOneExtraStatement() {
        createTables(use(Engine.H2), ORDERS);
        List<String> seen = new ArrayList<>();
        settings.put(INSPECTOR, (StatementInspector) sql -> {
            seen.add(sql);
            return sql;
        });

        SessionFactory factory = factory(Order.class);
        for (int i = 0; i < 3; i++) {
            newOrder(factory);
        }

        assertThat(seen).hasSize(4);
    }
}
