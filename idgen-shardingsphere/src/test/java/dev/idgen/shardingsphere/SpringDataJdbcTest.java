package dev.idgen.shardingsphere;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import dev.idgen.spring.IdgenAutoConfiguration;
import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.data.jdbc.JdbcRepositoriesAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;

/** The starter and Spring Data JDBC, with ShardingSphere's driver as the application's DataSource. */
class SpringDataJdbcTest {

    @AutoClose
    private final TestDatabase counters = Engine.H2.newDatabase();

    @TempDir
    private Path directory;

    record Orders(@Id Long id, long customerId) {}

    @Configuration(proxyBeanMethods = false)
    @AutoConfigurationPackage
    static class Application {}

    private ApplicationContextRunner application(String url, String dialect) {
        return new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withConfiguration(AutoConfigurations.of(
                        IdgenAutoConfiguration.class,
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        JdbcTemplateAutoConfiguration.class,
                        JdbcRepositoriesAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "spring.datasource.driver-class-name=org.apache.shardingsphere.driver.ShardingSphereDriver",
                        "spring.data.jdbc.dialect=" + dialect,
                        "idgen.datasource.url=" + counters.url(),
                        "idgen.datasource.username=" + counters.user());
    }

    @ParameterizedTest
    @CsvSource("H2, mysql")
    void aListedLogicalTableStartsAboveTheRowsOfAllShards(Engine engine, String dialect) {
        try (Shards shards = new Shards(engine, directory)) {
            ApplicationContextRunner listed =
                    application(shards.url("id", false), dialect).withPropertyValues("idgen.mybatis.tables=orders");
            listed.run(context -> assertThat(context.getBean(JdbcAggregateTemplate.class)
                            .saveAll(List.of(new Orders(null, 0), new Orders(null, 1))))
                    .map(Orders::id)
                    .containsExactly(Shards.HIGHEST + 1, Shards.HIGHEST + 2));
            assertThat(shards.ids())
                    .contains(Shards.HIGHEST + 1, Shards.HIGHEST + 2)
                    .hasSize(6);

            counters.execute("drop table idgen_segment");
            listed.run(context -> assertThat(context.getBean(IdAllocator.class)
                            .sequence("orders")
                            .next())
                    .isEqualTo(Shards.HIGHEST + 3));
        }
    }

    @FullTier
    @ParameterizedTest
    @CsvSource("POSTGRESQL, postgresql")
    void aListedLogicalTableStartsAboveTheRowsOfAllShardsOnAServer(Engine engine, String dialect) {
        aListedLogicalTableStartsAboveTheRowsOfAllShards(engine, dialect);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anUnlistedLogicalTableIsLeftAloneWithAWarning(CapturedOutput log) {
        try (Shards shards = new Shards(Engine.H2, directory)) {
            application(shards.url("customer_id", false), "mysql").run(context -> {
                context.getBean(JdbcAggregateTemplate.class).save(new Orders(null, 0));
                assertThat(shards.ids()).hasSize(5).allMatch(id -> id <= Shards.HIGHEST);
                assertThat(log.getAll()).containsPattern("WARN.*orders.*idgen.mybatis.tables");
            });
        }
    }
}
