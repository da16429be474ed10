package dev.idgen.hibernate.internal.ids;

import dev.idgen.hibernate.internal.Reflection;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import dev.idgen.internal.table.IdType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hibernate.TransientObjectException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.type.ComponentType;
import org.jspecify.annotations.Nullable;

/** Keeps later ids clear of those that {@code StatelessSession.upsert} writes. Hibernate asks no generator about them. */
final class UpsertListener implements PreUpsertEventListener {
    /** Its return type has changed in 7.2. Before that version it returns null for an upsert. */
    private static final Method GET_SESSION = Reflection.REQUIRED.method(PreUpsertEvent.class.getName(), "getSession");

    private final FactoryIds factory;
    /** A composite id may have several generated parts. */
    private final Map<String, List<IdMapping>> byRootEntity;

    UpsertListener(FactoryIds factory) {
        this.factory = factory;
        byRootEntity = factory.mappings().stream()
                .collect(Collectors.groupingBy(mapping -> mapping.entity().getEntityName()));
    }

    @Override
    public boolean onPreUpsert(PreUpsertEvent event) {
        for (IdMapping mapping : byRootEntity.getOrDefault(event.getPersister().getRootEntityName(), List.of())) {
            check(mapping, event);
        }
        return false; // No veto.
    }

    private void check(IdMapping mapping, PreUpsertEvent event) {
        Object id = generatedPart(mapping, event);
        if (id == null || IdType.isUnset(id)) {
            // Hibernate refuses such an entity itself, unless the generator allows assigned ids.
            if (mapping.allowAssigned()) {
                throw new TransientObjectException(
                        "Cannot upsert a " + mapping.entity().getEntityName()
                                + " that has no id yet. Insert it instead. For Jakarta Data's @Save, put @GeneratedValue beside"
                                + " @SegmentId, and let a new entity's id be null.");
            }
        } else {
            var session = (SharedSessionContractImplementor) Reflection.REQUIRED.invoke(GET_SESSION, event);
            factory.idsFor(mapping).upserting(session, event.getEntity(), id);
        }
    }

    private static @Nullable Object generatedPart(IdMapping mapping, PreUpsertEvent event) {
        return event.getId() != null && event.getPersister().getIdentifierType() instanceof ComponentType composite
                ? composite.getPropertyValue(
                        event.getId(),
                        composite.getPropertyIndex(mapping.property().getName()))
                : event.getId();
    }
}
