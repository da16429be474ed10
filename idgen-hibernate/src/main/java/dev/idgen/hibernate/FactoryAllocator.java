package dev.idgen.hibernate;

import dev.idgen.IdAllocator;
import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/** A factory's allocator: the application's, or one built from the settings. */
final class FactoryAllocator {
    private static final String ALLOCATOR = "idgen.allocator";

    private final Supplier<?> source;
    private final @Nullable IdAllocator owned;
    private final @Nullable Settings settings;
    private volatile @Nullable IdAllocator supplied;

    private FactoryAllocator(Supplier<?> source, @Nullable IdAllocator owned, @Nullable Settings settings) {
        this.settings = settings;
        this.source = source;
        this.owned = owned;
    }

    /**
     * Checks the settings. Starts no thread and does no I/O.
     *
     * @param needed false for a factory without idgen's entities, which need not have a place for counters
     */
    static FactoryAllocator of(ServiceRegistry services, boolean needed) {
        Map<String, Object> properties = new HashMap<>(
                services.requireService(ConfigurationService.class).getSettings());
        Object given = properties.remove(ALLOCATOR);
        if (given != null) {
            Settings told =
                    properties.remove(HibernateSettings.ALLOCATOR_SETTINGS) instanceof Settings them ? them : null;
            refuseIdleSettings(properties);
            if (given instanceof Supplier<?> supplier) {
                return new FactoryAllocator(supplier, null, told);
            }
            IdAllocator allocator = asAllocator(given);
            return new FactoryAllocator(() -> allocator, null, told);
        }
        Settings settings = parse(properties);
        JdbcSegmentStore.Builder store =
                CounterDatabase.find(properties, services).orElse(null);
        if (store == null) {
            if (needed) {
                throw CounterDatabase.unknown();
            }
            return new FactoryAllocator(
                    () -> {
                        throw CounterDatabase.unknown();
                    },
                    null,
                    null);
        }
        IdAllocator allocator = settings.allocator(settings.store(store));
        return new FactoryAllocator(() -> allocator, allocator, settings);
    }

    /** Only {@link HibernateSettings}; {@link #of} checks the other names. */
    static Settings ownSettings(ServiceRegistry services) {
        return Settings.parse(
                services.requireService(ConfigurationService.class).getSettings(),
                HibernateSettings.ALL,
                name -> HibernateSettings.ALL.stream().map(Setting::name).noneMatch(name::equals));
    }

    private static Settings parse(Map<String, Object> properties) {
        return Settings.parse(properties, HibernateSettings.ALL, CounterDatabase.SETTINGS::contains);
    }

    private static void refuseIdleSettings(Map<String, Object> properties) {
        // Hibernate mixes in the system properties, which are meant for whoever built the allocator.
        properties.keySet().removeAll(System.getProperties().stringPropertyNames());
        Set<String> idle = new TreeSet<>(parse(properties).allocatorNames());
        CounterDatabase.SETTINGS.stream().filter(properties::containsKey).forEach(idle::add);
        if (!idle.isEmpty()) {
            throw new IllegalArgumentException(String.join(", ", idle) + " would have no effect beside " + ALLOCATOR
                    + ". Configure that allocator where it is built.");
        }
    }

    private static IdAllocator asAllocator(@Nullable Object value) {
        if (value instanceof IdAllocator allocator) {
            return allocator;
        }
        throw new IllegalArgumentException(ALLOCATOR + " must be an IdAllocator or a Supplier of one, but gave "
                + (value == null ? "null" : "a " + value.getClass().getName()) + ".");
    }

    /** Takes no lock: a supplier may wait for a container's lock, whose holder may be persisting an entity. */
    IdAllocator get() {
        IdAllocator allocator = supplied;
        if (allocator == null) {
            allocator = asAllocator(source.get());
            supplied = allocator;
        }
        return allocator;
    }

    /** What the allocator was built from; null if only the application knows. */
    @Nullable
    Settings settings() {
        return settings;
    }

    boolean isOwned() {
        return owned != null;
    }

    void close() {
        if (owned != null) {
            owned.close();
        }
    }
}
