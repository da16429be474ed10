package dev.idgen.mybatis;

import static dev.idgen.mybatis.Shop.BINDING;
import static dev.idgen.mybatis.Shop.ID;
import static dev.idgen.mybatis.Shop.OMITTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.testing.Engine;
import java.lang.reflect.Proxy;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.ibatis.annotations.CacheNamespace;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.executor.CachingExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.SimpleExecutor;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.parameter.ParameterHandler;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-version")
class OtherPluginsTest {
    private static final String DYNAMIC =
            "<bind name='name' value='customer'/>insert into orders (customer) values (#{name})";

    @Intercepts(
            @Signature(
                    type = Executor.class,
                    method = "update",
                    args = {MappedStatement.class, Object.class}))
    record BeforeUpdate(Consumer<Object[]> action) implements Interceptor {
        @Override
        public Object intercept(Invocation invocation) throws ReflectiveOperationException {
            action.accept(invocation.getArgs());
            return invocation.proceed();
        }
    }

    /** Wraps the executor by its own means, so that no plugin can get behind it. */
    record Opaque(Consumer<Object[]> action) implements Interceptor {
        @Override
        public Object intercept(Invocation invocation) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Object plugin(Object target) {
            if (!(target instanceof Executor)) {
                return target;
            }
            return Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Executor.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("update")) {
                            action.accept(arguments);
                        }
                        return method.invoke(target, arguments);
                    });
        }
    }

    @Intercepts(
            @Signature(
                    type = Executor.class,
                    method = "update",
                    args = {MappedStatement.class, Object.class}))
    record Unwrapping(List<Object> found) implements Interceptor {
        @Override
        public Object intercept(Invocation invocation) throws ReflectiveOperationException {
            found.add(SystemMetaObject.forObject((CachingExecutor) invocation.getTarget())
                    .getValue("delegate"));
            return invocation.proceed();
        }
    }

    @Intercepts(@Signature(type = ParameterHandler.class, method = "setParameters", args = PreparedStatement.class))
    record BeforeBinding(Consumer<Order> action) implements Interceptor {
        @Override
        public Object intercept(Invocation invocation) throws ReflectiveOperationException {
            if (((ParameterHandler) invocation.getTarget()).getParameterObject() instanceof Order order) {
                action.accept(order);
            }
            return invocation.proceed();
        }
    }

    @CacheNamespace
    interface Cached {
        @Select("select count(*) from orders")
        int count();

        @Insert(OMITTING)
        void insert(Order order);
    }

    private static Shop shopAfter(Interceptor earlier) {
        Configuration configuration = new Configuration();
        configuration.addInterceptor(earlier);
        return new Shop(Engine.H2, configuration);
    }

    private static MappedStatement insert(Configuration configuration, String id, SqlSource sql) {
        return new MappedStatement.Builder(configuration, id, sql, SqlCommandType.INSERT)
                .keyGenerator(Jdbc3KeyGenerator.INSTANCE)
                .keyProperty("id")
                .build();
    }

    @Test
    void whatAnEarlierPluginFillsInReachesTheRow() {
        Consumer<Object[]> audit = arguments -> ((Order) arguments[1]).setCustomer("audited");
        for (Interceptor earlier : List.of(new BeforeUpdate(audit), new Opaque(audit))) {
            try (Shop shop = shopAfter(earlier)) {
                Order order = new Order("a");
                shop.insert(DYNAMIC, order);

                assertThat(order.getId()).isEqualTo(1);
                assertThat(shop.rows("orders")).containsExactly("1:audited");
            }
        }
    }

    @Test
    void anEarlierPluginStillFindsTheRealExecutorInItsTarget() {
        List<Object> found = new ArrayList<>();
        try (Shop shop = shopAfter(new Unwrapping(found))) {
            Order order = new Order("a");
            shop.insert(OMITTING, order);

            shop.assertStored(order);
            assertThat(found).singleElement().isInstanceOf(SimpleExecutor.class);
        }
    }

    @Test
    void aKeyThatALaterPluginFillsInIsNotReplacedAndNeedsNoCounter() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.configuration.addInterceptor(new BeforeBinding(order -> order.setId(77L)));

            shop.run(shop.statement("", BINDING), new Order("a"));

            assertThat(shop.rows("orders")).containsExactly("77:a");
            assertThat(SequenceInternals.of(shop.allocator.sequence("orders")).hasStart())
                    .isFalse();

            shop.list("orders");
            shop.database.execute("delete from orders");
            shop.run(shop.statement("", BINDING), new Order("b"));
            assertThat(shop.rows("orders")).containsExactly("77:b");
        }
    }

    @Test
    void aCollisionHealsAlthoughAnotherPluginQueriesDuringTheInsert() {
        try (Shop shop = new Shop(Engine.H2)) {
            AtomicReference<SqlSession> current = new AtomicReference<>();
            shop.configuration.addMapper(Cached.class);
            shop.configuration.addInterceptor(new BeforeBinding(
                    order -> current.get().getMapper(Cached.class).count()));
            String statement = shop.statement(ID, OMITTING);
            Consumer<SqlSession> insert = session -> {
                current.set(session);
                session.insert(statement, new Order("a"));
            };
            shop.commit(insert);
            shop.database.execute("insert into orders values (2, 'imported'), (3, 'imported')");

            assertThatThrownBy(() -> shop.commit(insert)).hasRootCauseInstanceOf(SQLException.class);
            shop.commit(insert);

            assertThat(shop.rows("orders")).endsWith("4:a");
        }
    }

    @Test
    void theSecondLevelCacheIsOnAndOffAsConfigured() {
        for (boolean enabled : List.of(true, false)) {
            try (Shop shop = new Shop(Engine.H2)) {
                shop.configuration.setCacheEnabled(enabled);
                shop.list("orders");
                shop.with(Cached.class, mapper -> assertThat(mapper.count()).isZero());
                shop.database.execute("insert into orders values (5, 'behind the cache')");
                shop.with(Cached.class, mapper -> assertThat(mapper.count()).isEqualTo(enabled ? 0 : 1));

                shop.with(Cached.class, mapper -> mapper.insert(new Order("a")));

                shop.with(Cached.class, mapper -> assertThat(mapper.count()).isEqualTo(2));
            }
        }
    }

    @Test
    void aQueryThatTheCacheAnswersLeavesTheBatchsResultsApart() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.list("orders");
            shop.createTable("log", "id bigint");
            shop.with(Cached.class, Cached::count);
            String log = shop.statement("", OMITTING.replace("orders", "log"));
            String order = shop.statement("", OMITTING);

            shop.commit(ExecutorType.BATCH, session -> {
                session.insert(log, new Order("a"));
                session.getMapper(Cached.class).count();
                Order.of("b", "c").forEach(row -> session.insert(order, row));
                assertThat(session.flushStatements())
                        .extracting(result -> result.getUpdateCounts().length)
                        .containsExactly(1, 2);
            });
        }
    }

    @Test
    void anUnservedStatementIsTriedWithPlaceholdersOnlyOnce() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.createTable("bills", shop.autoIncrement());
            shop.set("idgen.mybatis.tables", "orders_*", "idgen.mybatis.table-keys", "orders_*=orders");
            MappedStatement plain =
                    shop.configuration.getMappedStatement(shop.statement(ID, OMITTING.replace("orders", "bills")));
            AtomicInteger renderings = new AtomicInteger();
            shop.configuration.addMappedStatement(insert(shop.configuration, "provided", parameter -> {
                renderings.incrementAndGet();
                return plain.getBoundSql(parameter);
            }));
            List<Order> orders = Order.of("a", "b", "c");

            orders.forEach(order -> shop.run("provided", order));

            shop.assertStored("bills", orders);
            assertThat(renderings).hasValue(4);
        }
    }

    @Test
    void anEarlierPluginRunsBeforeTheSessionTakesItsConnection() {
        AtomicInteger connectionsInUse = new AtomicInteger(-1);
        try (var database = Engine.H2.newDatabase()) {
            database.execute("create table orders (id bigint primary key, customer varchar(99))");
            var pool = database.pool(1);
            try (Shop shop = shopAfter(new BeforeUpdate(
                    arguments -> connectionsInUse.set(pool.getHikariPoolMXBean().getActiveConnections())))) {
                shop.use(pool);
                shop.insert(OMITTING, new Order("a"));
            }

            assertThat(connectionsInUse).hasValue(0);
            assertThat(database.queryLong("select id from orders")).isEqualTo(1);
        }
    }

    @Test
    void sqlThatAnotherPluginRenderedGetsTheRightIdOrIsRefused() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.configuration.addInterceptor(new BeforeUpdate(arguments -> {
                MappedStatement statement = (MappedStatement) arguments[0];
                BoundSql frozen = statement.getBoundSql(arguments[1]);
                arguments[0] = insert(shop.configuration, statement.getId(), parameter -> frozen);
            }));
            Order selective = new Order("a");
            shop.insert(
                    "insert into orders (<if test='id != null'>id,</if> customer) values (<if test='id != null'>#{id},</if> #{customer})",
                    selective);
            Order captured = new Order("b");
            shop.assertRefused(
                    shop.statement(ID, "<bind name='key' value='id'/>" + BINDING.replace("#{id}", "#{key}")),
                    captured,
                    "ID = null");

            assertThat(captured.getId()).isNull();
            shop.assertStored(selective);
        }
    }

    @Test
    void sqlIsRenderedOnceACallAfterTheFirst() {
        try (Shop shop = new Shop(Engine.H2)) {
            shop.createTable("bills", shop.autoIncrement());
            for (String table : List.of("orders", "bills")) {
                MappedStatement plain =
                        shop.configuration.getMappedStatement(shop.statement(ID, DYNAMIC.replace("orders", table)));
                AtomicInteger renderings = new AtomicInteger();
                shop.configuration.addMappedStatement(insert(shop.configuration, table, parameter -> {
                    renderings.incrementAndGet();
                    return plain.getBoundSql(parameter);
                }));
                List<Order> orders = Order.of("a", "b", "c");
                orders.forEach(order -> shop.run(table, order));

                shop.assertStored(table, orders);
                assertThat(renderings).hasValue(table.equals("orders") ? 4 : 3);
            }
        }
    }
}
