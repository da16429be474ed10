package dev.idgen.spring;

import dev.idgen.IdAllocator;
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
final class HibernateConfiguration {
    static final String HIBERNATE = "org.hibernate.SessionFactory";

    @Bean
    static HibernateFactoryPreparer idgenHibernateFactoryPreparer(
            Environment environment,
            ListableBeanFactory beans,
            ObjectProvider<IdgenProperties> properties,
            ObjectProvider<IdAllocator> allocator) {
        return new HibernateFactoryPreparer(
                Enabled.in(environment),
                beans.containsBeanDefinition(AllocatorConfiguration.ALLOCATOR),
                properties,
                allocator);
    }

    @Bean
    @Conditional(Enabled.class)
    HibernateTables idgenHibernateTables(ListableBeanFactory beans) {
        return new HibernateTables(beans);
    }

    @Bean
    @Conditional(Enabled.class)
    ClosingOrder idgenHibernateClosingOrder(ConfigurableListableBeanFactory beans) {
        return new ClosingOrder(beans, EntityManagerFactory.class);
    }
}
