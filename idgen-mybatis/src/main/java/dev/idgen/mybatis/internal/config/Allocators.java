package dev.idgen.mybatis.internal.config;

import dev.idgen.IdAllocator;
import dev.idgen.IdGenException;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.DataSources;
import dev.idgen.internal.config.Settings;
import dev.idgen.internal.jdbc.connection.ConnectionSource;
import dev.idgen.internal.table.TableBindings;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/** The application's allocator, or else one of our own for the named database or for each environment's. */
public final class Allocators {
    private final @Nullable TableBindings given;
    // Guarded by this. Creating an allocator does no I/O, so the monitor is held briefly.
    private final IdentityHashMap<Object, TableBindings> bindings = new IdentityHashMap<>();
    private final IdentityHashMap<Object, IdAllocator> own = new IdentityHashMap<>();
    private final IdentityHashMap<DataSource, ConnectionSource> connections = new IdentityHashMap<>();
    private boolean closed;

    public Allocators(@Nullable Supplier<IdAllocator> given) {
        this.given = given == null ? null : new TableBindings(given);
    }

    /** Refuses settings that would do nothing. */
    public void check(MyBatisSettings settings) {
        Set<String> idle = new TreeSet<>(settings.settings().allocatorNames());
        idle.addAll(settings.counters().names());
        if (given != null && !idle.isEmpty()) {
            throw new IllegalArgumentException("SegmentIdInterceptor was given an allocator, so " + idle
                    + " would do nothing. Set them where that allocator is built.");
        }
    }

    /** The tables of a configuration. Their allocator is created at the first id. */
    public synchronized TableBindings bindings(Configuration configuration, MyBatisSettings settings) {
        if (given != null) {
            return given;
        }
        Environment environment = configuration.getEnvironment();
        DataSource source = environment == null ? null : environment.getDataSource();
        Object database = source == null || settings.counters().isNamed() ? settings.counters() : source;
        return bindings.computeIfAbsent(database, same -> new TableBindings(() -> own(database, source, settings)));
    }

    /** Connections to a configuration's database, which are opened beside its pool where that is possible. */
    public synchronized ConnectionSource connections(Configuration configuration) {
        return connections.computeIfAbsent(
                configuration.getEnvironment().getDataSource(),
                source -> source instanceof PooledDataSource pool
                        ? ConnectionSource.of(pool.getUrl(), loginOf(pool))
                        : ConnectionSource.of(DataSources.withoutProxies(source)));
    }

    public boolean hasRead(String key) {
        return given != null && given.hasRead(key);
    }

    private synchronized IdAllocator own(Object database, @Nullable DataSource source, MyBatisSettings settings) {
        if (closed) {
            throw new IdGenException("The SegmentIdInterceptor is closed.");
        }
        CounterLocation location = settings.counters();
        Settings core = settings.settings();
        return own.computeIfAbsent(
                database, same -> core.allocator(core.store(location.resolve(() -> storeOn(source, location)))));
    }

    private static JdbcSegmentStore.Builder storeOn(@Nullable DataSource source, CounterLocation location) {
        if (source == null) {
            throw location.unknown("this MyBatis configuration has no environment");
        }
        // An exhausted POOLED source would take a caller's connection away and roll back its work.
        return source instanceof PooledDataSource pool
                ? location.on(pool.getUrl(), loginOf(pool))
                : location.on(source);
    }

    private static Properties loginOf(PooledDataSource pool) {
        return CounterLocation.login(pool.getDriverProperties(), pool.getUsername(), pool.getPassword());
    }

    public void close() {
        List<Runnable> steps = new ArrayList<>();
        synchronized (this) {
            closed = true;
            own.values().forEach(allocator -> steps.add(allocator::close));
            connections.values().forEach(source -> steps.add(source::disconnect));
        }
        steps.forEach(Runnable::run);
    }
}
