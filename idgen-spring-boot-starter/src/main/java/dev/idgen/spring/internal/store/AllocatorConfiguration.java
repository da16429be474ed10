package dev.idgen.spring.internal.store;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.spring.IdgenDataSource;
import dev.idgen.spring.internal.config.EnabledCondition;
import dev.idgen.spring.internal.config.IgnoredSettings;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.table.Databases;
import dev.idgen.spring.internal.table.ListedTables;
import dev.idgen.spring.internal.table.MappedTables;
import dev.idgen.spring.internal.table.Mappers;
import dev.idgen.spring.internal.table.NamedTables;
import dev.idgen.spring.internal.table.RepositoryTables;
import dev.idgen.spring.internal.table.StartUpSummary;
import dev.idgen.spring.internal.table.StartValues;
import dev.idgen.spring.internal.table.UnusedKeyCheck;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * The store, the allocator and their life.
 *
 * <p>No bean that every application gets is a record. Spring hashes each bean, and a record's first {@code hashCode}
 * takes milliseconds to link.
 */
@Configuration(proxyBeanMethods = false)
@Conditional(EnabledCondition.class)
@Import({FormattedSequenceRegistrar.class, InitializationOrder.class})
public final class AllocatorConfiguration {
    static final String STORE = "idgenConfiguredStore";
    public static final String ALLOCATOR = "idgenConfiguredAllocator";

    @Bean
    StarterSettings idgenSettings(ConfigurableEnvironment environment, ConfigurableListableBeanFactory beans) {
        StarterSettings settings = StarterSettings.of(environment);
        if (!beans.containsBeanDefinition(ALLOCATOR)) {
            StarterSettings.refuseIneffective(settings.core().allocatorNames(), "the application's own IdAllocator");
        }
        if (!beans.containsBeanDefinition(STORE)) {
            StarterSettings.refuseIneffective(
                    StoreFactory.namesIn(settings), "the application's own SegmentStore or IdAllocator");
        }
        IgnoredSettings.warn(settings, beans.getBeanClassLoader());
        return settings;
    }

    @Bean(STORE)
    @ConditionalOnMissingBean({SegmentStore.class, IdAllocator.class})
    SegmentStore store(
            StarterSettings settings,
            @IdgenDataSource ObjectProvider<DataSource> marked,
            ObjectProvider<DataSource> any) {
        return new StoreFactory(settings, new DataSourceBeans(marked, any)).create();
    }

    /** Waits for the migrations, so that no bean can make idgen create its table in a schema that should be empty. */
    @Bean(ALLOCATOR)
    @ConditionalOnMissingBean
    @DependsOn(InitializationOrder.GATE)
    IdAllocator allocator(
            StartValues startValues, Databases databases, SegmentStore store, ObjectProvider<DataSource> application) {
        DataSource primary = application.getIfUnique();
        (primary == null ? application.stream() : Stream.of(primary)).forEach(databases::add);
        return startValues.allocator(store);
    }

    @Bean
    NamedTables idgenNamedTables(StarterSettings settings) {
        return new NamedTables(settings);
    }

    @Bean
    ListedTables idgenListedTables(NamedTables named, ObjectProvider<MappedTables> mapped) {
        return new ListedTables(named, mapped);
    }

    @Bean
    Databases idgenDatabases() {
        return new Databases();
    }

    @Bean
    Mappers idgenMappers() {
        return new Mappers();
    }

    @Bean
    StartUpSummary idgenStartUpSummary(
            NamedTables named,
            Databases databases,
            Mappers mappers,
            ObjectProvider<MappedTables> mapped,
            ObjectProvider<RepositoryTables> repositories) {
        return new StartUpSummary(named, databases, mappers, mapped, repositories);
    }

    @Bean
    StartValues idgenStartValues(StarterSettings settings, NamedTables named, Databases databases) {
        return new StartValues(settings.core(), named, databases);
    }

    /** The settings are a parameter so that they are checked also where beans are lazy. */
    @Bean
    AllocatorLifecycle idgenLifecycle(
            ApplicationContext context,
            ConfigurableListableBeanFactory beans,
            StarterSettings settings,
            List<IdAllocator> allocators) {
        return new AllocatorLifecycle(context, allocators, new KnownUse(beans, settings));
    }

    @Bean
    UnusedKeyCheck idgenKeyCheck(
            StarterSettings settings,
            NamedTables named,
            ObjectProvider<IdAllocator> allocator,
            ObjectProvider<MappedTables> mapped,
            ObjectProvider<RepositoryTables> repositories) {
        return new UnusedKeyCheck(settings, named, allocator, mapped, repositories);
    }
}
