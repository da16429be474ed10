package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.hibernate.SegmentId;
import dev.idgen.spring.internal.store.AllocatorConfiguration;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PrePersist;
import jakarta.persistence.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration;
import org.springframework.boot.autoconfigure.sql.init.SqlInitializationAutoConfiguration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.context.weaving.LoadTimeWeaverAware;

/** Each way of setting up the schema leaves a row with the id 195. */
class DatabaseInitializationTest extends ApplicationFixture {
    /** The application's beans are created before Boot's, unless they have to wait. */
    static class EarlyBird {
        EarlyBird(IdAllocator ids) {
            ids.sequence("tickets").next();
        }
    }

    private void assertIdsStartAboveTheSeed(Class<?> initializer, String... properties) {
        myBatis(jpa(application()))
                .withBean(EarlyBird.class)
                .withConfiguration(AutoConfigurations.of(initializer))
                .withPropertyValues(properties)
                .run(context -> {
                    assertThat(persist(context)).isEqualTo(196);
                    assertThat(insert(context)).isEqualTo(197);
                });
    }

    @Test
    void flyway() {
        assertIdsStartAboveTheSeed(FlywayAutoConfiguration.class, "spring.flyway.locations=classpath:flyway");
    }

    /** Without JPA, whose factory is created early and brings the migration forward. */
    @Test
    void flywayFindsAnEmptySchemaAlthoughABeanDrawsAnIdAtOnce() {
        application()
                .withBean(EarlyBird.class)
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .withPropertyValues("spring.flyway.locations=classpath:flyway")
                .run(context ->
                        assertThat(database.queryLongs("select id from orders")).containsExactly(195L));
    }

    @Test
    void liquibase() {
        assertIdsStartAboveTheSeed(
                LiquibaseAutoConfiguration.class,
                "spring.liquibase.change-log=classpath:liquibase/changelog.sql",
                "spring.liquibase.analytics-enabled=false");
    }

    @Test
    void scripts() {
        assertIdsStartAboveTheSeed(
                SqlInitializationAutoConfiguration.class,
                "spring.sql.init.mode=always",
                "spring.sql.init.schema-locations=classpath:scripts/schema.sql",
                "spring.sql.init.data-locations=classpath:scripts/data.sql");
    }

    @Test
    void scriptsThatWaitForHibernatesSchema() {
        assertIdsStartAboveTheSeed(
                SqlInitializationAutoConfiguration.class,
                "spring.jpa.hibernate.ddl-auto=create",
                "spring.jpa.defer-datasource-initialization=true",
                "spring.sql.init.mode=always",
                "spring.sql.init.data-locations=classpath:scripts/data.sql");
    }

    @Entity
    @Table(name = "orders")
    @EntityListeners(Numbering.class)
    static class NumberedOrder {
        @Id
        @SegmentId
        Long id;

        String customer;
    }

    record Numbering(IdAllocator ids, FormattedSequence customers) {
        @PrePersist
        void number(NumberedOrder order) {
            order.customer = customers.next() + "/" + ids.sequence("visits").next();
        }
    }

    /** Sees the seeded row only if it has waited for the scripts. */
    static class SeedReader {
        final long rows;

        SeedReader(IdAllocator ids, TestDatabase database) {
            rows = database.queryLong("select count(*) from orders");
            ids.sequence("tickets").next();
        }
    }

    /** The bean {@code first} is wanted before the JPA factory, as by a servlet filter. */
    @ParameterizedTest
    @ValueSource(strings = {"idgenSettings", "customers", AllocatorConfiguration.ALLOCATOR})
    void anEntityListenerInjectsTheAllocatorAndOtherBeansStillWaitForDeferredScripts(String first) {
        jpa(application(), NumberedOrder.class)
                .withBean(TestDatabase.class, () -> database, bean -> bean.setDestroyMethodName(""))
                .withBean(SeedReader.class)
                .withInitializer(context -> ((GenericApplicationContext) context)
                        .registerBean(LoadTimeWeaverAware.class, () -> weaver -> {}, bean -> bean.setDependsOn(first)))
                .withConfiguration(AutoConfigurations.of(SqlInitializationAutoConfiguration.class))
                .withPropertyValues(
                        "idgen.formats.customers.format=C-{00}",
                        "spring.jpa.hibernate.ddl-auto=create",
                        "spring.jpa.defer-datasource-initialization=true",
                        "spring.sql.init.mode=always",
                        "spring.sql.init.data-locations=classpath:scripts/data.sql")
                .run(context -> {
                    assertThat(context.getBean(SeedReader.class).rows).isEqualTo(1);
                    NumberedOrder order = new NumberedOrder();
                    try (EntityManager entities =
                            context.getBean(EntityManagerFactory.class).createEntityManager()) {
                        entities.persist(order);
                    }
                    assertThat(order.id + " " + order.customer).isEqualTo("196 C-01/1");
                });
    }
}
