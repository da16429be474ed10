package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdAllocator;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration;
import org.springframework.boot.autoconfigure.sql.init.SqlInitializationAutoConfiguration;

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
}
