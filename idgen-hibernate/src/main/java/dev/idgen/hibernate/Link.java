package dev.idgen.hibernate;

import java.util.Objects;
import java.util.function.Function;
import org.hibernate.MappingException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.RootClass;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a generator to its factory's ids. A generator can own nothing: it is built before the factory, never
 * closed, and in Hibernate 7 built twice.
 */
final class Link {
    private @Nullable Declaration declaration;
    // Unguarded: an IdSource is published safely by its final fields, and missing it only costs a look-up.
    private @Nullable IdSource ids;

    void declare(GeneratorCreationContext context, Function<RootClass, Declaration> reader) {
        PersistentClass entity = context.getPersistentClass();
        if (entity == null) {
            throw new MappingException(
                    "idgen generates the ids of entities only. Give the @CollectionId another generator.");
        }
        IdgenService service = IdgenService.in(context.getServiceRegistry());
        try {
            declaration = reader.apply(entity.getRootClass());
            service.declare(declaration);
        } catch (MappingException mistake) {
            // Hibernate swallows it while it builds the metadata, so it is kept for the factory's start.
            service.reject(entity.getRootClass(), mistake);
            throw mistake;
        }
    }

    boolean allowsAssigned() {
        return declaration != null && declaration.allowAssigned();
    }

    Object generate(SharedSessionContractImplementor session, @Nullable Object preset) {
        IdSource known = ids;
        if (known == null) {
            known = SegmentIds.of(session.getFactory()).idsFor(Objects.requireNonNull(declaration));
            ids = known;
        }
        return preset == null ? known.next(session) : known.keepOrNext(session, preset);
    }
}
