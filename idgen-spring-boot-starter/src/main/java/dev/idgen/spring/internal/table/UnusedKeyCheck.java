package dev.idgen.spring.internal.table;

import dev.idgen.IdAllocator;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.UnusedKeys;
import dev.idgen.spring.internal.config.IdgenProperties;
import dev.idgen.spring.internal.config.StarterSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Warns of {@code idgen.keys.*} settings for a key that no entity, listed table, format or bean is known to use. */
public record UnusedKeyCheck(
        StarterSettings settings, ObjectProvider<IdAllocator> allocator, ObjectProvider<MappedTables> mapped)
        implements SmartInitializingSingleton {

    @Override
    public void afterSingletonsInstantiated() {
        Set<String> known = new HashSet<>();
        mapped.ifAvailable(entities -> known.addAll(entities.keys()));
        allocator.ifUnique(ids -> known.addAll(ids.sequences().keySet()));
        settings.under(StarterSettings.FORMATS, StarterSettings.MYBATIS).forEach((name, value) -> {
            if (name.endsWith(".format")) {
                known.add(keyOfFormat(value));
            }
        });
        IdgenProperties.Mybatis listed = settings.properties().mybatis();
        known.addAll(listed.tableKeys().values());
        Stream.ofNullable(listed.tables())
                .flatMap(List::stream)
                .flatMap(tables -> Stream.of(tables.split("[,;\\r\\n]", -1)))
                .filter(table -> !table.isBlank())
                .forEach(table -> known.add(Keys.ofTable(table)));
        UnusedKeys.warn(settings.core(), known);
    }

    /** A pattern, in which a star stands for the date. */
    public static String keyOfFormat(String template) {
        return template.strip().replaceFirst("\\{0+}$", "").replaceFirst("\\{.*}", "*");
    }
}
