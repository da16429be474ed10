package dev.idgen.spring;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.hibernate.internal.HibernateSettings;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Puts the allocator and {@code idgen.hibernate.*} into a factory's settings before the factory is built. */
final class HibernateFactoryPreparer implements BeanPostProcessor {
    static final String ALLOCATOR = "idgen.allocator";

    /** Spring 7 has moved this class. */
    static final List<String> NATIVE_FACTORY_BEANS = List.of(
            "org.springframework.orm.hibernate5.LocalSessionFactoryBean",
            "org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean");

    private final boolean enabled;
    private final boolean builtFromProperties;
    private final ObjectProvider<IdgenProperties> properties;
    private final ObjectProvider<IdAllocator> allocator;

    HibernateFactoryPreparer(
            boolean enabled,
            boolean builtFromProperties,
            ObjectProvider<IdgenProperties> properties,
            ObjectProvider<IdAllocator> allocator) {
        this.enabled = enabled;
        this.builtFromProperties = builtFromProperties;
        this.properties = properties;
        this.allocator = allocator;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            prepare(factory.getJpaPropertyMap());
        } else if (isNativeFactoryBean(bean.getClass())
                && PropertyAccessorFactory.forBeanPropertyAccess(bean).getPropertyValue("hibernateProperties")
                        instanceof Properties settings) {
            prepare(settings);
        }
        return bean;
    }

    private static boolean isNativeFactoryBean(@Nullable Class<?> type) {
        return type != null
                && (NATIVE_FACTORY_BEANS.contains(type.getName()) || isNativeFactoryBean(type.getSuperclass()));
    }

    private void prepare(Map<? super String, Object> settings) {
        if (enabled) {
            if (builtFromProperties && !settings.containsKey(ALLOCATOR)) {
                settings.put(
                        HibernateSettings.ALLOCATOR_SETTINGS,
                        properties.getObject().settings());
            }
            // Lazy, because with deferred scripts the allocator waits for this factory.
            settings.putIfAbsent(ALLOCATOR, (Supplier<IdAllocator>) allocator::getObject);
            properties.getObject().under(StarterSettings.HIBERNATE).forEach(settings::putIfAbsent);
        } else if (settings.keySet().stream()
                .noneMatch(key -> String.valueOf(key).startsWith("idgen."))) {
            // Left alone, the adapter would start counters of its own, which need not be where the others are.
            settings.put(ALLOCATOR, (Supplier<IdAllocator>) HibernateFactoryPreparer::refuse);
        }
    }

    private static IdAllocator refuse() {
        throw new IdGenException(
                "An entity needs an id from idgen, but " + StarterSettings.ENABLED.name() + " is false.");
    }
}
