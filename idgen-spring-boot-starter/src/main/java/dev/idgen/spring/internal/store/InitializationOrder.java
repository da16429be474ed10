package dev.idgen.spring.internal.store;

import java.util.Arrays;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.weaving.LoadTimeWeaverAware;
import org.springframework.instrument.classloading.LoadTimeWeaver;
import org.springframework.util.ClassUtils;

/**
 * Makes the allocator wait for migrations and scripts. Boot's annotation alone will not do: deferred scripts wait for
 * the JPA factory, which creates entity listeners, which may inject the allocator.
 */
@Configuration(proxyBeanMethods = false)
final class InitializationOrder {
    static final String GATE = "idgenInitializationGate";
    private static final String JPA_FACTORY = "jakarta.persistence.EntityManagerFactory";
    private static final String INITIALIZED = "idgenDatabaseInitialized";

    static final class Initialized {}

    @Bean(INITIALIZED)
    @DependsOnDatabaseInitialization
    Initialized initialized() {
        return new Initialized();
    }

    @Bean(GATE)
    Gate gate(ConfigurableListableBeanFactory beans) {
        return new Gate(beans);
    }

    /** Once a listener has let the allocator through, other beans would no longer wait for the scripts. */
    @Bean
    @ConditionalOnProperty(name = "spring.jpa.defer-datasource-initialization", havingValue = "true")
    @DependsOnDatabaseInitialization
    BeforeOrdinaryBeans idgenScriptsFirst() {
        return new BeforeOrdinaryBeans();
    }

    /** Spring creates beans of this kind, as it does the JPA factory, before all others. */
    static final class BeforeOrdinaryBeans implements LoadTimeWeaverAware {
        @Override
        public void setLoadTimeWeaver(LoadTimeWeaver weaver) {}
    }

    /** No singleton, since it is entered again when the factory that it waits for creates a listener. */
    static final class Gate implements FactoryBean<Initialized> {
        private final ConfigurableListableBeanFactory beans;

        Gate(ConfigurableListableBeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public Initialized getObject() {
            String[] initializers = beans.getBeanDefinition(INITIALIZED).getDependsOn();
            return initializers != null && Arrays.stream(initializers).anyMatch(this::isJpaFactoryInCreation)
                    ? new Initialized()
                    : beans.getBean(INITIALIZED, Initialized.class);
        }

        private boolean isJpaFactoryInCreation(String name) {
            ClassLoader loader = beans.getBeanClassLoader();
            return beans.isCurrentlyInCreation(name)
                    && ClassUtils.isPresent(JPA_FACTORY, loader)
                    && beans.isTypeMatch(name, ClassUtils.resolveClassName(JPA_FACTORY, loader));
        }

        @Override
        public Class<?> getObjectType() {
            return Initialized.class;
        }

        @Override
        public boolean isSingleton() {
            return false;
        }
    }
}
