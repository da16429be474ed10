package dev.idgen.hibernate.internal.mapping;

import dev.idgen.hibernate.SegmentId;
import dev.idgen.hibernate.internal.Reflection;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hibernate's annotation processor writes the code of a repository's {@code @Save}. That code inserts a new entity only
 * if its id has {@code @GeneratedValue}, and otherwise upserts it without an id. It is only a warning, because a factory
 * does not know its repositories, and {@code @Insert} works either way.
 */
public final class JakartaDataCheck {
    private static final Logger LOG = LoggerFactory.getLogger(JakartaDataCheck.class);

    private JakartaDataCheck() {}

    public static void run(List<IdMapping> mappings) {
        if (!Reflection.isPresent("jakarta.data.repository.Save")) {
            return;
        }
        List<String> entities = mappings.stream()
                .filter(JakartaDataCheck::lacksGeneratedValue)
                .map(mapping -> mapping.entity().getEntityName())
                .sorted()
                .toList();
        if (!entities.isEmpty()) {
            LOG.warn(
                    "A Jakarta Data repository cannot @Save a new {}. Put @GeneratedValue beside @SegmentId, and compile"
                            + " again. The ids still come from idgen.",
                    String.join(" or ", entities));
        }
    }

    private static boolean lacksGeneratedValue(IdMapping mapping) {
        return Members.classesOf(mapping.entity()).stream()
                .flatMap(type -> Members.declaredBy(type).stream())
                .anyMatch(member -> member.isAnnotationPresent(Id.class)
                        && member.isAnnotationPresent(SegmentId.class)
                        && !member.isAnnotationPresent(GeneratedValue.class));
    }
}
