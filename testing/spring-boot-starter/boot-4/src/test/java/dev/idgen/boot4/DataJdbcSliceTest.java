package dev.idgen.boot4;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.repository.ListCrudRepository;

@DataJdbcTest
class DataJdbcSliceTest {
    @Configuration(proxyBeanMethods = false)
    @AutoConfigurationPackage
    @ImportAutoConfiguration(FlywayAutoConfiguration.class)
    @EnableJdbcRepositories(considerNestedRepositories = true)
    static class Application {}

    record Cart(@Id Long id, String customer, List<Line> lines) {}

    record Line(@Id Integer id, String item) {}

    record Orders(@Id Long id, String customer) {}

    interface Carts extends ListCrudRepository<Cart, Long> {}

    @Test
    void recordsAndTheirChildrenGetIds(@Autowired Carts carts) {
        List<Cart> saved = carts.saveAll(List.of(
                new Cart(null, "Bob", List.of(new Line(null, "tea"), new Line(null, "jam"))),
                new Cart(null, "Cleo", List.of(new Line(null, "oat")))));

        assertThat(saved).map(Cart::id).containsExactly(71L, 72L);
        assertThat(saved).flatMap(Cart::lines).map(Line::id).containsExactly(1, 2, 3);
        assertThat(carts.findAllById(List.of(71L, 72L))).containsExactlyInAnyOrderElementsOf(saved);
        assertThat(carts.save(new Cart(null, "Dan", List.of())).id()).isEqualTo(73);
    }

    @Test
    void anUpsertWithItsOwnIdMovesTheCounter(@Autowired JdbcAggregateTemplate template) {
        long last = template.save(new Orders(null, "Bob")).id();

        template.upsert(new Orders(last + 1, "Cleo"));

        assertThat(template.save(new Orders(null, "Dan")).id()).isEqualTo(last + 2);
    }
}
