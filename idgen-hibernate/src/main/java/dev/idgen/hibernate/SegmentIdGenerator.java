package dev.idgen.hibernate;

import dev.idgen.hibernate.internal.ids.GeneratorDelegate;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import java.util.Objects;
import java.util.Properties;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.EventType;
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
 *
 * <p>In Hibernate 8 the generator has no name, and the id needs no {@code @GeneratedValue}:
 *
 * <pre>{@code
 * @Id @GenericGenerator(type = SegmentIdGenerator.class) Long id;
 * }</pre>
 */
public final class SegmentIdGenerator implements IdentifierGenerator {
    private final GeneratorDelegate delegate = new GeneratorDelegate();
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

    /** Hibernate 7 and 8 call this. */
    public void configure(GeneratorCreationContext creationContext, Properties parameters) {
        delegate.readMapping(creationContext, entity -> IdMapping.of(entity, parameters));
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return delegate.allowsAssigned();
    }

    @Override
    public Object generate(SharedSessionContractImplementor session, Object entity) {
        return delegate.generate(session, entity, null);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object preset, EventType event) {
        return delegate.generate(session, entity, preset);
    }
}
