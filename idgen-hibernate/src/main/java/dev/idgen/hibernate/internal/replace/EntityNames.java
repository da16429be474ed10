package dev.idgen.hibernate.internal.replace;

import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import jakarta.persistence.Entity;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.registry.classloading.spi.ClassLoaderService;
import org.hibernate.boot.registry.classloading.spi.ClassLoadingException;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.service.ServiceRegistry;

/** The entities that one setting names. */
final class EntityNames {
    private final String setting;
    private final List<String> names;
    private final ClassLoaderService classes;

    EntityNames(Setting<List<String>> setting, Settings settings, ServiceRegistry services) {
        this.setting = setting.name();
        names = settings.get(setting);
        classes = services.requireService(ClassLoaderService.class);
    }

    boolean isEmpty() {
        return names.isEmpty();
    }

    boolean has(PersistentClass entity) {
        return names.stream().anyMatch(name -> isNamed(entity, name));
    }

    /** Refuses unknown names. The name of any entity class passes, because several factories may share the setting. */
    void check(Metadata metadata) {
        for (String name : names) {
            List<PersistentClass> named = metadata.getEntityBindings().stream()
                    .filter(entity -> isNamed(entity, name))
                    .toList();
            if (named.isEmpty() && !isEntityClass(name)) {
                throw refusal(
                        name,
                        "which is no entity of this factory. Check the spelling. If it belongs to another factory,"
                                + " give the full name of its @Entity class.");
            }
            for (PersistentClass entity : named) {
                if (!has(entity.getRootClass())) {
                    throw refusal(
                            name,
                            "which inherits its id. Name the root of its hierarchy, "
                                    + entity.getRootClass().getEntityName() + ".");
                }
            }
        }
    }

    private static boolean isNamed(PersistentClass entity, String name) {
        Class<?> type = entity.getMappedClass();
        return name.equals(entity.getJpaEntityName())
                || name.equals(entity.getEntityName())
                || (type != null
                        && Stream.of(type.getSimpleName(), type.getCanonicalName())
                                .anyMatch(name::equals));
    }

    private boolean isEntityClass(String name) {
        try {
            return classes.classForName(name).isAnnotationPresent(Entity.class);
        } catch (ClassLoadingException e) {
            return false;
        }
    }

    private IllegalArgumentException refusal(String name, String problemAndFix) {
        return new IllegalArgumentException(setting + " names " + Keys.quote(name) + ", " + problemAndFix);
    }
}
