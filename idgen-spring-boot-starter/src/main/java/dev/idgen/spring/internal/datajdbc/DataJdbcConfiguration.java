package dev.idgen.spring.internal.datajdbc;

import dev.idgen.spring.internal.config.EnabledCondition;
import dev.idgen.spring.internal.store.ShutdownOrder;
import dev.idgen.spring.internal.table.ListedTables;
import dev.idgen.spring.internal.table.RepositoryTables;
import java.util.Locale;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;

/** Makes Spring Data JDBC's repositories and templates draw from the application's allocator. */
@Configuration(proxyBeanMethods = false)
@Conditional(EnabledCondition.class)
@ConditionalOnClass(DataAccessStrategy.class)
public final class DataJdbcConfiguration {

    @Bean
    static DataJdbcPostProcessor idgenDataJdbcPostProcessor(ConfigurableListableBeanFactory beans) {
        return new DataJdbcPostProcessor(beans);
    }

    /** Entities that disagree about a table's key stop start-up, and not the first insert. */
    @Bean
    SmartInitializingSingleton idgenDataJdbcTableCheck(ListedTables listed) {
        return listed::withEntities;
    }

    @Bean
    RepositoryTables idgenDataJdbcTables(ObjectProvider<RelationalMappingContext> mappings) {
        return () -> mappings.stream()
                .flatMap(mapping -> mapping.getPersistentEntities().stream())
                .filter(entity -> entity.hasIdProperty())
                .map(entity -> entity.getTableName().getReference().toLowerCase(Locale.ROOT));
    }

    @Bean
    ShutdownOrder idgenDataJdbcShutdownOrder(ConfigurableListableBeanFactory beans) {
        return new ShutdownOrder(beans, DataAccessStrategy.class);
    }
}
