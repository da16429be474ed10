package dev.idgen.internal.config;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns of settings for a key that nothing is known to use, since a misspelt key silently loses its start value. It is
 * no error: another factory, a mapper or the application's code may come to use that key.
 */
public final class UnusedKeys {
    private static final Logger log = LoggerFactory.getLogger(UnusedKeys.class);

    private UnusedKeys() {}

    /**
     * Logs one warning for each {@code idgen.keys.*} setting that matches none of the keys.
     *
     * @param keysInUse in any letter case; {@code *} stands for any text and {@code ?} for one character. With no
     *     keys there is nothing to compare a spelling with, and no warning
     */
    public static void warn(Settings settings, Collection<String> keysInUse) {
        List<String> keys = keysInUse.stream()
                .map(key -> key.toLowerCase(Locale.ROOT))
                .distinct()
                .sorted()
                .toList();
        for (String name : settingsOutside(settings, keys)) {
            log.warn(
                    "{} matches no key that is known to be in use. Check its spelling against {}.",
                    Keys.quote(name),
                    keys);
        }
    }

    static List<String> settingsOutside(Settings settings, List<String> keys) {
        return keys.isEmpty()
                ? List.of()
                : settings.strayKeySettings(key -> keys.stream()
                        .anyMatch(pattern ->
                                Keys.withWildcards(pattern).matcher(key).matches()));
    }
}
