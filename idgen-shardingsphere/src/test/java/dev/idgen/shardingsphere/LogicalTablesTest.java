package dev.idgen.shardingsphere;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.spring.IdgenAutoConfiguration;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.boot.autoconfigure.MybatisAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** The starter, Hibernate and MyBatis, with ShardingSphere's driver as the application's DataSource. */
class LogicalTablesTest {

    @AutoClose
    private final TestDatabase counters = Engine.H2.newDatabase();

    @TempDir
    private Path directory;

    @Entity
    @Table(name = "orders")
    static class Order {
        @Id
        @SegmentId
        Long id;

        @Column(name = "customer_id")
        long customerId;
    }

    interface OrderMapper {
        @Insert("""
                <script>insert into orders (customer_id) values
                <foreach collection="list" item="order" separator=",">(#{order.customerId})</foreach></script>""")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insertAll(List<Order> orders);

        @Insert("insert into orders (customer_id) values (#{customerId})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Order order);

        @Insert("insert into orders (customer_id) values (#{customerId}) on duplicate key update customer_id = 0")
        void upsert(Order order);
    }

    private static ApplicationContextRunner application(String url) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(IdgenAutoConfiguration.class, DataSourceAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "spring.datasource.driver-class-name=org.apache.shardingsphere.driver.ShardingSphereDriver",
                        "spring.datasource.hikari.maximum-pool-size=1");
    }

    private ApplicationContextRunner withCounters(String url) {
        return application(url)
                .withPropertyValues(
                        "idgen.datasource.url=" + counters.url(), "idgen.datasource.username=" + counters.user());
    }

    private static ApplicationContextRunner jpa(ApplicationContextRunner application) {
        return application
                .withConfiguration(AutoConfigurations.of(HibernateJpaAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Order.class.getName()))
                .withPropertyValues("spring.jpa.hibernate.ddl-auto=none");
    }

    private static ApplicationContextRunner myBatis(ApplicationContextRunner application) {
        return application.withConfiguration(AutoConfigurations.of(MybatisAutoConfiguration.class));
    }

    private static List<Order> newOrders() {
        List<Order> orders = Stream.generate(Order::new).limit(8).toList();
        IntStream.range(0, orders.size()).forEach(i -> orders.get(i).customerId = i);
        return orders;
    }

    private static OrderMapper mapper(ApplicationContext context) {
        SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
        session.getConfiguration().addMapper(OrderMapper.class);
        return session.getMapper(OrderMapper.class);
    }

    private static List<Order> insertWithHibernate(ApplicationContext context) {
        List<Order> orders = newOrders();
        try (EntityManager entities =
                context.getBean(EntityManagerFactory.class).createEntityManager()) {
            entities.getTransaction().begin();
            orders.forEach(entities::persist);
            entities.getTransaction().commit();
        }
        return orders;
    }

    /** Outside a transaction, where a plain read would go to a replica. */
    private static List<Order> insertWithMyBatis(ApplicationContext context) {
        List<Order> orders = newOrders();
        OrderMapper mapper = mapper(context);
        mapper.insert(orders.get(0));
        mapper.insertAll(orders.subList(1, orders.size()));
        return orders;
    }

    private void dropCounters() {
        counters.execute("drop table idgen_segment");
    }

    /** Each writer comes first once, with no counter, so that each has to find the highest id by itself. */
    @ParameterizedTest(name = "{0}, sharded by {1}, with replicas: {2}")
    @CsvSource({"H2, id, false", "H2, customer_id, false"})
    void everyWriterStartsAboveTheRowsOfAllShards(Engine engine, String column, boolean splitReads) {
        try (Shards shards = new Shards(engine, directory)) {
            ApplicationContextRunner application = withCounters(shards.url(column, splitReads));
            ApplicationContextRunner listed = myBatis(application).withPropertyValues("idgen.mybatis.tables=orders");

            jpa(application).run(context -> assertFollow(Shards.HIGHEST, insertWithHibernate(context), shards));
            dropCounters();
            listed.run(context -> assertFollow(Shards.HIGHEST + 8, insertWithMyBatis(context), shards));
            for (ApplicationContextRunner either : List.of(jpa(application), listed)) {
                dropCounters();
                either.run(context -> assertThat(context.getBean(IdAllocator.class)
                                .sequence("orders")
                                .next())
                        .isEqualTo(Shards.HIGHEST + 17));
            }
            assertThat(shards.idsByShard()).allMatch(ids -> ids.size() == 5);
        }
    }

    @FullTier
    @ParameterizedTest(name = "{0}, sharded by {1}, with replicas: {2}")
    @CsvSource({"MYSQL, id, true", "POSTGRESQL, customer_id, true"})
    void everyWriterStartsAboveTheRowsOfAllShardsOnAServer(Engine engine, String column, boolean splitReads) {
        everyWriterStartsAboveTheRowsOfAllShards(engine, column, splitReads);
    }

    private static void assertFollow(long highest, List<Order> orders, Shards shards) {
        List<Long> expected = LongStream.rangeClosed(highest + 1, highest + orders.size())
                .boxed()
                .toList();
        assertThat(orders).map(order -> order.id).isEqualTo(expected);
        assertThat(shards.ids()).containsAll(expected).doesNotHaveDuplicates();
    }

    @Test
    void anUpsertWorksOnATableThatIsShardedByItsId() {
        try (Shards shards = new Shards(Engine.H2, directory)) {
            myBatis(withCounters(shards.url("id", false)))
                    .withPropertyValues("idgen.mybatis.tables=orders")
                    .run(context -> newOrders().subList(0, 2).forEach(mapper(context)::upsert));

            assertThat(shards.ids()).hasSize(6).contains(Shards.HIGHEST + 1, Shards.HIGHEST + 2);
        }
    }

    @Test
    void withoutADatabaseForTheCountersStartUpStopsAndNoShardGetsTheirTable() {
        try (Shards shards = new Shards(Engine.H2, directory)) {
            jpa(myBatis(application(shards.url("id", false))))
                    .run(context -> assertThat(context)
                            .getFailure()
                            .rootCause()
                            .hasMessageContainingAll("ShardingSphere", "idgen.datasource.url"));
            assertThat(shards.hasCounterTable()).isFalse();
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anUnlistedLogicalTableIsLeftAloneWithAWarning(CapturedOutput log) {
        try (Shards shards = new Shards(Engine.H2, directory)) {
            myBatis(withCounters(shards.url("customer_id", false))).run(context -> {
                mapper(context).insert(new Order());
                assertThat(shards.ids()).hasSize(5).allMatch(id -> id <= Shards.HIGHEST);
                assertThat(log.getAll()).containsPattern("WARN.*orders.*idgen.mybatis.tables");
            });
        }
    }
}
