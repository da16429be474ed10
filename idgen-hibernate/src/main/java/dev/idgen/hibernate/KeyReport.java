package dev.idgen.hibernate;

import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows at start-up which settings reach which entity, since a misspelt key silently loses its start value. */
final class KeyReport {
    private static final Logger LOG = LoggerFactory.getLogger(KeyReport.class);

    private KeyReport() {}

    static void log(Map<Declaration, IdSource> ids, FactoryAllocator allocator) {
        Settings settings = allocator.settings();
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
                            describeStart(declaration.startAbove(), key, settings));
                });
        // Whoever shares an allocator among factories knows all of their keys, and warns itself.
        if (settings != null && allocator.isOwned()) {
            warnOfStrays(
                    settings,
                    ids.values().stream()
                            .map(source -> source.key().toLowerCase(Locale.ROOT))
                            .distinct()
                            .sorted()
                            .toList());
        }
    }

    private static String describeStart(long mapped, String key, @Nullable Settings settings) {
        long start = Math.max(mapped, settings == null ? 0 : settings.startAboveOf(key));
        String known = start > 0 ? " and above " + start : "";
        if (settings == null) {
            return known + " and any start value that the application's allocator has for that key";
        }
        return start > 0 ? known : ", with no start value";
    }

    /** No error: the key may be another factory's, or one that the application asks the allocator for. */
    private static void warnOfStrays(Settings settings, List<String> keys) {
        settings.strayKeySettings(keys::contains)
                .forEach(name -> LOG.warn(
                        "{} matches no entity's key in this factory. Check its spelling against {}.",
                        Keys.quote(name),
                        keys));
    }
}
