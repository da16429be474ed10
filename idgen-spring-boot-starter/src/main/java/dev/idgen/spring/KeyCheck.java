package dev.idgen.spring;

import dev.idgen.IdAllocator;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Settings;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.util.PatternMatchUtils;

/**
 * Warns of settings for a key that nothing is known to use, since a misspelt key silently loses its start value. It is
 * no error: a mapper or the application's code may come to use that key.
 */
record KeyCheck(IdgenProperties properties, ObjectProvider<IdAllocator> allocator, ObjectProvider<MappedKeys> mapped)
        implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(KeyCheck.class);

    @Override
    public void afterSingletonsInstantiated() {
        Set<String> known = knownKeys();
        if (known.isEmpty()) {
            return;
        }
        properties
                .settings()
                .strayKeySettings(key -> PatternMatchUtils.simpleMatch(known.toArray(String[]::new), key))
                .forEach(name -> log.warn(
                        "{} matches no key of an entity, a listed table or a bean. Check its spelling against {}.",
                        Keys.quote(name),
                        known));
    }

    private Set<String> knownKeys() {
        Settings settings = properties.settings();
        Set<String> known = new TreeSet<>();
        mapped.ifAvailable(entities -> known.addAll(entities.keys()));
        allocator.ifUnique(ids -> ids.stats().forEach(key -> known.add(key.key().toLowerCase(Locale.ROOT))));
        properties.under(StarterSettings.FORMATS, StarterSettings.MYBATIS).forEach((name, value) -> {
            if (name.endsWith(".format")) {
                known.add(keyOfFormat(value));
            }
        });
        // An item is a table, a pattern, or either with "=" and its key.
        Stream.concat(settings.get(StarterSettings.TABLES).stream(), settings.get(StarterSettings.TABLE_KEYS).stream())
                .flatMap(items -> Stream.of(items.split("[;\\r\\n]", -1)))
                .filter(item -> !item.isBlank())
                .map(item -> item.contains("=")
                        ? Keys.normalize(item.substring(item.indexOf('=') + 1))
                        : Keys.ofTable(item.strip()))
                .forEach(key -> known.add(key.replace('?', '*')));
        return known;
    }

    /** A pattern, in which a star stands for the date. */
    static String keyOfFormat(String template) {
        return template.strip()
                .replaceFirst("\\{0+}$", "")
                .replaceFirst("\\{.*}", "*")
                .toLowerCase(Locale.ROOT);
    }
}
