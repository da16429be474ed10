package dev.idgen.spring.internal.store;

import dev.idgen.IdAllocator;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.table.MappedTables;
import java.util.Arrays;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Finds out whether the application asks anything of idgen. One that merely has the starter must start as without it. */
final class KnownUse {
    private final ConfigurableListableBeanFactory beans;
    private final StarterSettings settings;

    KnownUse(ConfigurableListableBeanFactory beans, StarterSettings settings) {
        this.beans = beans;
        this.settings = settings;
    }

    /** Call it once the singletons exist. */
    boolean exists() {
        return settings.asksForIds()
                || !beans.containsBeanDefinition(AllocatorConfiguration.STORE)
                || beans.getBeanProvider(MappedTables.class).stream()
                        .anyMatch(entities -> !entities.keys().isEmpty())
                || Arrays.stream(beans.getDependentBeans(AllocatorConfiguration.ALLOCATOR))
                        .anyMatch(this::isApplicationsOwn)
                || !beans.getBean(AllocatorConfiguration.ALLOCATOR, IdAllocator.class)
                        .sequences()
                        .isEmpty();
    }

    private boolean isApplicationsOwn(String dependent) {
        return !dependent.startsWith("idgen")
                && beans.getBeanProvider(ShutdownOrder.class).stream().noneMatch(order -> order.orders(dependent));
    }
}
