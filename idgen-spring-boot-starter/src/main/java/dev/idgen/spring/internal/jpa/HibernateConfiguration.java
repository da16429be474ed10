package dev.idgen.spring.internal.jpa;

import dev.idgen.IdAllocator;
import dev.idgen.spring.internal.config.EnabledCondition;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.store.AllocatorConfiguration;
import dev.idgen.spring.internal.store.ShutdownOrder;
import dev.idgen.spring.internal.table.StartValues;
import jakarta.persistence.EntityManagerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Makes Hibernate's factories draw from the application's allocator. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(
        name = {HibernateConfiguration.HIBERNATE, "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"})
public final class HibernateConfiguration {
    public static final String HIBERNATE = "org.hibernate.SessionFactory";

    @Bean
    static HibernatePostProcessor idgenHibernatePostProcessor(
            Environment environment,
            ListableBeanFactory beans,
            ObjectProvider<StarterSettings> settings,
            ObjectProvider<IdAllocator> allocator,
            ObjectProvider<StartValues> startValues) {
        return new HibernatePostProcessor(
                EnabledCondition.in(environment),
                beans.containsBeanDefinition(AllocatorConfiguration.ALLOCATOR),
                settings,
                allocator,
                startValues);
    }

    @Bean
    @Conditional(EnabledCondition.class)
    HibernateTables idgenHibernateTables(ListableBeanFactory beans) {
        return new HibernateTables(beans);
    }

    @Bean
    @Conditional(EnabledCondition.class)
    ShutdownOrder idgenHibernateShutdownOrder(ConfigurableListableBeanFactory beans) {
        return new ShutdownOrder(beans, EntityManagerFactory.class);
    }
}
