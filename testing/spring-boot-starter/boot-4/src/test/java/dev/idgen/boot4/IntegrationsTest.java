package dev.idgen.boot4;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.druid.pool.DruidDataSource;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Each application has all of Boot's auto-configuration, and Flyway leaves it an order with the id 195. */
class IntegrationsTest {

    @AutoClose
    private final TestDatabase database = Engine.H2.newDatabase();

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {}

    @TableName("orders")
    static class Order {
        Long id;
        String customer = "Bob";
    }

    interface Orders extends BaseMapper<Order> {}

    /** Created before Boot's own beans, unless it has to wait. */
    static class EarlyBird {
        final long id;

        EarlyBird(IdAllocator ids) {
            id = ids.sequence("orders").next();
        }
    }

    private ApplicationContextRunner application(String... properties) {
        return new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.username=" + database.user(),
                        "idgen.mybatis.tables=orders")
                .withPropertyValues(properties);
    }

    private static IdSequence orders(ApplicationContext context) {
        return context.getBean(IdAllocator.class).sequence("orders");
    }

    @Test
    void flywayFindsAnEmptySchemaAndIdsStartAboveItsRows() {
        assertThat(SpringBootVersion.getVersion()).startsWith("4.");
        application()
                .withBean(EarlyBird.class)
                .run(context -> assertThat(context.getBean(EarlyBird.class).id).isEqualTo(196));
    }

    @Test
    void aCallerThatHoldsAllOfDruidsPoolGetsIds() {
        application("spring.datasource.type=" + DruidDataSource.class.getName()).run(context -> {
            DruidDataSource pool = (DruidDataSource) context.getBean(DataSource.class);
            pool.setMaxActive(1);
            try (Connection held = pool.getConnection()) {
                assertThat(orders(context).next()).isEqualTo(196);
            }
        });
    }

    @Test
    void myBatisPlusAssignsIdsFromIdgen() {
        application("idgen.mybatis-plus.assign-id=true").run(context -> {
            SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
            session.getConfiguration().addMapper(Orders.class);
            Order order = new Order();
            session.getMapper(Orders.class).insert(order);

            assertThat(List.of(order.id, orders(context).next())).containsExactly(196L, 197L);
            assertThat(database.queryLongs("select id from orders order by id")).containsExactly(195L, 196L);
        });
    }

    @FullTier
    @Test
    void theCountersCanBeInRedis() {
        try (RedisServer redis = RedisServer.durable()) {
            ApplicationContextRunner application = application("idgen.redis.url=" + redis.uri());
            application.run(context -> assertThat(orders(context).next()).isEqualTo(196));
            application.run(context -> assertThat(orders(context).next()).isGreaterThan(1000));
            assertThat(database.queryLong(
                            "select count(*) from information_schema.tables where table_name = 'IDGEN_SEGMENT'"))
                    .isZero();
        }
    }

    @FullTier
    @Test
    void oneStripeIsEnoughAlsoForAKeysFirstId() {
        try (RedisServer redis = RedisServer.durable()) {
            application("idgen.stripes[0].url=" + redis.uri(), "idgen.stripes[1].table=stripe_b", "idgen.timeout=1m")
                    .run(context -> {
                        context.getBean(IdAllocator.class).sequence("tickets").next();
                        redis.kill();

                        long[] ids = orders(context).next(2);
                        assertThat(ids[0]).isBetween(196L, 197L);
                        assertThat(ids[1] - ids[0]).isEqualTo(2);
                    });
        }
    }

    @Test
    void anotherGeneratorsTableIsShared() {
        try (TestDatabase leaf = Engine.H2.newDatabase()) {
            leaf.execute(
                    "create table leaf_alloc (biz_tag varchar(128) primary key, max_id bigint, step int, update_time timestamp)",
                    "insert into leaf_alloc values ('orders', 5001, 2000, now())");
            application(
                            "idgen.jdbc.layout=leaf",
                            "idgen.datasource.url=" + leaf.url(),
                            "idgen.datasource.username=" + leaf.user())
                    .run(context -> assertThat(orders(context).next()).isEqualTo(5001));
            assertThat(leaf.queryLong("select max_id from leaf_alloc")).isGreaterThanOrEqualTo(7001);
        }
    }
}
