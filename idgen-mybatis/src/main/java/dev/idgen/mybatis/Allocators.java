package dev.idgen.mybatis;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.internal.config.CounterUrl;
import dev.idgen.internal.config.Settings;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.IdentityHashMap;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** The application's allocator, or else one of our own for the named database or for each environment's. */
final class Allocators {
    private final @Nullable Supplier<IdAllocator> given;
    private final IdentityHashMap<Object, IdAllocator> own = new IdentityHashMap<>();
    private boolean closed;

    Allocators(@Nullable Supplier<IdAllocator> given) {
        this.given = given;
    }

    void check(Rules rules) {
        Set<String> idle = new TreeSet<>(rules.settings().allocatorNames());
        if (rules.counters() != null) {
            idle.add(CounterUrl.URL);
        }
        if (given != null && !idle.isEmpty()) {
            throw new IllegalArgumentException("SegmentIdInterceptor was given an allocator, so " + idle
                    + " would do nothing. Set them where that allocator is built.");
        }
    }

    IdAllocator of(Configuration configuration, Rules rules) {
        return given == null ? own(configuration.getEnvironment(), rules.counters(), rules.settings()) : given.get();
    }

    // Creating an allocator does no I/O, so the monitor is held briefly.
    private synchronized IdAllocator own(
            @Nullable Environment environment, @Nullable CounterUrl counters, Settings settings) {
        if (closed) {
            throw new IdGenException("The SegmentIdInterceptor is closed.");
        }
        if (counters != null) {
            return own.computeIfAbsent(counters, same -> settings.allocator(settings.store(counters.store())));
        }
        if (environment == null) {
            throw new IdGenException(
                    "This MyBatis configuration has no environment whose database could hold the" + " counters. Set "
                            + CounterUrl.URL + ", or create the plugin with new SegmentIdInterceptor(allocator).");
        }
        DataSource source = environment.getDataSource();
        return own.computeIfAbsent(source, same -> settings.allocator(settings.store(storeOn(source))));
    }

    private static JdbcSegmentStore.Builder storeOn(DataSource source) {
        if (source instanceof PooledDataSource pool) {
            // An exhausted POOLED source would take a caller's connection away and roll back its work.
            return JdbcSegmentStore.builder(
                    pool.getUrl(), login(pool.getDriverProperties(), pool.getUsername(), pool.getPassword()));
        }
        if (source instanceof UnpooledDataSource unpooled) {
            return JdbcSegmentStore.connectingWith(unpooled::getConnection);
        }
        return JdbcSegmentStore.builder(source);
    }

    private static Properties login(@Nullable Properties driver, @Nullable String user, @Nullable String password) {
        Properties properties = new Properties();
        if (driver != null) {
            properties.putAll(driver);
        }
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        return properties;
    }

    void close() {
        IdAllocator[] created;
        synchronized (this) {
            closed = true;
            created = own.values().toArray(IdAllocator[]::new);
        }
        for (IdAllocator allocator : created) {
            allocator.close();
        }
    }
}
