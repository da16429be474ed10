package dev.idgen.spring.internal.jpa;

import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import dev.idgen.hibernate.SegmentIds;
import dev.idgen.hibernate.internal.ids.FactoryIds;
import dev.idgen.internal.config.Keys;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.table.MappedTables;
import dev.idgen.spring.internal.table.UnusedKeyCheck;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;

/** The tables whose ids Hibernate takes from idgen, in all of the application's factories. */
final class HibernateTables implements MappedTables, SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(HibernateTables.class);

    private final ListableBeanFactory beans;
    private volatile @Nullable List<FactoryTables> started;

    private record FactoryTables(SegmentIds ids, FactoryIds internals) {}

    HibernateTables(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Stream<Map.Entry<String, String>> keysOfTables() {
        return all().flatMap(ids -> ids.tables().stream()).map(table -> Map.entry(table.name(), table.key()));
    }

    @Override
    public Stream<Map.Entry<String, IdFormat>> formatsOfTables() {
        return all().flatMap(ids -> ids.formats().entrySet().stream());
    }

    @Override
    public Set<String> keys() {
        return all().flatMap(ids -> Stream.concat(
                        ids.tables().stream().map(SegmentIds.Table::key),
                        ids.formats().values().stream().map(format -> UnusedKeyCheck.keyOfFormat(format.toString()))))
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<IdSequence> fitted(String key) {
        try {
            // Every factory is asked, since any of them may have the narrowest column.
            return known().flatMap(factory -> factory.internals.sequence(key).stream())
                    .reduce((first, same) -> first);
        } catch (PersistenceException e) {
            log.warn("The tables of the key {} cannot be read.", Keys.quote(key), e);
            return Optional.empty();
        }
    }

    private Stream<SegmentIds> all() {
        return known().map(FactoryTables::ids);
    }

    private Stream<FactoryTables> known() {
        return Objects.requireNonNullElseGet(started, this::lookUp).stream();
    }

    private List<FactoryTables> lookUp() {
        return factories().values().stream()
                .map(factory -> new FactoryTables(SegmentIds.of(factory), FactoryIds.of(factory)))
                .toList();
    }

    @Override
    public void afterSingletonsInstantiated() {
        // MyBatis's first insert may come as late as the shutdown, when the factories are closed.
        started = lookUp();
        factories().forEach((name, factory) -> {
            SegmentIds ids = SegmentIds.of(factory);
            // Such a factory has made an allocator of its own, which knows none of the properties.
            if (!factory.getProperties().containsKey(HibernatePostProcessor.ALLOCATOR)
                    && !(ids.tables().isEmpty() && ids.formats().isEmpty())) {
                throw new SetupException(
                        "The factory \"" + name + "\" was built outside Spring's initialisation, so it does not draw"
                                + " from the application's IdAllocator.",
                        "Return the LocalContainerEntityManagerFactoryBean itself from the @Bean method, or set the"
                                + " factory's property " + HibernatePostProcessor.ALLOCATOR + " to the IdAllocator.");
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
