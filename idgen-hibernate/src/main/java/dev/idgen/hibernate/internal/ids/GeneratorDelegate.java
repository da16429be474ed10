package dev.idgen.hibernate.internal.ids;

import dev.idgen.hibernate.internal.mapping.IdMapping;
import java.util.Objects;
import java.util.function.Function;
import org.hibernate.MappingException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.RootClass;
import org.jspecify.annotations.Nullable;

/**
 * What both of idgen's generator classes do: read the mapping, and later ask the factory for ids. A generator cannot
 * hold the allocator itself, because Hibernate builds it before the factory, never closes it, and in 7 builds it twice.
 */
public final class GeneratorDelegate {
    private @Nullable IdMapping mapping;
    // Needs no lock: EntityIds is built in final fields, and a thread that sees null just looks it up again.
    private @Nullable EntityIds ids;

    public void readMapping(GeneratorCreationContext context, Function<RootClass, IdMapping> reader) {
        PersistentClass entity = context.getPersistentClass();
        if (entity == null) {
            throw new MappingException(
                    "idgen generates the ids of entities only. Give the @CollectionId another generator.");
        }
        IdgenService service = IdgenService.in(context.getServiceRegistry());
        try {
            mapping = reader.apply(entity.getRootClass());
            service.addMapping(mapping);
        } catch (MappingException error) {
            // Hibernate swallows it while it builds the metadata, so it is thrown again when the factory starts.
            service.addError(entity.getRootClass(), error);
            throw error;
        }
    }

    public boolean allowsAssigned() {
        return mapping != null && mapping.allowAssigned();
    }

    public Object generate(SharedSessionContractImplementor session, Object entity, @Nullable Object preset) {
        EntityIds known = ids;
        if (known == null) {
            known = FactoryIds.of(session.getFactory()).idsFor(Objects.requireNonNull(mapping));
            ids = known;
        }
        return known.generate(session, entity, preset);
    }
}
