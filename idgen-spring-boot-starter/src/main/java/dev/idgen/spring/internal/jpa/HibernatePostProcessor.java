package dev.idgen.spring.internal.jpa;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.spring.internal.config.EnabledCondition;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.table.StartValues;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.hibernate.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** Puts the allocator and {@code idgen.hibernate.*} into a factory's settings before the factory is built, and
 * makes its tables known afterwards. */
final class HibernatePostProcessor implements BeanPostProcessor {
    static final String ALLOCATOR = "idgen.allocator";

    /** Spring 7 has moved this class. */
    private static final List<String> NATIVE_FACTORY_BEANS = List.of(
            "org.springframework.orm.hibernate5.LocalSessionFactoryBean",
            "org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean");

    private final boolean enabled;
    private final boolean builtFromProperties;
    private final ObjectProvider<StarterSettings> settings;
    private final ObjectProvider<IdAllocator> allocator;
    private final ObjectProvider<StartValues> startValues;

    HibernatePostProcessor(
            boolean enabled,
            boolean builtFromProperties,
            ObjectProvider<StarterSettings> settings,
            ObjectProvider<IdAllocator> allocator,
            ObjectProvider<StartValues> startValues) {
        this.enabled = enabled;
        this.builtFromProperties = builtFromProperties;
        this.settings = settings;
        this.allocator = allocator;
        this.startValues = startValues;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            prepare(factory.getJpaPropertyMap());
        } else if (isNativeFactoryBean(bean.getClass())
                && PropertyAccessorFactory.forBeanPropertyAccess(bean).getPropertyValue("hibernateProperties")
                        instanceof Properties properties) {
            prepare(properties);
        }
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            startValues.ifAvailable(values -> values.add(new HibernateWriter(factory::getNativeEntityManagerFactory)));
        } else if (bean instanceof SessionFactory factory && !(bean instanceof EntityManagerFactoryInfo)) {
            startValues.ifAvailable(values -> values.add(new HibernateWriter(() -> factory)));
        }
        return bean;
    }

    private static boolean isNativeFactoryBean(@Nullable Class<?> type) {
        return type != null
                && (NATIVE_FACTORY_BEANS.contains(type.getName()) || isNativeFactoryBean(type.getSuperclass()));
    }

    private void prepare(Map<? super String, Object> properties) {
        if (enabled) {
            if (builtFromProperties && !properties.containsKey(ALLOCATOR)) {
                properties.put(
                        HibernateSettings.ALLOCATOR_SETTINGS,
                        settings.getObject().core());
            }
            // Lazy, because with deferred scripts the allocator waits for this factory.
            properties.putIfAbsent(ALLOCATOR, (Supplier<IdAllocator>) allocator::getObject);
            settings.getObject().under(StarterSettings.HIBERNATE).forEach(properties::putIfAbsent);
        } else if (properties.keySet().stream()
                .noneMatch(key -> String.valueOf(key).startsWith("idgen."))) {
            // Left alone, the adapter would start counters of its own, which need not be where the others are.
            properties.put(ALLOCATOR, (Supplier<IdAllocator>) HibernatePostProcessor::refuse);
        }
    }

    private static IdAllocator refuse() {
        throw new IdGenException(
                "An entity needs an id from idgen, but " + EnabledCondition.ENABLED.name() + " is false.");
    }
}
