package dev.idgen.hibernate.internal.ids;

import dev.idgen.hibernate.SegmentId;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import dev.idgen.hibernate.internal.mapping.Members;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/**
 * The generator behind {@link SegmentId} and replaced ids. {@code SegmentIdGenerator} cannot serve for them, because
 * Hibernate 6.6 fails on an {@code @IdClass} whose annotation leads to an {@code IdentifierGenerator}.
 */
public final class AnnotationGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<SegmentId> {
    private final GeneratorDelegate delegate = new GeneratorDelegate();

    /** For Hibernate. */
    public AnnotationGenerator() {}

    /** For an entity whose own generator is replaced. */
    public static AnnotationGenerator of(IdMapping mapping, GeneratorCreationContext context) {
        AnnotationGenerator generator = new AnnotationGenerator();
        generator.delegate.readMapping(context, entity -> mapping);
        return generator;
    }

    /** Hibernate calls this up to 7.2. */
    @Override
    public void initialize(SegmentId annotation, Member member, GeneratorCreationContext context) {
        delegate.readMapping(
                context, entity -> IdMapping.of(entity, annotation, part -> Members.maps(member, part.getName())));
    }

    /** Hibernate calls this since 7.3. The signature is the erasure of its interface's. */
    public void initialize(Annotation annotation, GeneratorCreationContext context) {
        delegate.readMapping(
                context, entity -> IdMapping.of(entity, (SegmentId) annotation, context.getProperty()::equals));
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return delegate.allowsAssigned();
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object preset, EventType event) {
        return delegate.generate(session, entity, preset);
    }
}
