package dev.idgen.hibernate;

import org.hibernate.boot.Metadata;
import org.hibernate.boot.ResourceStreamLocator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.AdditionalMappingContributions;
import org.hibernate.boot.spi.AdditionalMappingContributor;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Ties idgen to the life of each factory. Hibernate finds it by itself; applications have no use for it. */
public final class IdgenBootstrap implements ServiceContributor, AdditionalMappingContributor, Integrator {
    /** For the service loader. */
    public IdgenBootstrap() {}

    @Override
    public void contribute(StandardServiceRegistryBuilder registry) {
        registry.addService(IdgenService.class, new IdgenService());
    }

    @Override
    public void contribute(
            AdditionalMappingContributions contributions,
            InFlightMetadataCollector metadata,
            ResourceStreamLocator resources,
            MetadataBuildingContext context) {
        new Replacement(context.getBootstrapContext().getServiceRegistry()).apply(metadata);
    }

    /** Runs before the schema export, so a wrong mapping changes nothing in the database. */
    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        IdgenService.in(factory.getServiceRegistry()).start(metadata, factory);
    }

    /** Runs also after a failed start, and always before Hibernate locks its registry and stops its pool. */
    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry registry) {
        IdgenService.in(registry).stop(factory);
    }
}
