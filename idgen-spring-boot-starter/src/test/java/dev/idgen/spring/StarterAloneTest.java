package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdAllocator;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Counters that cannot be used stop only an application that asks for ids. */
class StarterAloneTest extends ApplicationFixture {
    private static final String NOWHERE = "does not know where to keep its counters";

    @Configuration(proxyBeanMethods = false)
    static class Injecting {
        @Bean
        Runnable job(IdAllocator ids) {
            return () -> ids.sequence("orders").next();
        }
    }

    private ApplicationContextRunner withDatabaseDown() {
        return myBatis(application()).withPropertyValues("spring.datasource.url=jdbc:h2:mem:absent;IFEXISTS=TRUE");
    }

    private ApplicationContextRunner withRouter() {
        return application().withBean(DataSource.class, () -> {
            var router = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return "only";
                }
            };
            router.setTargetDataSources(Map.of("only", database.unpooled()));
            return router;
        });
    }

    @Test
    void anApplicationThatAsksForNothingStartsWithoutItsDatabase() {
        withDatabaseDown().run(context -> assertThat(context).hasNotFailed());
        withDatabaseDown()
                .withPropertyValues("idgen.enabled=true", "idgen.mybatis.exclude-tables=*")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aListedTableOrAnInjectedAllocatorNeedsTheDatabase() {
        withDatabaseDown()
                .withPropertyValues("idgen.mybatis.tables=orders")
                .run(context -> assertThat(report(context)).contains("absent"));
        withDatabaseDown()
                .withUserConfiguration(Injecting.class)
                .run(context -> assertThat(report(context)).contains("absent"));
    }

    @Test
    void behindARouterItStartsAndOnlyAnIdIsRefused() {
        myBatis(withRouter()).run(context -> {
            assertThat(context).hasNotFailed();
            assertThatThrownBy(() -> next(context)).hasMessageContaining(NOWHERE);
        });
    }

    @Test
    void behindARouterAnEntityOrAnInjectedAllocatorStopsStartUp() {
        database.execute(ORDERS);
        jpa(withRouter()).run(context -> assertThat(report(context)).contains(NOWHERE));
        withRouter()
                .withUserConfiguration(Injecting.class)
                .run(context -> assertThat(report(context)).contains(NOWHERE));
    }
}
