package dev.idgen.hibernate.internal.ids;

import dev.idgen.hibernate.internal.mapping.IdMapping;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.hibernate.HibernateException;
import org.hibernate.MappingException;
import org.hibernate.boot.Metadata;
import org.hibernate.engine.jdbc.spi.SqlExceptionHelper;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.spi.EventType;
import org.hibernate.exception.spi.SQLExceptionConverter;
import org.hibernate.mapping.RootClass;
import org.hibernate.service.Service;
import org.hibernate.service.ServiceRegistry;

/** Where the generators and the factories of one service registry meet. Mostly there is one factory. */
public final class IdgenService implements Service {
    private final Set<IdMapping> mappings = ConcurrentHashMap.newKeySet();
    private final Map<RootClass, MappingException> errors = new ConcurrentHashMap<>();
    // Keyed by the factory's own registry, which stays the same when a framework wraps the factory.
    private final Map<ServiceRegistry, FactoryIds> factories = new ConcurrentHashMap<>();
    private final AtomicBoolean watchesErrors = new AtomicBoolean();
    private volatile Map<String, ?> mappedWith = Map.of();

    public static IdgenService in(ServiceRegistry registry) {
        IdgenService service = registry.getService(IdgenService.class);
        if (service == null) {
            throw notRegistered();
        }
        return service;
    }

    /** Notes the settings under which the entities' generators were chosen. */
    public void setMappedWith(Map<String, ?> settings) {
        mappedWith = settings;
    }

    public Map<String, ?> mappedWith() {
        return mappedWith;
    }

    void addMapping(IdMapping mapping) {
        mappings.add(mapping);
    }

    void addError(RootClass entity, MappingException error) {
        errors.put(entity, error);
    }

    /**
     * The mappings that generators have read for one factory's entities.
     *
     * @throws MappingException if one of them is wrong
     */
    public List<IdMapping> mappingsOf(Metadata metadata) {
        Predicate<RootClass> isOwn = entity -> entity.equals(metadata.getEntityBinding(entity.getEntityName()));
        errors.forEach((entity, error) -> {
            if (isOwn.test(entity)) {
                throw error;
            }
        });
        return mappings.stream().filter(mapping -> isOwn.test(mapping.entity())).toList();
    }

    public void addFactory(SessionFactoryImplementor factory, FactoryIds ids) {
        factories.put(factory.getServiceRegistry(), ids);
        if (ids.mappings().isEmpty()) {
            return;
        }
        factory.getEventEngine()
                .getListenerRegistry()
                .getEventListenerGroup(EventType.PRE_UPSERT)
                .appendListener(new UpsertListener(ids));
        if (watchesErrors.compareAndSet(false, true)) {
            watchErrors(factory.getJdbcServices().getSqlExceptionHelper());
        }
    }

    /**
     * Hibernate has no event for a failed insert. But every SQLException passes its converter, together with the
     * statement, whether it comes from a batch, a single insert or a StatelessSession. The exception stays as it is.
     */
    private void watchErrors(SqlExceptionHelper helper) {
        SQLExceptionConverter original = helper.getSqlExceptionConverter();
        helper.setSqlExceptionConverter((failure, message, sql) -> {
            InsertSql.tableOf(sql)
                    .ifPresent(table -> factories.values().forEach(ids -> ids.insertFailed(table, failure)));
            return original.convert(failure, message, sql);
        });
    }

    FactoryIds idsOf(SessionFactoryImplementor factory) {
        FactoryIds ids = factories.get(factory.getServiceRegistry());
        if (ids == null) {
            throw factory.isClosed() ? new IllegalStateException("The factory is closed.") : notRegistered();
        }
        return ids;
    }

    public void removeFactory(SessionFactoryImplementor factory) {
        FactoryIds ids = factories.remove(factory.getServiceRegistry());
        if (ids != null) {
            ids.close();
        }
    }

    private static HibernateException notRegistered() {
        return new HibernateException("Hibernate has not loaded idgen's META-INF/services files. Merge them when you"
                + " build a single jar, and let Hibernate's class loader see idgen-hibernate.");
    }
}
