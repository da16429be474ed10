package dev.idgen.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.IdSequence;
import dev.idgen.contract.Rows.Invoice;
import dev.idgen.contract.Rows.Order;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must work on every database. The SQL here is what all of them accept. */
abstract class DatabaseContract extends ContractFixture {
    private static final String NUMBER = "numeric(18)";

    enum Writer {
        HIBERNATE,
        MYBATIS
    }

    @Test
    void twoNodesCreateTheCounterTableAndNeverRepeatAnId() throws Exception {
        assertThat(store().readAll()).isEmpty();
        List<Callable<List<Long>>> nodes = List.of(draws(node(1).sequence("k")), draws(node(1).sequence("k")));
        List<Long> ids = new ArrayList<>();

        ExecutorService threads = Executors.newFixedThreadPool(nodes.size());
        try {
            for (Future<List<Long>> drawn : threads.invokeAll(nodes)) {
                assertThat(drawn.get()).isSorted();
                ids.addAll(drawn.get());
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(ids).hasSize(600).doesNotHaveDuplicates();
        long counter = store().scan("k", null).counters().get("k").top();
        assertThat(ids).allMatch(id -> id <= counter);
        assertThat(node(1).sequence("k").next()).isGreaterThan(counter);
    }

    private static Callable<List<Long>> draws(IdSequence sequence) {
        return () -> Stream.generate(sequence::next).limit(300).toList();
    }

    @ParameterizedTest
    @EnumSource
    void insertsStartAboveTheExistingRows(Writer writer) throws SQLException {
        createTable("orders", NUMBER, List.of(9L, 5000L));

        List<Long> ids = insertOrders(writerOf(writer, node(1000), Order.class), 3);

        assertThat(ids).startsWith(5001L).hasSize(3);
        assertThat(idsIn("orders")).isEqualTo(List.of(9L, 5000L, ids.get(0), ids.get(1), ids.get(2)));
    }

    @ParameterizedTest
    @EnumSource
    void anImportCostsOneInsertOrBatch(Writer writer) throws SQLException {
        createTable("orders", NUMBER, List.of());
        IdAllocator node = node(1000);
        Consumer<List<?>> application = writerOf(writer, node, Order.class);
        long next = warmUp(() -> insertOrders(application, 1).get(0)) + 1;

        insert(
                "orders",
                LongStream.iterate(next, id -> id <= 90, id -> id + 3).boxed().toList());
        assertRefusedByTheDatabase(() -> insertOrders(application, 1));
        long above = insertOrders(application, 1).get(0);
        assertThat(idsIn("orders")).endsWith(above);

        insert("orders", List.of(above + 3, 200L, 20_001L));
        assertRefusedByTheDatabase(() -> insertOrders(application, 5));
        assertThat(insertOrders(application, 30)).allMatch(id -> id > 20_001);

        assertThat(node.sequence(prefix + "orders").stats().collisions()).isEqualTo(2);
        assertThat(store().readAll().get(prefix + "orders").floor()).isEqualTo(20_001);
    }

    /** No row near the next id shows this import, so it is only for databases whose errors name the constraint. */
    void assertThatASparseImportCostsOneBatch() throws SQLException {
        createTable("orders", NUMBER, List.of());
        Consumer<List<?>> application = writerOf(Writer.MYBATIS, node(1000), Order.class);
        long last = warmUp(() -> insertOrders(application, 1).get(0));
        insert("orders", List.of(last + 2, 20_001L));

        assertRefusedByTheDatabase(() -> insertOrders(application, 5));
        assertThat(insertOrders(application, 1)).allMatch(id -> id > 20_001);
    }

    @Test
    void aDuplicateInAnotherColumnMovesNothing() throws SQLException {
        createTable("orders", NUMBER, List.of(1L));
        IdAllocator node = node(1000);
        Consumer<List<?>> application = writerOf(Writer.MYBATIS, node, Order.class);
        long last = warmUp(() -> insertOrders(application, 1).get(0));
        insertOrders(writerOf(Writer.MYBATIS, node(1000), Order.class), 3);
        Order duplicate = new Order();
        duplicate.item = "imported 1";

        assertRefusedByTheDatabase(() -> application.accept(List.of(duplicate)));

        assertThat(insertOrders(application, 1)).containsExactly(last + 2);
        assertThat(node.sequence(prefix + "orders").stats().collisions()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void businessNumbersStartAboveTheRowsAndRecoverFromAnImport(Writer writer) throws SQLException {
        // One column pads its values, and the other has no room to spare.
        String type = writer == Writer.HIBERNATE ? "char(14)" : "varchar(10)";
        createTable("invoices", type, List.of("INV_000041", "INV_000007", "INV_9DRAFT", "INV_5", "INVX000900"));
        Consumer<List<?>> application = writerOf(writer, node(1000), Invoice.class);
        assertThat(insertInvoice(application)).isEqualTo("INV_000042");
        long last = warmUp(() -> Long.parseLong(insertInvoice(application).substring("INV_".length())));

        insert("invoices", List.of(String.format(Locale.ROOT, "INV_%06d", last + 1), "INV_080000"));

        assertRefusedByTheDatabase(() -> insertInvoice(application));
        assertThat(insertInvoice(application)).isEqualTo("INV_080001");
    }

    /**
     * Returns the last id, after which the next is certain. Until a table has shown that no trigger replaces its ids, the
     * MyBatis plugin leaves gaps.
     */
    private static long warmUp(LongSupplier insert) {
        return LongStream.generate(insert).limit(5).max().orElseThrow();
    }

    private static void assertRefusedByTheDatabase(ThrowingCallable insert) {
        Throwable failure = catchThrowable(insert);
        assertThat(Stream.iterate(failure, Objects::nonNull, Throwable::getCause))
                .hasAtLeastOneElementOfType(SQLException.class)
                .doesNotHaveAnyElementsOfTypes(IdGenException.class);
    }

    private static List<Long> insertOrders(Consumer<List<?>> application, int count) {
        List<Order> orders = Stream.generate(Order::new).limit(count).toList();
        application.accept(orders);
        return orders.stream().map(order -> order.id).toList();
    }

    private static String insertInvoice(Consumer<List<?>> application) {
        Invoice invoice = new Invoice();
        application.accept(List.of(invoice));
        return invoice.id;
    }

    /** Inserts objects in one transaction, and in a batch if there are several. */
    private Consumer<List<?>> writerOf(Writer writer, IdAllocator node, Class<?> entity) {
        if (writer == Writer.HIBERNATE) {
            SessionFactory factory = hibernate(node, entity);
            return rows -> factory.inTransaction(session -> rows.forEach(session::persist));
        }
        SqlSessionFactory factory = myBatis(node);
        return rows -> {
            try (SqlSession session = factory.openSession(rows.size() > 1 ? ExecutorType.BATCH : ExecutorType.SIMPLE)) {
                Rows.Mapper mapper = session.getMapper(Rows.Mapper.class);
                for (Object row : rows) {
                    if (row instanceof Order order) {
                        mapper.insertOrder(order);
                    } else {
                        mapper.insertInvoice((Invoice) row);
                    }
                }
                session.commit();
            }
        };
    }
}
