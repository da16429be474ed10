package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.BINDING_EACH;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdFormat;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BusinessNumbersTest extends OnEveryDatabase {
    public static final class Invoice {
        public String id;
        public final String customer;

        Invoice(String customer) {
            this.customer = customer;
        }

        @Override
        public String toString() {
            return id + ":" + customer;
        }
    }

    @BeforeEach
    void formatTheIds() {
        shop.createTable("orders", "id varchar(30) primary key");
        shop.set("idgen.mybatis.formats.Orders.format", " INV-{0000} ", "idgen.mybatis.formats.Orders.step", "2");
    }

    @Test
    void singleRowsListsAndBatchesContinueAboveTheRows() {
        shop.database.execute("insert into orders values ('INV-0041', 'old'), ('legacy', 'old')");
        List<Invoice> invoices = Stream.of("a", "b", "c", "d", "e", "f", "g", "h")
                .map(Invoice::new)
                .toList();
        invoices.get(5).id = "OWN-1";
        shop.insert(OMITTING, invoices.get(0));
        shop.insert(BINDING, invoices.get(1));
        shop.insert(OMITTING_EACH, invoices.subList(2, 4));
        shop.insert(BINDING_EACH, invoices.subList(4, 6));
        String statement = shop.statement(ID, OMITTING);
        try (SqlSession session = shop.open(ExecutorType.BATCH)) {
            invoices.subList(6, 8).forEach(invoice -> session.insert(statement, invoice));
            assertThat(session.flushStatements()).hasSize(1);
            session.commit();
        }
        shop.database.execute("delete from orders where customer = 'old'");

        assertThat(invoices)
                .extracting(invoice -> invoice.id)
                .containsExactly(
                        "INV-0042", "INV-0043", "INV-0044", "INV-0045", "INV-0046", "OWN-1", "INV-0047", "INV-0048");
        assertThat(shop.rows("orders"))
                .containsExactlyInAnyOrderElementsOf(
                        invoices.stream().map(Invoice::toString).toList());
    }

    @Test
    void aMapGetsAString() {
        Map<String, Object> invoice = new HashMap<>(Map.of("customer", "a"));
        shop.insert(BINDING, invoice);

        assertThat(invoice).containsEntry("id", "INV-0001");
        assertThat(shop.rows("orders")).containsExactly("INV-0001:a");
    }

    @Test
    void aKeyThatIsNoStringIsRefused() {
        shop.assertRefused(shop.statement(ID, OMITTING), new Order("a"), "java.lang.Long", "INV-{0000}", "a String");
    }

    @Test
    void aFormatFromCodeWinsAndFollowsItsZonesDate() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-12-31T22:59:59Z"));
        InstantSource time = now::get;
        IdFormat format =
                IdFormat.of("R{yyyy}-{000}", ZoneId.of("Europe/Berlin")).withClock(time.withZone(ZoneOffset.UTC));
        shop.plugin.addFormats(() -> Map.of("ORDERS", format));
        shop.database.execute("insert into orders values ('R2027-007', 'old')");
        String statement = shop.statement(ID, OMITTING);
        shop.run(statement, new Invoice("a"));
        now.set(now.get().plusSeconds(1));
        shop.run(statement, new Invoice("b"));

        assertThat(shop.rows("orders")).containsExactly("R2026-001:a", "R2027-007:old", "R2027-008:b");
    }

    @Test
    void shardsWithOneFormatStayAboveEachOthersRows() {
        shop.set("idgen.mybatis.formats.orders*.format", "INV-{0000}");
        shop.createTable("orders_b", "id varchar(30) primary key");
        shop.database.execute("insert into orders_b values ('INV-0002', 'old'), ('INV-0050', 'old')");
        String statement = shop.statement(ID, OMITTING.replace("orders", "${customer}"));
        Stream.of("orders", "orders_b", "orders").forEach(table -> shop.run(statement, new Invoice(table)));

        assertThat(shop.rows("orders")).containsExactly("INV-0051:orders", "INV-0053:orders");
        assertThat(shop.rows("orders_b")).endsWith("INV-0052:orders_b");
    }
}
