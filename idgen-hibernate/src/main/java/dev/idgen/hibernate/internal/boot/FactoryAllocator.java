package dev.idgen.hibernate.internal.boot;

import dev.idgen.IdAllocator;
import dev.idgen.StoreSetupException;
import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.hibernate.internal.settings.FactorySettings;
import dev.idgen.internal.config.CounterLocation;
import dev.idgen.internal.config.Settings;
import dev.idgen.jdbc.JdbcSegmentStore;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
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
        Map<String, Object> properties = FactorySettings.all(services);
        Object given = properties.remove(ALLOCATOR);
        if (given != null) {
            Settings itsSettings =
                    properties.remove(HibernateSettings.ALLOCATOR_SETTINGS) instanceof Settings known ? known : null;
            refuseIneffectiveSettings(properties);
            if (given instanceof Supplier<?> supplier) {
                return new FactoryAllocator(supplier, null, itsSettings);
            }
            IdAllocator allocator = asAllocator(given);
            return new FactoryAllocator(() -> allocator, null, itsSettings);
        }
        Settings settings = parse(properties);
        JdbcSegmentStore.Builder store;
        try {
            store = CounterDatabase.find(properties, services);
        } catch (StoreSetupException noDatabase) {
            // Tools build a factory without connections to look at its mappings, as Spring Data's AOT step does.
            if (needed && !CounterDatabase.hasNoConnections(services)) {
                throw noDatabase;
            }
            return new FactoryAllocator(
                    () -> {
                        throw noDatabase;
                    },
                    null,
                    null);
        }
        IdAllocator allocator = settings.allocator(settings.store(store));
        return new FactoryAllocator(() -> allocator, allocator, settings);
    }

    private static Settings parse(Map<String, Object> properties) {
        return Settings.parse(properties, HibernateSettings.ALL, CounterLocation.SETTINGS::contains);
    }

    private static void refuseIneffectiveSettings(Map<String, Object> properties) {
        // Hibernate mixes in the system properties, which are meant for whoever built the allocator.
        properties.keySet().removeAll(System.getProperties().stringPropertyNames());
        Set<String> ineffective = new TreeSet<>(parse(properties).allocatorNames());
        CounterLocation.SETTINGS.stream().filter(properties::containsKey).forEach(ineffective::add);
        if (!ineffective.isEmpty()) {
            throw new IllegalArgumentException(String.join(", ", ineffective) + " would have no effect beside "
                    + ALLOCATOR + ". Configure that allocator where it is built.");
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
