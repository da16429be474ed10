package dev.idgen.wrappers;

import static dev.idgen.wrappers.Shop.EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.mybatis.SegmentIdInterceptor;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** The MyBatis plugin without the starter, which has to find the pool behind a proxy by itself. */
@FullTier
class PlainPluginTest {
    interface Orders {
        @Insert("replace into orders (code) values (#{code})")
        void replace(String code);

        @Select("select count(*) from orders")
        int count();
    }

    private static SqlSession openSession(DataSource dataSource, SegmentIdInterceptor plugin) {
        Properties settings = new Properties();
        settings.setProperty("idgen.mybatis.tables", "orders");
        plugin.setProperties(settings);
        Configuration configuration =
                new Configuration(new Environment("test", new JdbcTransactionFactory(), dataSource));
        configuration.addInterceptor(plugin);
        configuration.addMapper(Orders.class);
        return new SqlSessionFactoryBuilder().build(configuration).openSession();
    }

    @Test
    void aReplaceSparesAnImportedRowThatIsNewerThanTheSnapshot() {
        try (TestDatabase database = Engine.MARIADB.newDatabase();
                SegmentIdInterceptor plugin = new SegmentIdInterceptor();
                SqlSession session = openSession(new LazyConnectionDataSourceProxy(database.pool(2)), plugin)) {
            Shop.createTables(database);
            Orders orders = session.getMapper(Orders.class);
            orders.replace("first");
            session.commit();
            assertThat(orders.count()).isEqualTo(2);
            database.execute("insert into orders (id, code) values (" + (EXISTING + 2) + ", 'imported')");

            orders.replace("second");
            session.commit();

            assertThat(database.queryLongs("select id from orders where code = 'imported'"))
                    .containsExactly(EXISTING + 2);
            assertThat(orders.count()).isEqualTo(4);
        }
    }
}
