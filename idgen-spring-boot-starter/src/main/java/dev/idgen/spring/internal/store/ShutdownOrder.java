package dev.idgen.spring.internal.store;

import dev.idgen.IdAllocator;
import java.util.List;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Keeps the allocator open until the factories that draw from it, and so their users, are destroyed. Spring cannot see
 * that they depend on it, because they look it up lazily.
 */
public final class ShutdownOrder implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final Class<?> factoryType;

    public ShutdownOrder(ConfigurableListableBeanFactory beans, Class<?> factoryType) {
        this.beans = beans;
        this.factoryType = factoryType;
    }

    boolean orders(String bean) {
        return List.of(beans.getBeanNamesForType(factoryType)).contains(bean);
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String allocator : beans.getBeanNamesForType(IdAllocator.class)) {
            // It must exist first: with deferred scripts it waits for the JPA factory, and Spring would see a cycle.
            beans.getBean(allocator);
            for (String factory : beans.getBeanNamesForType(factoryType)) {
                beans.registerDependentBean(allocator, factory);
            }
        }
    }
}
