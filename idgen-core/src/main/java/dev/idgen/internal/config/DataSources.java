package dev.idgen.internal.config;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Recognizes what stands behind a DataSource. Classes go by name, since none of them need be on the class path. */
public final class DataSources {
    public static final String HIKARI = "com.zaxxer.hikari.HikariDataSource";
    public static final String DRUID = "com.alibaba.druid.pool.DruidDataSource";
    private static final String AGROAL = "io.agroal.api.AgroalDataSource";

    private static final List<String> POOLS = List.of(HIKARI, DRUID, AGROAL);
    private static final List<String> ROUTERS = List.of(
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            "com.baomidou.dynamic.datasource.ds.AbstractRoutingDataSource");
    private static final List<String> SHARDING_SPHERE = List.of(
            "org.apache.shardingsphere.driver.jdbc.core.datasource.ShardingSphereDataSource",
            "org.apache.shardingsphere.driver.jdbc.core.connection.ShardingSphereConnection");
    private static final List<String> LOGIN_ADAPTERS =
            List.of("org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter");

    private static final List<String> SINGLE_CONNECTIONS =
            List.of("org.springframework.jdbc.datasource.SingleConnectionDataSource");

    /** Every class that is looked up by name, for a native image's hints. */
    public static final List<String> CLASS_NAMES = Stream.of(
                    POOLS, ROUTERS, SHARDING_SPHERE, LOGIN_ADAPTERS, SINGLE_CONNECTIONS)
            .flatMap(List::stream)
            .toList();

    private static final String SHARDED =
            "the connections go through ShardingSphere, which routes to several databases";

    private DataSources() {}

    /**
     * The Hikari, Druid or Agroal pool behind any proxies, since only with the pool itself can the store open connections of
     * its own. Anything else is returned as it is, and so is a proxy that routes or that holds the pool's login.
     */
    public static DataSource withoutProxies(DataSource dataSource) {
        return routing(dataSource).isPresent()
                        || behind(dataSource, LOGIN_ADAPTERS).isPresent()
                ? dataSource
                : pool(dataSource);
    }

    /** Whether the calling thread's state chooses the database, as with Spring's routing DataSource behind any proxy. */
    public static boolean isRouter(DataSource dataSource) {
        return behind(dataSource, ROUTERS).isPresent();
    }

    /** Whether this is Agroal's pool itself, and idgen's own class loader has its classes. */
    public static boolean isAgroal(DataSource dataSource) {
        try {
            return Class.forName(AGROAL).isInstance(dataSource);
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** Whether a connection is ShardingSphere's, whatever pool or proxy it came through. */
    public static boolean isSharded(Connection connection) {
        return behind(connection, SHARDING_SPHERE).isPresent();
    }

    /** Why this DataSource may not hold counters, if its connections can lead to several databases. */
    static Optional<String> routing(DataSource dataSource) {
        // Routers come first: asked for another class, a router answers for whichever target is current.
        if (isRouter(dataSource)) {
            return Optional.of("the DataSource routes to several databases");
        }
        if (behind(dataSource, SHARDING_SPHERE).isPresent()) {
            return Optional.of(SHARDED);
        }
        return urlOf(pool(dataSource)).flatMap(DataSources::routing);
    }

    /** Whether all callers get one connection, so that a reservation would be part of their transactions. */
    public static boolean sharesOneConnection(DataSource dataSource) {
        return behind(dataSource, SINGLE_CONNECTIONS).isPresent();
    }

    static Optional<String> routing(String url) {
        return url.matches("(?s)jdbc:(\\w+:)?shardingsphere:.*") ? Optional.of(SHARDED) : Optional.empty();
    }

    private static DataSource pool(DataSource dataSource) {
        return behind(dataSource, POOLS).map(DataSource.class::cast).orElse(dataSource);
    }

    /** JDBC has no call for this, but pools agree on two names. */
    public static Optional<String> urlOf(DataSource pool) {
        for (String getter : List.of("getJdbcUrl", "getUrl")) {
            try {
                return Optional.ofNullable(pool.getClass().getMethod(getter).invoke(pool))
                        .map(Object::toString);
            } catch (ReflectiveOperationException e) {
                // This pool has the other getter, or neither.
            }
        }
        return Optional.empty();
    }

    private static Optional<Object> behind(Wrapper wrapper, List<String> classNames) {
        for (String name : classNames) {
            try {
                Class<?> type = Class.forName(name, false, loaderOf(wrapper));
                if (type.isInstance(wrapper)) {
                    return Optional.of(wrapper);
                }
                if (wrapper.isWrapperFor(type)) {
                    return Optional.of(wrapper.unwrap(type));
                }
            } catch (ClassNotFoundException | SQLException | UnsupportedOperationException e) {
                // The class is absent, or this is one of the drivers' own data sources that do not take the question.
            }
        }
        return Optional.empty();
    }

    /** A JDK proxy may be defined in a loader that sees only JDBC's interfaces, and none of the application's classes. */
    private static ClassLoader loaderOf(Wrapper wrapper) {
        return (Proxy.isProxyClass(wrapper.getClass()) ? DataSources.class : wrapper.getClass()).getClassLoader();
    }
}
