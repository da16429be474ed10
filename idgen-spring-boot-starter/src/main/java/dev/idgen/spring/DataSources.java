package dev.idgen.spring;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.ClassUtils;

/** Picks the bean whose database holds the counters, and finds the pool behind it. */
final class DataSources {
    // By name, since none of these need be on the class path.
    static final List<String> POOLS =
            List.of("com.zaxxer.hikari.HikariDataSource", "com.alibaba.druid.pool.DruidDataSource");
    static final List<String> ROUTERS = List.of(
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            "com.baomidou.dynamic.datasource.ds.AbstractRoutingDataSource");
    static final List<String> LOGIN_ADAPTERS =
            List.of("org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter");

    private static final String REMEDY = "Set " + StarterSettings.URL.name() + ", " + StarterSettings.USERNAME.name()
            + " and " + StarterSettings.PASSWORD.name()
            + ", or put @IdgenDataSource on one DataSource bean that always leads to the same database.";

    private final ObjectProvider<DataSource> marked;
    private final ObjectProvider<DataSource> any;

    DataSources(ObjectProvider<DataSource> marked, ObjectProvider<DataSource> any) {
        this.marked = marked;
        this.any = any;
    }

    boolean isOneMarked() {
        return only(marked).isPresent();
    }

    /** The pool itself where there is one, since only then can the store open connections of its own. */
    DataSource choose() {
        DataSource bean =
                only(marked).or(() -> only(any)).orElseThrow(() -> unclear("the application has no DataSource"));
        if (behind(bean, ROUTERS).isPresent()) {
            throw unclear("the DataSource routes to several databases");
        }
        return behind(bean, LOGIN_ADAPTERS).isPresent()
                ? bean
                : behind(bean, POOLS).orElse(bean);
    }

    private static Optional<DataSource> only(ObjectProvider<DataSource> candidates) {
        try {
            return Optional.ofNullable(candidates.getIfAvailable());
        } catch (NoUniqueBeanDefinitionException e) {
            if (e.getBeanType() != DataSource.class) {
                throw e;
            }
            throw unclear("there are several DataSource beans " + e.getBeanNamesFound() + " and none is primary");
        }
    }

    private static Optional<DataSource> behind(DataSource bean, List<String> typeNames) {
        ClassLoader loader = DataSources.class.getClassLoader();
        for (String name : typeNames) {
            if (ClassUtils.isPresent(name, loader)) {
                Class<?> type = ClassUtils.resolveClassName(name, loader);
                try {
                    if (type.isInstance(bean) || bean.isWrapperFor(type)) {
                        return Optional.of(type.isInstance(bean) ? bean : (DataSource) bean.unwrap(type));
                    }
                } catch (SQLException | UnsupportedOperationException e) {
                    // Some drivers' own data sources do not take the question; they wrap nothing.
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    private static SetupMistake unclear(String reason) {
        return new SetupMistake("idgen does not know where to keep its counters: " + reason + ".", REMEDY);
    }
}
