package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdExhaustedException;
import dev.idgen.IdGenException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;

class DatabaseTest extends FactoryFixture {
    @OnServers
    void insertsAreBatched(Engine engine) {
        TestDatabase database = use(engine);
        settings.put("hibernate.jdbc.batch_size", "50");
        AtomicInteger batches = new AtomicInteger();
        AtomicInteger singles = new AtomicInteger();

        factory(Order.class).inTransaction(session -> {
            session.addEventListeners(new SessionEventListener() {
                @Override
                public void jdbcExecuteBatchStart() {
                    batches.incrementAndGet();
                }

                @Override
                public void jdbcExecuteStatementStart() {
                    singles.incrementAndGet();
                }
            });
            Stream.generate(Order::new).limit(200).forEach(session::persist);
        });

        assertThat(batches).hasValue(4);
        assertThat(singles).hasValue(0);
        assertThat(database.queryLong("select count(*) from orders")).isEqualTo(200);
    }

    @OnServers
    void rowsAddedAfterStartUpCountEvenIfUncommitted(Engine engine) {
        TestDatabase database = use(engine);
        SessionFactory factory = factory(Order.class);
        database.execute("insert into orders (id) values (100)");
        Order order = new Order();

        factory.inTransaction(session -> {
            session.createNativeMutationQuery("insert into orders (id) values (195)")
                    .executeUpdate();
            session.persist(order);
        });

        assertThat(order.id).isEqualTo(196);
    }

    @OnServers
    void aRollbackUndoesTheRowsAndNotTheCounter(Engine engine) {
        TestDatabase database = use(engine);
        settings.put("idgen.step", "2");
        settings.put("idgen.timeout", "60s");
        SessionFactory factory = factory(Order.class);

        try (Session session = factory.openSession()) {
            session.beginTransaction();
            for (int i = 0; i < 20; i++) {
                session.persist(new Order());
                session.flush();
            }
            session.getTransaction().rollback();
        }

        assertThat(database.queryLongs("select id from orders")).isEmpty();
        assertThat(counter(database, "orders")).isGreaterThanOrEqualTo(20);
        assertThat(newOrder(factory)).isEqualTo(21);
    }

    @OnServers
    void nodesThatStartTogetherNeverCollide(Engine engine) throws Exception {
        TestDatabase database = use(engine);
        createTables(database, "create table orders (id bigint primary key)", "insert into orders values (195)");
        settings.put("idgen.step", "3");
        settings.put("idgen.timeout", "60s");
        List<Callable<Object>> writers = new ArrayList<>();
        for (SessionFactory node : List.of(factory(Order.class), factory(Order.class))) {
            for (int thread = 0; thread < 3; thread++) {
                writers.add(() ->
                        persist(node, Stream.generate(Order::new).limit(100).toArray()));
            }
        }

        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Object> writer : threads.invokeAll(writers)) {
            writer.get();
        }
        threads.shutdown();

        assertThat(database.queryLong("select count(*) from orders where id > 195"))
                .isEqualTo(600);
    }

    @OnServers
    void idsEndAtTheColumnsLargestValue(Engine engine) {
        createTables(use(engine), "create table orders (id smallint primary key)", "insert into orders values (32765)");
        SessionFactory factory = factory(Order.class);

        assertThat(persist(factory, new Order(), new Order())).containsExactly(32_766L, 32_767L);
        assertThatThrownBy(() -> newOrder(factory)).isInstanceOf(IdExhaustedException.class);
    }

    @Entity
    @Table(name = "\"Order Lines\"", schema = "\"Sales\"", catalog = "\"Sales\"")
    static class Awkward {
        @Id
        @SegmentId
        @Column(name = "\"Select\"")
        Long id;
    }

    @OnServers
    void schemasAndQuotedNamesAreReadButStayOutOfTheKey(Engine engine) {
        TestDatabase database = use(engine);
        Stream<String> sql = Stream.of(
                "create schema \"Sales\"",
                "create table \"Sales\".\"Order Lines\" (\"Select\" bigint primary key)",
                "insert into \"Sales\".\"Order Lines\" values (41)");
        createTables(
                database,
                sql.map(each -> engine == Engine.POSTGRESQL ? each : each.replace('"', '`'))
                        .toArray(String[]::new));

        assertThat(persist(factory(Awkward.class), new Awkward())).containsExactly(42L);
        assertThat(counter(database, "order lines")).isGreaterThan(41);
    }

    @Test
    void theDefaultSchemaAndGlobalQuotingAreFollowed() {
        TestDatabase database = use(Engine.H2);
        createTables(
                database,
                "create schema \"shop\"",
                "create table \"shop\".\"orders\" (\"id\" bigint primary key)",
                "insert into \"shop\".\"orders\" values (41)");
        settings.put("hibernate.default_schema", "shop");
        settings.put("hibernate.globally_quoted_identifiers", "true");

        assertThat(newOrder(factory(Order.class))).isEqualTo(42);
        assertThat(counter(database, "orders")).isGreaterThan(41);
    }

    @Entity
    @Table(name = "tickets")
    static class Ticket {
        @Id
        @SegmentId
        String id;
    }

    @Entity
    @Table(name = "tickets")
    static class StartedTicket {
        @Id
        @SegmentId(startAbove = 10)
        String id;
    }

    @OnServers
    void aTextColumnWithRowsNeedsAStartValueOnce(Engine engine) {
        createTables(
                use(engine),
                "create table tickets (id varchar(20) primary key)",
                "insert into tickets values ('9'), ('10')");
        SessionFactory withoutStart = factory(Ticket.class);

        assertThatThrownBy(() -> persist(withoutStart, new Ticket()))
                .isInstanceOf(IdGenException.class)
                .hasMessageContainingAll("tickets", "start");
        assertThat(persist(factory(StartedTicket.class), new StartedTicket())).containsExactly("11");
        assertThat(Long.parseLong((String) persist(withoutStart, new Ticket()).get(0)))
                .isGreaterThan(11);
    }

    @Test
    void aFailedFirstReadIsTriedAgain() {
        TestDatabase database = use(Engine.H2);
        createTables(database);
        SessionFactory factory = factory(Order.class);
        assertThatThrownBy(() -> newOrder(factory)).hasMessageContaining("orders");

        database.execute("create table orders (id bigint primary key)", "insert into orders values (41)");

        assertThat(newOrder(factory)).isEqualTo(42);
    }
}
