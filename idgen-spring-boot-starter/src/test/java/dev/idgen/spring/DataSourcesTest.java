package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.StoreSetupException;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class DataSourcesTest extends ApplicationFixture {
    @AutoClose
    private final TestDatabase other = Engine.H2.newDatabase();

    @AutoClose
    private final DruidDataSource druid = new DruidDataSource();

    @Configuration(proxyBeanMethods = false)
    static class CountersElsewhere {
        @Bean(defaultCandidate = false)
        @IdgenDataSource
        DataSource counters(TestDatabase other) {
            return other.unpooled();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hikari, none",
        "hikari, transaction-aware",
        "hikari, lazy",
        "hikari, both",
        "hikari, aop",
        "druid, none",
        "druid, both"
    })
    void aCallerThatHoldsTheWholePoolGetsIdsAndItsRollbackUndoesOnlyItsOwnWork(String pool, String proxy) {
        database.execute(ORDERS);
        DataSource source = wrap(pool.equals("hikari") ? database.pool(1) : druidOfOne(), proxy);
        myBatis(application())
                .withBean(DataSource.class, () -> source)
                .withPropertyValues("idgen.step=2")
                .run(context -> {
                    context.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                        for (long id = 1; id <= 20; id++) {
                            assertThat(insert(context)).isEqualTo(id);
                        }
                        transaction.setRollbackOnly();
                    });
                    assertThat(database.queryLongs("select id from orders")).isEmpty();
                    assertThat(counter(database)).isGreaterThanOrEqualTo(20);
                });
    }

    private static ApplicationContextRunner usingIds() {
        return withoutDatabase().withUserConfiguration(StarterAloneTest.Injecting.class);
    }

    private DataSource druidOfOne() {
        druid.setUrl(database.url());
        druid.setUsername(database.user());
        druid.setPassword(database.password());
        druid.setMaxActive(1);
        return druid;
    }

    private static DataSource wrap(DataSource pool, String proxy) {
        return switch (proxy) {
            case "transaction-aware" -> new TransactionAwareDataSourceProxy(pool);
            case "lazy" -> new LazyConnectionDataSourceProxy(pool);
            case "both" -> wrap(wrap(pool, "lazy"), "transaction-aware");
            case "aop" -> (DataSource) new ProxyFactory(pool).getProxy();
            default -> pool;
        };
    }

    @Test
    void anAdapterThatHoldsTheLoginIsKept() {
        database.execute("create user clerk password 'secret' admin");
        druid.setUrl(database.url());
        UserCredentialsDataSourceAdapter adapter = new UserCredentialsDataSourceAdapter();
        adapter.setTargetDataSource(druid);
        adapter.setUsername("clerk");
        adapter.setPassword("secret");
        withoutDatabase()
                .withBean(DataSource.class, () -> adapter)
                .run(context -> assertThat(next(context)).isEqualTo(1));
    }

    @Test
    void propertiesPutTheCountersElsewhere() {
        application().withPropertyValues(login("idgen.datasource", other)).run(this::assertCountersAreElsewhere);
    }

    @Test
    void aQualifierPutsTheCountersElsewhereAndBootKeepsItsOwnPool() {
        ApplicationContextRunner application = application()
                .withInitializer(context -> context.getBeanFactory().registerSingleton("other", other))
                .withUserConfiguration(CountersElsewhere.class);
        application.run(context -> {
            assertThat(context.getBean("dataSource", HikariDataSource.class).getJdbcUrl())
                    .isEqualTo(database.url());
            assertCountersAreElsewhere(context);
        });
        application
                .withPropertyValues(login("idgen.datasource", other))
                .run(context -> assertThat(report(context)).contains("no effect beside a bean with @IdgenDataSource"));
    }

    @Test
    void thePrimaryOfSeveralIsTaken() {
        withoutDatabase()
                .withBean("first", DataSource.class, database::unpooled)
                .withBean("second", DataSource.class, other::unpooled, bean -> bean.setPrimary(true))
                .run(this::assertCountersAreElsewhere);
    }

    private void assertCountersAreElsewhere(ApplicationContext context) {
        assertThat(next(context)).isLessThanOrEqualTo(counter(other));
        assertThat(hasCounterTable(database)).isFalse();
    }

    @Test
    void severalWithoutAPrimaryStopStartUp() {
        usingIds()
                .withBean("first", DataSource.class, database::unpooled)
                .withBean("second", DataSource.class, other::unpooled)
                .run(context -> assertThat(report(context))
                        .contains("[first, second]", "idgen.datasource.url", "@IdgenDataSource"));
    }

    @Test
    void withoutADataSourceTheApplicationStartsAndAskingForAnIdGivesTheReason() {
        withoutDatabase().withPropertyValues("idgen.jdbc.table=ids").run(context -> {
            assertThat(context).hasNotFailed();
            assertThatThrownBy(() -> next(context))
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContainingAll("has no DataSource", "idgen.datasource.url");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "both", "aop"})
    void aRoutingDataSourceStopsStartUpUntilTheCountersHaveAPlace(String proxy) {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "tenant";
            }
        };
        router.setTargetDataSources(Map.of("tenant", database.pool(1)));
        router.afterPropertiesSet();
        ApplicationContextRunner application = usingIds().withBean(DataSource.class, () -> wrap(router, proxy));
        application.run(
                context -> assertThat(report(context)).contains("routes to several databases", "idgen.datasource.url"));
        application.withPropertyValues(login("idgen.datasource", other)).run(this::assertCountersAreElsewhere);
    }

    @Test
    void aDataSourceWithOneConnectionForEveryoneStopsStartUp() {
        ApplicationContextRunner application = usingIds()
                .withBean(
                        DataSource.class,
                        () -> new SingleConnectionDataSource(
                                database.url(), database.user(), database.password(), true));

        application.run(context -> assertThat(report(context)).contains("the same connection", "idgen.datasource.url"));
        application.withPropertyValues(login("idgen.datasource", other)).run(this::assertCountersAreElsewhere);
    }
}
