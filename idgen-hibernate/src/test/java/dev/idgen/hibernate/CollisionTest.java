package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;

/** Rows that arrive with their own ids while a node runs. */
class CollisionTest extends FactoryFixture {
    private static final String IMPORT = "insert into orders (id) values (2), (4), (30), (20001)";

    @OnServers
    void oneSingleInsertFailsAndTheLogSaysWhy(Engine engine) {
        TestDatabase database = use(engine);
        SessionFactory factory = factory(Order.class);
        newOrder(factory);
        database.execute(IMPORT);

        String log = logOf(() -> {
            assertThatThrownBy(() -> newOrder(factory)).isInstanceOf(ConstraintViolationException.class);
            assertThat(newOrder(factory)).isGreaterThan(20_001);
        });

        assertThat(SegmentIds.of(factory).allocator().sequence("orders").stats().collisions())
                .isEqualTo(1);
        assertThat(log).contains("already taken in orders.id", "above 20001", "imported");
        assertThat(database.queryLong("select floor_id from idgen_segment where name = 'orders'"))
                .isEqualTo(20_001);
    }

    @OnServers
    void oneBatchFails(Engine engine) {
        TestDatabase database = use(engine);
        settings.put("hibernate.jdbc.batch_size", "20");
        settings.put("hibernate.use_sql_comments", "true");
        SessionFactory factory = factory(Order.class);
        newOrder(factory);
        database.execute(IMPORT);

        assertThatThrownBy(() -> persist(factory, orders(10))).isInstanceOf(ConstraintViolationException.class);

        assertThat(persist(factory, orders(50))).allMatch(id -> (Long) id > 20_001);
    }

    @Test
    void oneStatelessInsertFails() {
        TestDatabase database = use(Engine.H2);
        SessionFactory factory = factory(Order.class);
        newOrder(factory);
        database.execute(IMPORT);

        assertThatThrownBy(() -> factory.inStatelessTransaction(session -> insert(session, new Order())))
                .isInstanceOf(ConstraintViolationException.class);

        assertThat(newOrder(factory)).isGreaterThan(20_001);
    }

    @Test
    void businessNumbersHealToo() {
        TestDatabase database = use(Engine.H2);
        SessionFactory factory = factory(BusinessNumberTest.Ticket.class);
        persist(factory, new BusinessNumberTest.Ticket());
        database.execute("insert into Ticket (id) values ('T-002'), ('T-500')");

        assertThatThrownBy(() -> persist(factory, new BusinessNumberTest.Ticket()))
                .isInstanceOf(ConstraintViolationException.class);

        assertThat(persist(factory, new BusinessNumberTest.Ticket()))
                .allMatch(id -> "T-500".compareTo((String) id) < 0);
    }

    @Entity(name = "Customer")
    static class Customer {
        @Id
        @SegmentId
        Long id;

        @Column(unique = true)
        String email = "same";
    }

    @Test
    void aDuplicateInAnotherColumnIsNoCollision() {
        TestDatabase database = use(Engine.H2);
        SessionFactory factory = factory(Customer.class);
        persist(factory, new Customer());
        database.execute("insert into Customer (id) values (5000)");
        Customer other = new Customer();
        other.email = "other";

        assertThatThrownBy(() -> persist(factory, new Customer())).isInstanceOf(ConstraintViolationException.class);

        assertThat(persist(factory, other)).containsExactly(3L);
    }

    private static Object[] orders(int count) {
        return Stream.generate(Order::new).limit(count).toArray();
    }
}
