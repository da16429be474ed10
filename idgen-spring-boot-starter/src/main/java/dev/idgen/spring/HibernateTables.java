package dev.idgen.spring;

import dev.idgen.IdGenException;
import dev.idgen.hibernate.SegmentIds;
import dev.idgen.internal.Keys;
import jakarta.persistence.EntityManagerFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.hibernate.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** The tables whose ids Hibernate takes from idgen, in all of the application's factories. */
final class HibernateTables implements SmartInitializingSingleton {
    private final ListableBeanFactory beans;
    private volatile @Nullable List<SegmentIds.Table> tables;

    HibernateTables(ListableBeanFactory beans) {
        this.beans = beans;
    }

    Map<String, String> keysByTable() {
        Map<String, String> keys = new HashMap<>();
        for (SegmentIds.Table table : Objects.requireNonNullElseGet(tables, this::readTables)) {
            String other = keys.putIfAbsent(table.name().toLowerCase(Locale.ROOT), table.key());
            if (other != null && !other.equalsIgnoreCase(table.key())) {
                throw new IdGenException("Hibernate fills tables named " + table.name() + " from the keys "
                        + Keys.quote(other) + " and " + Keys.quote(table.key())
                        + ", so MyBatis cannot know which to use. Give them one key.");
            }
        }
        return keys;
    }

    private List<SegmentIds.Table> readTables() {
        return factories().values().stream()
                .flatMap(factory -> SegmentIds.of(factory).tables().stream())
                .toList();
    }

    @Override
    public void afterSingletonsInstantiated() {
        // MyBatis's first insert may come as late as the shutdown, when the factories are closed.
        tables = readTables();
        factories().forEach((name, factory) -> {
            // Such a factory has made an allocator of its own, which knows none of the properties.

            if (!factory.getProperties().containsKey(HibernateFactoryPreparer.ALLOCATOR)
                    && !SegmentIds.of(factory).tables().isEmpty()) {
                throw new SetupMistake(
                        "The factory \"" + name + "\" was built outside Spring's initialisation, so it does not draw"
                                + " from the application's IdAllocator.",
                        "Return the LocalContainerEntityManagerFactoryBean itself from the @Bean method, or set the"
                                + " factory's property " + HibernateFactoryPreparer.ALLOCATOR + " to the IdAllocator.");
            }
        });
    }

    /** Not {@code getBeansOfType}, which passes over a factory that is still being created. */
    private Map<String, EntityManagerFactory> factories() {
        Map<String, EntityManagerFactory> factories = new LinkedHashMap<>();
        for (String name : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, EntityManagerFactory.class)) {
            Object bean = beans.getBean(name);
            if ((bean instanceof EntityManagerFactoryInfo proxy ? proxy.getNativeEntityManagerFactory() : bean)
                    instanceof SessionFactory factory) {
                factories.put(name, factory);
            }
        }
        return factories;
    }
}
