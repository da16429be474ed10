package outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import java.util.HashMap;
import java.util.Map;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.annotation.MapperScan;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;

@SpringBootTest(
        properties = {
            "idgen.mybatis.tables=purchase",
            "idgen.mybatis.table-keys.purchase*=sales",
            "management.endpoints.web.exposure.include=*"
        })
class OldestVersionsTest {
    @SpringBootConfiguration
    @EnableAutoConfiguration
    @MapperScan(annotationClass = Mapper.class)
    static class Application {}

    @Mapper
    interface Purchases {
        @Insert("insert into purchase (item) values (#{item})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void insert(Map<String, Object> purchase);
    }

    record Purchase(@Id Long id, String item) {}

    @Test
    void everyWriterSharesTheCounter(@Autowired ApplicationContext context) {
        assertThat(SpringBootVersion.getVersion()).isEqualTo("3.2.0");
        assertThat(SqlSession.class.getPackage().getImplementationVersion()).isEqualTo("3.5.14");

        assertThat(context.getBean(IdAllocator.class).sequence("sales").next()).isEqualTo(41);
        Map<String, Object> purchase = new HashMap<>(Map.of("item", "jam"));
        context.getBean(Purchases.class).insert(purchase);
        assertThat(purchase).containsEntry("id", 42L);
        assertThat(context.getBean(JdbcAggregateTemplate.class)
                        .save(new Purchase(null, "fig"))
                        .id())
                .isEqualTo(43);
    }

    @Test
    void thereIsHealthButNoEndpointSinceThisBootCouldNotKeepItReadOnly(@Autowired ApplicationContext context) {
        assertThat(context.getBeanDefinitionNames())
                .contains("idgenHealthIndicator")
                .doesNotContain("idgenEndpoint");
    }
}
