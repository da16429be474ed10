package dev.idgen.hibernate.internal.boot;

import dev.idgen.hibernate.internal.replace.GeneratorReplacement;
import org.hibernate.boot.ResourceStreamLocator;
import org.hibernate.boot.spi.AdditionalMappingContributions;
import org.hibernate.boot.spi.AdditionalMappingContributor;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.boot.spi.MetadataBuildingContext;

/** Hibernate calls this when the mappings are bound, and before it builds any generator. */
public final class ReplacementContributor implements AdditionalMappingContributor {
    /** For the service loader. */
    public ReplacementContributor() {}

    @Override
    public void contribute(
            AdditionalMappingContributions contributions,
            InFlightMetadataCollector metadata,
            ResourceStreamLocator resources,
            MetadataBuildingContext context) {
        new GeneratorReplacement(context.getBootstrapContext().getServiceRegistry()).apply(metadata);
    }
}
