package dev.idgen.hibernate;

import dev.idgen.internal.CoreSettings;
import dev.idgen.internal.Keys;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.service.ServiceRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows at start-up which settings reach which entity, since a misspelt key silently loses its start value. */
final class KeyReport {
    private static final Logger LOG = LoggerFactory.getLogger(KeyReport.class);
    private static final String PREFIX = "idgen.keys.";

    private record KeySetting(String name, Object value) {
        String key() {
            return Keys.normalize(name.substring(PREFIX.length(), name.lastIndexOf('.')));
        }
    }

    private KeyReport() {}

    /** @param ownAllocator whether the allocator was built from the factory's settings, which are then valid */
    static void log(ServiceRegistry services, Map<Declaration, IdSource> ids, boolean ownAllocator) {
        List<KeySetting> settings = ownAllocator ? keySettings(services) : List.of();
        ids.entrySet().stream()
                .filter(entry -> entry.getKey().replaces() != null)
                .sorted(Comparator.comparing(entry -> entry.getValue().key()))
                .forEach(entry -> {
                    Declaration declaration = entry.getKey();
                    String key = entry.getValue().key();
                    LOG.info(
                            "{} ({}) takes its ids from the key {}, above its rows{}",
                            declaration.entity().getEntityName(),
                            declaration.replaces(),
                            Keys.quote(key),
                            describeStart(Math.max(declaration.startAbove(), startAbove(key, settings)), ownAllocator));
                });
        warnOfStrays(
                settings,
                ids.values().stream()
                        .map(source -> source.key().toLowerCase(Locale.ROOT))
                        .distinct()
                        .sorted()
                        .toList());
    }

    private static List<KeySetting> keySettings(ServiceRegistry services) {
        return services.requireService(ConfigurationService.class).getSettings().entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .map(entry -> new KeySetting(entry.getKey().strip(), entry.getValue()))
                .filter(setting -> setting.name().startsWith(PREFIX))
                .toList();
    }

    private static long startAbove(String key, List<KeySetting> settings) {
        return settings.stream()
                .filter(setting ->
                        setting.key().equals(key) && setting.name().endsWith("." + CoreSettings.START_ABOVE.name()))
                .mapToLong(setting -> CoreSettings.START_ABOVE.parse(setting.value()))
                .max()
                .orElse(Declaration.NO_START);
    }

    private static String describeStart(long start, boolean ownAllocator) {
        String known = start > 0 ? " and above " + start : "";
        if (!ownAllocator) {
            return known + " and any start value that the application's allocator has for that key";
        }
        return start > 0 ? known : ", with no start value";
    }

    /** No error: the key may be another factory's, or one that the application asks the allocator for. */
    private static void warnOfStrays(List<KeySetting> settings, List<String> keys) {
        settings.stream()
                .filter(setting -> !keys.contains(setting.key()))
                .forEach(setting -> LOG.warn(
                        "{} matches no entity's key in this factory. Check its spelling against {}.",
                        Keys.quote(setting.name()),
                        keys));
    }
}
