package dev.idgen.mappers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mybatisflex.annotation.Id;
import com.mybatisflex.annotation.KeyType;
import com.mybatisflex.annotation.Table;
import com.mybatisflex.core.BaseMapper;
import com.mybatisflex.core.datasource.FlexDataSource;
import com.mybatisflex.core.keygen.KeyGeneratorFactory;
import com.mybatisflex.core.mybatis.FlexConfiguration;
import com.mybatisflex.core.mybatis.FlexSqlSessionFactoryBuilder;
import dev.idgen.IdAllocator;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.jdbc.TableSequence;
import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** MyBatis-Flex writes bare markers and binds them itself, so it gets idgen's ids through its own key generator. */
@FullTier
class FlexTest {
    @Table("orders")
    public static class AutoOrder {
        @Id(keyType = KeyType.Auto)
        public Long id;

        public String customer = "auto";
    }

    @Table("orders")
    public static class Order {
        @Id(keyType = KeyType.Generator, value = "orders")
        public Long id;

        public String customer = "generated";

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    public interface AutoOrders extends BaseMapper<AutoOrder> {}

    public interface Orders extends BaseMapper<Order> {}

    @AutoClose
    private final TestDatabase database = Engine.MARIADB.newDatabase();

    private final DataSource dataSource = database.pool(2);

    @AutoClose
    private final IdAllocator allocator = IdAllocator.create(JdbcSegmentStore.create(dataSource));

    private SqlSession open(String listed) {
        database.execute(
                "create table orders (id bigint auto_increment primary key, customer varchar(20))",
                "insert into orders values (40, 'old')");
        SegmentIdInterceptor plugin = new SegmentIdInterceptor(allocator);
        Properties properties = new Properties();
        properties.setProperty("idgen.mybatis.tables", listed);
        plugin.setProperties(properties);
        FlexConfiguration configuration = new FlexConfiguration(
                new Environment("shop", new JdbcTransactionFactory(), new FlexDataSource("shop", dataSource)));
        configuration.addInterceptor(plugin);
        SqlSessionFactory factory = new FlexSqlSessionFactoryBuilder().build(configuration);
        configuration.addMapper(AutoOrders.class);
        return factory.openSession(true);
    }

    @Test
    void aListedTableIsRefusedUntilItsEntityHasTheGenerator() {
        try (SqlSession session = open("orders")) {
            assertThatThrownBy(() -> session.getMapper(AutoOrders.class).insert(new AutoOrder()))
                    .hasMessageContainingAll("MyBatis-Flex", "key generator", "docs/reference/mybatis.md");

            // Only idgen knows of this gap, which tells its ids from AUTO_INCREMENT's.
            allocator.sequence("orders").startAbove(500);
            TableSequence orderIds = TableSequence.of(allocator, dataSource, "orders", "id");
            KeyGeneratorFactory.register("orders", (entity, column) -> orderIds.next());
            session.getConfiguration().addMapper(Orders.class);
            List<Order> orders = List.of(new Order(), new Order(), new Order());
            session.getMapper(Orders.class).insert(orders.get(0));
            session.getMapper(Orders.class).insertBatch(orders.subList(1, 3));

            assertThat(orders).map(order -> order.id).containsExactly(501L, 502L, 503L);
            assertThat(database.queryLongs("select id from orders order by id")).containsExactly(40L, 501L, 502L, 503L);
        }
    }

    @Test
    void anUnlistedTableKeepsTheDatabasesKeys() {
        try (SqlSession session = open("")) {
            AutoOrder order = new AutoOrder();

            session.getMapper(AutoOrders.class).insert(order);

            assertThat(order.id).isEqualTo(41);
            assertThat(allocator.sequences()).isEmpty();
        }
    }
}
