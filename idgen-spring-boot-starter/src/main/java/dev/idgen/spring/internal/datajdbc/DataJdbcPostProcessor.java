package dev.idgen.spring.internal.datajdbc;

import dev.idgen.IdAllocator;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.spring.internal.table.Databases;
import dev.idgen.spring.internal.table.ListedTables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.data.jdbc.core.convert.CascadingDataAccessStrategy;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.jdbc.core.convert.JdbcConverter;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.util.function.SingletonSupplier;

/** Wraps every {@link DataAccessStrategy} bean, through which all of Spring Data JDBC's inserts go. */
final class DataJdbcPostProcessor implements BeanPostProcessor {

    private static final Logger log = LoggerFactory.getLogger(DataJdbcPostProcessor.class);

    private final ConfigurableListableBeanFactory beans;

    DataJdbcPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A cascading strategy hands inserts to MyBatis, whose plugin then gives the ids.
        if (!(bean instanceof DataAccessStrategy strategy) || bean instanceof CascadingDataAccessStrategy) {
            return bean;
        }
        NamedParameterJdbcOperations operations = usedBy(name, NamedParameterJdbcOperations.class);
        JdbcConverter converter = usedBy(name, JdbcConverter.class);
        Dialect dialect = usedBy(name, Dialect.class);
        if (operations == null || converter == null || dialect == null) {
            log.warn(
                    "idgen gives no ids to inserts through \"{}\", as it cannot tell its database. Let its @Bean method"
                            + " take its NamedParameterJdbcOperations, JdbcConverter and Dialect as parameters.",
                    name);
            return bean;
        }
        ListedTables listed = beans.getBean(ListedTables.class);
        // Lazy, because the allocator waits for the database's scripts, and they for the JPA factories.
        TableBindings bindings = new TableBindings(() -> beans.getBean(IdAllocator.class));
        Databases databases = beans.getBean(Databases.class);
        databases.addReader(bindings::hasRead);
        if (operations.getJdbcOperations() instanceof JdbcTemplate template && template.getDataSource() != null) {
            databases.add(template.getDataSource());
        }
        EntityTables tables = new EntityTables(
                SingletonSupplier.of(listed::withEntities), bindings, dialect.getIdentifierProcessing());
        return new IdAssigningStrategy(strategy, converter.getMappingContext(), operations.getJdbcOperations(), tables);
    }

    /** The bean that was injected into the strategy, or else the only one. A strategy has no getters for its parts. */
    private <T> @Nullable T usedBy(String strategy, Class<T> type) {
        List<String> candidates = new ArrayList<>(List.of(beans.getBeanNamesForType(type)));
        if (candidates.size() > 1) {
            candidates.retainAll(List.of(beans.getDependenciesForBean(strategy)));
        }
        return candidates.size() == 1 ? beans.getBean(candidates.get(0), type) : null;
    }
}
