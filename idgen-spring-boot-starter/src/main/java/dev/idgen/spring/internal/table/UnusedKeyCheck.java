package dev.idgen.spring.internal.table;

import dev.idgen.IdAllocator;
import dev.idgen.internal.config.UnusedKeys;
import dev.idgen.spring.internal.config.StarterSettings;
import java.util.HashSet;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Warns of {@code idgen.keys.*} settings for a key that no entity, listed table, format or bean is known to use. */
public final class UnusedKeyCheck implements SmartInitializingSingleton {
    private final StarterSettings settings;
    private final NamedTables named;
    private final ObjectProvider<IdAllocator> allocator;
    private final ObjectProvider<MappedTables> mapped;
    private final ObjectProvider<RepositoryTables> repositories;

    public UnusedKeyCheck(
            StarterSettings settings,
            NamedTables named,
            ObjectProvider<IdAllocator> allocator,
            ObjectProvider<MappedTables> mapped,
            ObjectProvider<RepositoryTables> repositories) {
        this.settings = settings;
        this.named = named;
        this.allocator = allocator;
        this.mapped = mapped;
        this.repositories = repositories;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (!settings.properties().keys().isEmpty()) {
            UnusedKeys.warn(settings.core(), knownKeys());
        }
    }

    private Set<String> knownKeys() {
        Set<String> known = new HashSet<>();
        mapped.ifAvailable(entities -> known.addAll(entities.keys()));
        allocator.ifUnique(ids -> known.addAll(ids.sequences().keySet()));
        settings.under(StarterSettings.FORMATS, StarterSettings.MYBATIS).forEach((name, value) -> {
            if (name.endsWith(".format")) {
                known.add(keyOfFormat(value));
            }
        });
        known.addAll(named.listed());
        known.addAll(named.sharedKeys());
        repositories.stream()
                .flatMap(RepositoryTables::names)
                .forEach(table -> known.add(named.rules().keyOf(table)));
        return known;
    }

    /** A pattern, in which a star stands for the date. */
    public static String keyOfFormat(String template) {
        return template.strip().replaceFirst("\\{0+}$", "").replaceFirst("\\{.*}", "*");
    }
}
