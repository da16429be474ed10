package dev.idgen.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.hibernate.SegmentIds;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.shardingsphere.infra.algorithm.core.context.AlgorithmSQLContext;
import org.apache.shardingsphere.infra.algorithm.keygen.core.KeyGenerateAlgorithm;
import org.apache.shardingsphere.infra.spi.type.typed.TypedSPILoader;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Continues {@link ReleasedProgramTest} with plain JDBC, and with the classes that the manual has users name as text. */
class ReleasedAdaptersTest {
    @AutoClose
    private final TestDatabase database = Engine.H2.newDatabase();

    private final DataSource dataSource = database.unpooled();

    @AutoClose
    private final IdAllocator allocator = IdAllocator.create(JdbcSegmentStore.create(dataSource));

    static class Order {
        Long id;
        String customer = "Ada";
    }

    interface Orders {
        @Insert("insert into orders (customer) values (#{customer})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Order order);
    }

    private void createOrders() {
        database.execute(
                "create table orders (id bigint primary key, customer varchar(100) not null)",
                "insert into orders values (41, 'Bob')");
    }

    @Test
    void aTableSequenceStartsAboveTheRowsAndRecoversFromAnImport() {
        createOrders();
        TableSequence ids = TableSequence.of(allocator, dataSource, "orders", "id");
        assertThat(insertWithJdbcTemplate(ids)).isEqualTo(42);
        database.execute("insert into orders values (43, 'imported'), (44, 'imported'), (500, 'imported')");

        assertThatThrownBy(() -> insertWithJdbcTemplate(ids)).isInstanceOf(DuplicateKeyException.class);

        assertThat(insertWithJdbcTemplate(ids)).isGreaterThan(500);
    }

    @Test
    void aTableSequenceTakesAnotherKey() {
        createOrders();

        assertThat(insertWithJdbcTemplate(TableSequence.of(allocator, dataSource, "orders", "id", "sales")))
                .isEqualTo(42);
        assertThat(allocator.sequence("sales").next()).isEqualTo(43);
    }

    private long insertWithJdbcTemplate(TableSequence ids) {
        long id = ids.next();
        try {
            new JdbcTemplate(dataSource).update("insert into orders (id, customer) values (?, ?)", id, "Ada");
            return id;
        } catch (DuplicateKeyException e) {
            ids.insertFailed(e);
            throw e;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void hbmXmlWithTheApplicationsAllocator(boolean supplied) {
        createOrders();
        String mapping = """
                <!DOCTYPE hibernate-mapping PUBLIC "-//Hibernate/Hibernate Mapping DTD 3.0//EN"
                    "http://www.hibernate.org/dtd/hibernate-mapping-3.0.dtd">
                <hibernate-mapping default-access="field">
                  <class name="%s" table="orders">
                    <id name="id">
                      <generator class="dev.idgen.hibernate.SegmentIdGenerator">
                        <param name="key">sales</param>
                        <param name="startAbove">100</param>
                      </generator>
                    </id>
                    <property name="customer"/>
                  </class>
                </hibernate-mapping>
                """.formatted(Order.class.getName());
        org.hibernate.cfg.Configuration hibernate = new org.hibernate.cfg.Configuration()
                .addInputStream(new ByteArrayInputStream(mapping.getBytes(StandardCharsets.UTF_8)));
        Supplier<IdAllocator> supplier = () -> allocator;
        hibernate.getProperties().put("hibernate.connection.datasource", dataSource);
        hibernate.getProperties().put("idgen.allocator", supplied ? supplier : allocator);
        Order order = new Order();

        try (SessionFactory factory = hibernate.buildSessionFactory()) {
            factory.inTransaction(session -> session.persist(order));
            assertThat(SegmentIds.of(factory).allocator()).isSameAs(allocator);
        }

        assertThat(order.id).isEqualTo(101);
        assertThat(allocator.sequence("sales").next()).isEqualTo(102);
    }

    @Test
    void thePluginInMyBatisConfigXml() {
        createOrders();
        String xml = """
                <!DOCTYPE configuration PUBLIC "-//mybatis.org//DTD Config 3.0//EN"
                    "https://mybatis.org/dtd/mybatis-3-config.dtd">
                <configuration>
                  <plugins>
                    <plugin interceptor="dev.idgen.mybatis.SegmentIdInterceptor">
                      <property name="idgen.step" value="100"/>
                    </plugin>
                  </plugins>
                  <environments default="shop">
                    <environment id="shop">
                      <transactionManager type="JDBC"/>
                      <dataSource type="POOLED">
                        <property name="driver" value="org.h2.Driver"/>
                        <property name="url" value="%s"/>
                        <property name="username" value="%s"/>
                        <property name="password" value="%s"/>
                      </dataSource>
                    </environment>
                  </environments>
                </configuration>
                """.formatted(database.url(), database.user(), database.password());
        SqlSessionFactory factory = new SqlSessionFactoryBuilder().build(new StringReader(xml));
        factory.getConfiguration().addMapper(Orders.class);
        Order order = new Order();

        try (SegmentIdInterceptor plugin = (SegmentIdInterceptor)
                        factory.getConfiguration().getInterceptors().get(0);
                SqlSession session = factory.openSession(true)) {
            session.getMapper(Orders.class).insert(order);
        }

        assertThat(order.id).isEqualTo(42);
        assertThat(database.queryLong("select step from idgen_segment where name = 'orders'"))
                .isEqualTo(100);
    }

    @Test
    void shardingSpheresKeyGenerator() {
        Properties props = new Properties();
        props.putAll(Map.of(
                "idgen.datasource.url",
                database.url(),
                "idgen.datasource.username",
                database.user(),
                "idgen.datasource.password",
                database.password(),
                "key",
                "sales",
                "idgen.keys.sales.start-above",
                "703",
                "idgen.keys.sales.max-value",
                "705"));
        AlgorithmSQLContext orders = new AlgorithmSQLContext("shop", "shop", "orders", "id");
        KeyGenerateAlgorithm generator = TypedSPILoader.getService(KeyGenerateAlgorithm.class, "IDGEN", props);

        assertThat(List.<Object>copyOf(generator.generateKeys(orders, 2))).containsExactly(704L, 705L);
        assertThatThrownBy(() -> generator.generateKeys(orders, 1)).isInstanceOf(IdExhaustedException.class);
    }
}
