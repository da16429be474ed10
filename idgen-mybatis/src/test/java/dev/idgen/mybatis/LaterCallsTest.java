package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.executor.statement.StatementHandler;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.apache.ibatis.session.ExecutorType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Later calls of a statement reuse its plan, and must still do what a first call would. */
@Tag("every-version")
class LaterCallsTest {
    @AutoClose
    private final Shop shop = new Shop(Engine.H2);

    /** Writes a new value into each call's SQL, as a plugin for tenants does. */
    @Intercepts(
            @Signature(
                    type = StatementHandler.class,
                    method = "prepare",
                    args = {Connection.class, Integer.class}))
    record Numbering(AtomicInteger calls) implements Interceptor {
        @Override
        public Object intercept(Invocation invocation) throws ReflectiveOperationException {
            BoundSql bound = ((StatementHandler) invocation.getTarget()).getBoundSql();
            String sql = bound.getSql().replace("'tenant'", "'tenant " + calls.incrementAndGet() + "'");
            SystemMetaObject.forObject(bound).setValue("sql", sql);
            return invocation.proceed();
        }
    }

    /** A statement whose first call has written the row 1. */
    private String calledOnce(String attributes, String sql) {
        String statement = shop.statement(attributes, sql);
        shop.run(statement, new Order("first"));
        return statement;
    }

    @Test
    void freshAndPresetIdsShareOneBatch() {
        String insert = shop.statement(ID, BINDING);
        List<Order> orders = List.of(new Order("a"), new Order("b"), new Order(50L, "c"), new Order(0L, "d"));

        shop.commit(ExecutorType.BATCH, session -> {
            orders.forEach(order -> session.insert(insert, order));
            assertThat(session.flushStatements())
                    .extracting(BatchResult::getUpdateCounts)
                    .containsExactly(new int[] {1, 1, 1, 1});
        });

        assertThat(shop.rows("orders")).containsExactly("1:a", "2:b", "50:c", "51:d");
        shop.assertStored(orders);
    }

    @Test
    void anObjectThatJoinsABatchAgainGetsANewId() {
        String insert = calledOnce(ID, BINDING);
        Order order = new Order("a");

        shop.commit(ExecutorType.BATCH, session -> List.of(order, order).forEach(same -> session.insert(insert, same)));

        assertThat(shop.rows("orders")).containsExactly("1:first", "2:a", "3:a");
    }

    @Test
    void withoutAKeyPropertyTheObjectStaysUntouched() {
        shop.list("orders");
        Order order = new Order("a");

        shop.run(calledOnce("", OMITTING), order);

        assertThat(order.getId()).isNull();
        assertThat(shop.rows("orders")).containsExactly("1:first", "2:a");
    }

    @ParameterizedTest
    @ValueSource(strings = {OMITTING, BINDING})
    void aCollisionTakesTheIdBackAndHeals(String sql) {
        String insert = shop.statement(ID, sql);
        shop.run(insert, new HashMap<>(Map.of("customer", "first")));
        shop.database.execute("insert into orders values (2, 'imported'), (9, 'imported')");
        Map<String, Object> order = new HashMap<>(Map.of("customer", "a"));

        assertThatThrownBy(() -> shop.run(insert, order)).hasRootCauseInstanceOf(SQLException.class);
        assertThat(order).containsOnlyKeys("customer");
        shop.run(insert, order);

        assertThat(order).containsEntry("id", 10L);
        assertThat(shop.rows("orders")).endsWith("10:a");
    }

    @Test
    void theLastKeyIsStillRefused() {
        String order = calledOnce(ID, OMITTING);
        String update = shop.statement("", "update orders set customer = last_insert_id()");

        shop.commit(session -> {
            session.insert(order, new Order("a"));
            assertThatThrownBy(() -> session.update(update)).hasMessageContaining("asks for the last generated key");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"(customer) values ('tenant')", "(id, customer) values (#{id}, 'tenant')"})
    void anotherPluginsChangeToTheSqlIsNotRepeated(String rest) {
        shop.configuration.addInterceptor(new Numbering(new AtomicInteger()));

        shop.run(calledOnce(ID, "insert into orders " + rest), new Order("a"));

        assertThat(shop.rows("orders")).containsExactly("1:tenant 1", "2:tenant 2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sqlThatAPluginWritesIntoTheStatementIsUsed(boolean asNewSource) {
        shop.createTable("bills", "id bigint primary key");
        String insert = calledOnce(ID, OMITTING);
        MetaObject statement = SystemMetaObject.forObject(shop.configuration.getMappedStatement(insert));
        if (asNewSource) {
            statement.setValue(
                    "sqlSource",
                    new RawSqlSource(shop.configuration, OMITTING.replace("orders", "bills"), Order.class));
        } else {
            statement.setValue("sqlSource.sqlSource.sql", "insert into bills (customer) values (?)");
        }

        shop.run(insert, new Order("a"));

        assertThat(shop.rows("bills")).containsExactly("1:a");
    }

    @Test
    void aTableThatIsGivenAnotherKeyTakesItsIdsFromThat() {
        String insert = calledOnce(ID, OMITTING);
        shop.allocator.sequence("sales").startAbove(700);

        shop.plugin.addTables(() -> Map.of("orders", "sales"));
        shop.run(insert, new Order("a"));

        assertThat(shop.rows("orders")).containsExactly("1:first", "701:a");
    }
}
