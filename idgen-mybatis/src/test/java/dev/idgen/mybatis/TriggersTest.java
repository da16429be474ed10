package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static dev.idgen.mybatis.Shop.OMITTING_EACH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@FullTier
class TriggersTest {
    private static final String NEXT_ID = "(select coalesce(max(id), 0) + 1 from orders)";

    private static void setIdsTo(Shop shop, String expression) {
        String create = "create trigger numbering before insert on orders for each row ";
        if (shop.isPostgres()) {
            shop.database.execute(
                    "create function number() returns trigger language plpgsql as $$ begin new.id = " + expression
                            + "; return new; end $$",
                    create + "execute function number()");
        } else {
            shop.database.execute(create + "set new.id = " + expression);
        }
    }

    private static Shop listed(Engine engine, String expression) {
        Shop shop = new Shop(engine);
        setIdsTo(shop, expression);
        shop.set("idgen.mybatis.tables", "orders");
        return shop;
    }

    private static void logInWith(Shop shop, String privileges) {
        String user = "clerk" + UUID.randomUUID().toString().substring(0, 8);
        shop.database.execute(
                "create user " + user + " identified by 'clerk'", "grant " + privileges + " on orders to " + user);
        DataSource source = shop.database.pool(pool -> {
            pool.setUsername(user);
            pool.setPassword("clerk");
        });
        shop.use(source);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aListedTableThatReplacesIdsFailsAndIsThenRefused(Engine engine) {
        try (Shop shop = listed(engine, "77")) {
            Order order = new Order("a");
            String statement = shop.statement(ID, OMITTING);

            assertThatThrownBy(() -> shop.run(statement, order))
                    .hasMessageContainingAll("no row has the id 1", "trigger numbering", "exclude-tables");
            assertThat(order.getId()).isNull();
            assertThat(shop.rows("orders")).isEmpty();
            shop.assertRefused(statement, order, "does not keep the ids");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aTriggerThatCountsAlongWithIdgenFailsTheBatch(Engine engine) {
        try (Shop shop = listed(engine, NEXT_ID);
                SqlSession session = shop.open(ExecutorType.BATCH)) {
            String statement = shop.statement(ID, OMITTING);
            Order.of("a", "b", "c", "d").forEach(order -> session.insert(statement, order));

            assertThatThrownBy(session::commit).hasMessageContaining("no row has the id 3");
        }
    }

    @Test
    void aTriggerThatCountsAlongWithIdgenFailsAList() {
        try (Shop shop = listed(Engine.POSTGRESQL, NEXT_ID)) {
            shop.insert(OMITTING_EACH, Order.of("a", "b"));

            assertThatThrownBy(() -> shop.insert(OMITTING_EACH, Order.of("c", "d", "e")))
                    .hasMessageContaining("no row has the id 6");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aTriggerThatKeepsIdsLeavesOneResultForEachBatch(Engine engine) {
        try (Shop shop = listed(engine, "coalesce(new.id, 77)");
                SqlSession session = shop.open(ExecutorType.BATCH)) {
            String statement = shop.statement(ID, OMITTING);
            List<Order> orders = Order.of("a", "b", "c", "d", "e", "f", "g");
            session.insert(statement, new Order("rolled back"));
            session.rollback();
            orders.subList(0, 4).forEach(order -> session.insert(statement, order));
            assertThat(session.flushStatements())
                    .extracting(BatchResult::getParameterObjects)
                    .containsExactly(List.copyOf(orders.subList(0, 4)));
            orders.subList(4, 7).forEach(order -> session.insert(statement, order));
            assertThat(session.flushStatements()).hasSize(1);
            session.commit();

            shop.assertStored(orders);
        }
    }

    @Test
    void aTriggerThatMySqlHidesFailsOneInsertAndThenKeepsItsTable() {
        try (Shop shop = new Shop(Engine.MYSQL)) {
            setIdsTo(shop, "77");
            logInWith(shop, "select, insert, update, delete");
            Order order = new Order("a");

            assertThatThrownBy(() -> shop.insert(OMITTING, order)).hasMessageContaining("TRIGGER privilege");
            shop.insert(OMITTING, order);
            assertThat(order.getId()).isNull();
            assertThat(shop.rows("orders")).containsExactly("77:a");
        }
    }

    @Test
    void anOrdinaryMySqlUserNeedsNoSetting() {
        assertThat(idsWith("select, insert")).containsExactly(1L, 3L, 4L, 5L);
    }

    @Test
    void aMySqlUserWhoSeesTriggersIsNotChecked() {
        assertThat(idsWith("select, insert, trigger")).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void theOtherKeyPropertiesAreFilledBesideTheCheck() {
        try (Shop shop = listed(Engine.POSTGRESQL, "case when new.customer = 'a' then new.id else 77 end")) {
            shop.database.execute("alter table orders add created_at timestamp default now()");
            String statement = shop.statement(
                    "useGeneratedKeys='true' keyProperty='id,createdAt' keyColumn='id,created_at'", OMITTING);
            Order order = new Order("a");
            shop.run(statement, order);

            assertThat(order.getCreatedAt()).isNotNull();
            assertThatThrownBy(() -> shop.run(statement, new Order("b"))).hasMessageContaining("no row has the id 3");
        }
    }

    private static List<Long> idsWith(String privileges) {
        try (Shop shop = new Shop(Engine.MYSQL)) {
            logInWith(shop, privileges);
            List<Order> orders = Order.of("a", "b", "c", "d");
            orders.forEach(order -> shop.insert(OMITTING, order));
            shop.assertStored(orders);
            return orders.stream().map(Order::getId).toList();
        }
    }
}
