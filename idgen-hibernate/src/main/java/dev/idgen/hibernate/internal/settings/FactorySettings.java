package dev.idgen.hibernate.internal.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.service.ServiceRegistry;

/** Hibernate's settings for a factory, over those that the host keeps from Hibernate. */
public final class FactorySettings {
    private FactorySettings() {}

    /** A copy, which the caller may change. */
    public static Map<String, Object> all(ServiceRegistry services) {
        return named(services, name -> true);
    }

    /** Leaves the others unread, since they may refer to secrets that the host loads later. */
    public static Map<String, Object> named(ServiceRegistry services, Predicate<String> wanted) {
        Map<String, Object> settings = new HashMap<>(QuarkusSettings.read(wanted));
        services.requireService(ConfigurationService.class).getSettings().entrySet().stream()
                .map(setting -> (Map.Entry<?, ?>) setting)
                .filter(setting -> setting.getKey() instanceof String name && wanted.test(name.strip()))
                .forEach(setting -> settings.put((String) setting.getKey(), setting.getValue()));
        return settings;
    }
}
