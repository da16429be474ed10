/** The id generator for Hibernate 6.6, 7 and 8. */
module dev.idgen.hibernate {
    requires transitive dev.idgen;
    requires transitive jakarta.persistence;
    requires transitive org.hibernate.orm.core;
    requires java.naming;
    requires org.slf4j;
    requires static org.jspecify;

    exports dev.idgen.hibernate;
    exports dev.idgen.hibernate.internal to
            dev.idgen.spring;
    exports dev.idgen.hibernate.internal.ids to
            dev.idgen.spring,
            org.hibernate.orm.core;

    provides org.hibernate.boot.spi.AdditionalMappingContributor with
            dev.idgen.hibernate.internal.boot.ReplacementContributor;
    provides org.hibernate.integrator.spi.Integrator with
            dev.idgen.hibernate.internal.boot.IdgenBootstrap;
    provides org.hibernate.service.spi.ServiceContributor with
            dev.idgen.hibernate.internal.boot.IdgenBootstrap;
}
