package dev.idgen.spring.internal.store;

import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.DataSources;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.spring.internal.config.StarterSettings;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;

/** Picks the bean whose database holds the counters. */
record DataSourceBeans(ObjectProvider<DataSource> marked, ObjectProvider<DataSource> any) {

    private static final String ALTERNATIVE =
            "put @IdgenDataSource on one DataSource bean that always leads to the same database";

    /** Where {@code idgen.datasource.*} or the marked bean puts the counters. */
    CounterLocation location(StarterSettings settings) {
        CounterLocation location = CounterLocation.from(settings.under(CounterLocation.DATA_SOURCE), ALTERNATIVE);
        return only(marked, location)
                .map(bean -> location.marked(DataSources.withoutProxies(bean), "a bean with @IdgenDataSource"))
                .orElse(location);
    }

    /** Empty if no database is named and the application has none. */
    Optional<JdbcSegmentStore.Builder> database(CounterLocation location) {
        if (!location.isNamed() && only(any, location).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(location.resolve(() -> location.on(DataSources.withoutProxies(any.getObject()))));
    }

    private static Optional<DataSource> only(ObjectProvider<DataSource> candidates, CounterLocation location) {
        try {
            return Optional.ofNullable(candidates.getIfAvailable());
        } catch (NoUniqueBeanDefinitionException e) {
            if (e.getBeanType() != DataSource.class) {
                throw e;
            }
            throw location.unknown(
                    "there are several DataSource beans " + e.getBeanNamesFound() + " and none is primary");
        }
    }
}
