package dev.idgen.hibernate;

import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Properties;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.id.IdentifierGenerator;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * {@link SegmentId} for mappings that name a generator class. Its parameters are that annotation's attributes: {@code
 * key}, {@code startAbove}, {@code allowAssigned}, {@code format}, {@code zone} and {@code step}.
 *
 * <pre>{@code
 * @Id @GeneratedValue(generator = "ids")
 * @GenericGenerator(name = "ids", type = SegmentIdGenerator.class) Long id;
 * }</pre>
 */
public final class SegmentIdGenerator implements IdentifierGenerator {
    private final Link link = new Link();
    private @Nullable GeneratorCreationContext context;

    /** For Hibernate. */
    public SegmentIdGenerator() {}

    /** Hibernate 6.6 calls this and then {@link #configure(Type, Properties, ServiceRegistry)}. */
    @Override
    @SuppressWarnings("removal") // It is how 6.6 passes the context.
    public void create(GeneratorCreationContext creationContext) {
        context = creationContext;
    }

    @Override
    public void configure(Type type, Properties parameters, ServiceRegistry services) {
        configure(Objects.requireNonNull(context, "Hibernate gave no creation context"), parameters);
    }

    /** Hibernate 7 calls this. */
    public void configure(GeneratorCreationContext creationContext, Properties parameters) {
        link.declare(creationContext, entity -> Declaration.of(entity, parameters));
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return link.allowsAssigned();
    }

    @Override
    public Object generate(SharedSessionContractImplementor session, Object entity) {
        return link.generate(session, null);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object preset, EventType event) {
        return link.generate(session, preset);
    }

    /**
     * The generator behind {@link SegmentId} and replaced ids; only Hibernate uses it. It is a class of its own because 6.6 fails on an
     * {@code @IdClass} whose annotation leads to an {@link IdentifierGenerator}.
     */
    public static final class ForAnnotation implements BeforeExecutionGenerator, AnnotationBasedGenerator<SegmentId> {
        private final Link link = new Link();

        /** For Hibernate. */
        public ForAnnotation() {}

        ForAnnotation(Declaration replacing, GeneratorCreationContext context) {
            link.declare(context, entity -> replacing);
        }

        /** Hibernate calls this up to 7.2. */
        @Override
        public void initialize(SegmentId annotation, Member member, GeneratorCreationContext context) {
            link.declare(
                    context,
                    entity -> Declaration.of(entity, annotation, part -> Members.maps(member, part.getName())));
        }

        /** Hibernate calls this since 7.3. The signature is the erasure of its interface's. */
        public void initialize(Annotation annotation, GeneratorCreationContext context) {
            link.declare(
                    context, entity -> Declaration.of(entity, (SegmentId) annotation, context.getProperty()::equals));
        }

        @Override
        public EnumSet<EventType> getEventTypes() {
            return EventTypeSets.INSERT_ONLY;
        }

        @Override
        public boolean allowAssignedIdentifiers() {
            return link.allowsAssigned();
        }

        @Override
        public Object generate(
                SharedSessionContractImplementor session, Object entity, @Nullable Object preset, EventType event) {
            return link.generate(session, preset);
        }
    }
}
