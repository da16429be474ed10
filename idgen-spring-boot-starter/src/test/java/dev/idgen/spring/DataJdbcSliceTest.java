package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.test.autoconfigure.data.jdbc.DataJdbcTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;

@DataJdbcTest(
        properties = {
            "spring.flyway.locations=classpath:flyway",
            "spring.liquibase.enabled=false",
        })
class DataJdbcSliceTest {
    @Configuration(proxyBeanMethods = false)
    @AutoConfigurationPackage(basePackages = "none")
    static class Application {}

    record Orders(@Id Long id, String customer) {}

    @Test
    void theSliceLoadsTheStarter(@Autowired JdbcAggregateTemplate template) {
        assertThat(template.save(new Orders(null, "Ada")).id()).isEqualTo(196);
    }
}
