package dev.idgen.spring;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;

/** The store, the allocator and their life. */
@Configuration(proxyBeanMethods = false)
@Conditional(Enabled.class)
@Import({BusinessNumbers.class, InitializationOrder.class})
final class AllocatorConfiguration {
    private static final String STORE = "idgenConfiguredStore";
    static final String ALLOCATOR = "idgenConfiguredAllocator";

    @Bean
    IdgenProperties idgenProperties(ConfigurableEnvironment environment, ListableBeanFactory beans) {
        IdgenProperties properties = IdgenProperties.of(environment);
        if (!beans.containsBeanDefinition(ALLOCATOR)) {
            IdgenProperties.refuseIdle(properties.settings().allocatorNames(), "the application's own IdAllocator");
        }
        if (!beans.containsBeanDefinition(STORE)) {
            IdgenProperties.refuseIdle(Stores.namesIn(properties), "the application's own SegmentStore or IdAllocator");
        }
        return properties;
    }

    @Bean(STORE)
    @ConditionalOnMissingBean({SegmentStore.class, IdAllocator.class})
    SegmentStore store(
            IdgenProperties properties,
            @IdgenDataSource ObjectProvider<DataSource> marked,
            ObjectProvider<DataSource> any) {
        return new Stores(properties, new DataSources(marked, any)).create();
    }

    /** Waits for the migrations, so that no bean can make idgen create its table in a schema that should be empty. */
    @Bean(ALLOCATOR)
    @ConditionalOnMissingBean
    @DependsOn(InitializationOrder.GATE)
    IdAllocator allocator(IdgenProperties properties, SegmentStore store) {
        return properties.settings().allocator(store);
    }

    /** The properties are a parameter so that they are checked also where beans are lazy. */
    @Bean
    AllocatorLifecycle idgenLifecycle(
            ApplicationContext context, IdgenProperties properties, List<IdAllocator> allocators) {
        return new AllocatorLifecycle(context, allocators);
    }

    @Bean
    KeyCheck idgenKeyCheck(
            IdgenProperties properties, ObjectProvider<IdAllocator> allocator, ObjectProvider<MappedKeys> mapped) {
        return new KeyCheck(properties, allocator, mapped);
    }
}
