package dev.idgen.hibernate.internal.boot;

import dev.idgen.hibernate.internal.ids.FactoryIds;
import dev.idgen.hibernate.internal.ids.IdgenService;
import dev.idgen.hibernate.internal.mapping.IdMapping;
import dev.idgen.hibernate.internal.mapping.JakartaDataCheck;
import dev.idgen.hibernate.internal.mapping.MappingCheck;
import dev.idgen.hibernate.internal.replace.GeneratorReplacement;
import java.util.List;
import org.hibernate.Version;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/**
 * Ties idgen to the life of each factory. It implements only interfaces that old versions of Hibernate have too, so that
 * those get as far as the version check.
 */
public final class IdgenBootstrap implements ServiceContributor, Integrator {
    /** For the service loader. */
    public IdgenBootstrap() {}

    @Override
    public void contribute(StandardServiceRegistryBuilder registry) {
        VersionCheck.requireSupported(Version.getVersionString());
        registry.addService(IdgenService.class, new IdgenService());
    }

    /** Runs before the schema export, so a wrong mapping changes nothing in the database. */
    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        ServiceRegistry services = factory.getServiceRegistry();
        IdgenService service = IdgenService.in(services);
        List<IdMapping> mappings = service.mappingsOf(metadata);
        MappingCheck.run(metadata, mappings);
        JakartaDataCheck.run(mappings);
        new GeneratorReplacement(services).check(metadata, mappings, factory);

        FactoryAllocator allocator = FactoryAllocator.of(services, !mappings.isEmpty());
        service.addFactory(factory, new FactoryIds(factory, mappings, allocator::get, allocator::close));
        KeyReport.log(mappings, allocator);
    }

    /** Runs also after a failed start, and always before Hibernate locks its registry and stops its pool. */
    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry registry) {
        IdgenService.in(registry).removeFactory(factory);
    }
}
