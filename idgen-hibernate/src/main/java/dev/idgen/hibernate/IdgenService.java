package dev.idgen.hibernate;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.hibernate.HibernateException;
import org.hibernate.MappingException;
import org.hibernate.boot.Metadata;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.mapping.RootClass;
import org.hibernate.service.Service;
import org.hibernate.service.ServiceRegistry;

/** Where the generators and the factories of one service registry meet. Mostly there is one factory. */
final class IdgenService implements Service {
    private final Set<Declaration> declarations = ConcurrentHashMap.newKeySet();
    private final Map<RootClass, MappingException> mistakes = new ConcurrentHashMap<>();
    // Keyed by the factory's own registry, which stays the same when a framework wraps the factory.
    private final Map<ServiceRegistry, SegmentIds> factories = new ConcurrentHashMap<>();

    static IdgenService in(ServiceRegistry registry) {
        IdgenService service = registry.getService(IdgenService.class);
        if (service == null) {
            throw notRegistered();
        }
        return service;
    }

    void declare(Declaration declaration) {
        declarations.add(declaration);
    }

    void reject(RootClass entity, MappingException mistake) {
        mistakes.put(entity, mistake);
    }

    void start(Metadata metadata, SessionFactoryImplementor factory) {
        Predicate<RootClass> isOwn = entity -> entity.equals(metadata.getEntityBinding(entity.getEntityName()));
        mistakes.forEach((entity, mistake) -> {
            if (isOwn.test(entity)) {
                throw mistake;
            }
        });
        List<Declaration> own = declarations.stream()
                .filter(declaration -> isOwn.test(declaration.entity()))
                .toList();
        MappingCheck.run(metadata, own);
        new Replacement(factory.getServiceRegistry()).checkAndLog(metadata, own);
        List<Declaration> replaced = own.stream()
                .filter(declaration -> declaration.replaces() != null)
                .toList();
        if (!replaced.isEmpty()) {
            factory.addObserver(new IdentityCheck(factory, replaced));
        }
        factories.put(factory.getServiceRegistry(), new SegmentIds(factory, own));
    }

    SegmentIds idsOf(SessionFactoryImplementor factory) {
        SegmentIds ids = factories.get(factory.getServiceRegistry());
        if (ids == null) {
            throw factory.isClosed() ? new IllegalStateException("The factory is closed.") : notRegistered();
        }
        return ids;
    }

    void stop(SessionFactoryImplementor factory) {
        SegmentIds ids = factories.remove(factory.getServiceRegistry());
        if (ids != null) {
            ids.close();
        }
    }

    private static HibernateException notRegistered() {
        return new HibernateException("Hibernate has not loaded idgen's META-INF/services files. Merge them when you"
                + " build a single jar, and let Hibernate's class loader see idgen-hibernate.");
    }
}
