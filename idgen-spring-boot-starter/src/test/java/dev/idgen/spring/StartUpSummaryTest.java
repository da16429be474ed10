package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.spring.internal.table.StartUpSummary;
import dev.idgen.spring.internal.table.TableSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DelegatingDataSource;

@ExtendWith(OutputCaptureExtension.class)
class StartUpSummaryTest extends ApplicationFixture {
    interface Upserts {
        @Insert("merge into orders (customer) key (customer) values (#{customer})")
        @Options(useGeneratedKeys = true, keyProperty = "id")
        void upsert(Order order);
    }

    @Configuration(proxyBeanMethods = false)
    static class WithUpserts {
        @Bean
        MapperFactoryBean<Upserts> upserts(SqlSessionFactory factory) {
            MapperFactoryBean<Upserts> mapper = new MapperFactoryBean<>(Upserts.class);
            mapper.setSqlSessionFactory(factory);
            return mapper;
        }
    }

    @BeforeEach
    void createTables() {
        database.execute(
                ORDERS,
                "create table shard_0 (id bigint primary key)",
                "create table shard_link (a bigint, b bigint, primary key (a, b))",
                "create table other (id bigint primary key)");
    }

    private static TableSummary summary(BeanFactory beans) {
        return await().atMost(Duration.ofMinutes(1))
                .until(beans.getBean(StartUpSummary.class)::get, Optional::isPresent)
                .orElseThrow();
    }

    @Test
    void itNamesTablesMisspeltNamesAndRefusedStatements(CapturedOutput log) {
        myBatis(application())
                .withUserConfiguration(WithUpserts.class)
                .withPropertyValues(
                        "idgen.mybatis.tables=orders, ordres, shard_*, nothing_*",
                        "idgen.mybatis.table-keys.shard_0=sales")
                .run(context -> {
                    TableSummary summary = summary(context);

                    assertThat(summary.served())
                            .containsExactly(
                                    entry("orders", "the key \"orders\""), entry("shard_0", "the key \"sales\""));
                    assertThat(summary.unmatched())
                            .containsExactly("ordres in idgen.mybatis.tables", "nothing_* in idgen.mybatis.tables");
                    assertThat(summary.refused()).containsOnlyKeys(Upserts.class.getName() + ".upsert");
                    assertThat(context.getBean(IdAllocator.class).sequences()).isEmpty();
                    assertThat(log.getAll())
                            .containsPattern("WARN.*idgen gives ids to these tables:\\s+orders from the key")
                            .containsOnlyOnce("ordres")
                            .containsPattern("Upserts.upsert: .*allow-upserts");
                });
    }

    @Test
    void aMisspeltTableIsNamedInEverySetting() {
        database.execute("create schema archive", "create table archive.old_orders (id bigint primary key)");
        application()
                .withPropertyValues(
                        "idgen.mybatis.exclude-tables=other, ohter, archive.old_orders",
                        "idgen.mybatis.table-keys=shard_*=sales, shrad_*=sales",
                        "idgen.mybatis.formats.bils.format=B-{00000}")
                .run(context -> assertThat(summary(context).unmatched())
                        .containsExactly(
                                "ohter in idgen.mybatis.exclude-tables",
                                "shrad_* in idgen.mybatis.table-keys",
                                "bils in idgen.mybatis.formats"));
    }

    @Test
    void aRefusalAtRunTimeIsCounted() {
        myBatis(application()).withUserConfiguration(WithUpserts.class).run(context -> {
            MeterRegistry meters = new SimpleMeterRegistry();
            context.getBean("idgenMetrics", MeterBinder.class).bindTo(meters);
            insert(context);
            assertThat(meters.get("idgen.mybatis.refusals").functionCounter().count())
                    .isZero();

            assertThatThrownBy(() -> context.getBean(Upserts.class).upsert(new Order()))
                    .hasMessageContaining("refused");

            assertThat(meters.get("idgen.mybatis.refusals").functionCounter().count())
                    .isOne();
        });
    }

    @Test
    void withoutAListItNamesTheTablesOfEntitiesAndOfInsertsThatAsk(CapturedOutput log) {
        for (ApplicationContextRunner application : List.of(myBatis(application()), jpa(application()))) {
            application.run(context -> assertThat(summary(context).served()).containsOnlyKeys("orders"));
        }
        assertThat(log.getAll()).doesNotContainPattern("WARN.*idgen gives ids");
    }

    @Test
    void aDatabaseThatHangsAndThenFailsDoesNotHoldUpTheStart() {
        CompletableFuture<Void> started = new CompletableFuture<>();
        DataSource hanging = new DelegatingDataSource(database.unpooled()) {
            @Override
            public Connection getConnection() throws SQLException {
                started.join();
                throw new SQLException("no tenant");
            }
        };
        withoutDatabase()
                .withBean(DataSource.class, () -> hanging)
                .withPropertyValues(login("idgen.datasource", database))
                .withPropertyValues("idgen.mybatis.tables=orders")
                .run(context -> {
                    assertThat(context.getBean(StartUpSummary.class).get()).isEmpty();
                    started.complete(null);

                    assertThat(summary(context).unchecked())
                            .singleElement()
                            .asString()
                            .contains("no tenant");
                    assertThat(summary(context).unmatched()).isEmpty();
                });
    }
}
