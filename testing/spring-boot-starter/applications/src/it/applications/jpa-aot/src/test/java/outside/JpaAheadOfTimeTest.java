package outside;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigUtils;
import org.springframework.util.ClassUtils;

class JpaAheadOfTimeTest {
    @Test
    void entitiesAndBeansDrawFromOneAllocator() {
        SpringApplication application = new SpringApplication(Application.class);
        application.setMainApplicationClass(Application.class);
        try (ConfigurableApplicationContext context = application.run("--idgen.keys.customer.start-above=700")) {
            assertThat(context.containsBean(AnnotationConfigUtils.CONFIGURATION_ANNOTATION_PROCESSOR_BEAN_NAME))
                    .as("reads @Configuration classes, as a start without generated code does")
                    .isFalse();
            assertThat(ClassUtils.isPresent("outside.PurchasesImpl__AotRepository", null))
                    .isTrue();
            Purchases purchases = context.getBean(Purchases.class);
            Tickets tickets = context.getBean(Tickets.class);

            assertThat(tickets.next("purchase")).isEqualTo(41);
            assertThat(purchases.save(new Purchase()).id).isEqualTo(42);
            assertThat(purchases.countByIdGreaterThan(40)).isEqualTo(1);
            assertThat(context.getBean(Customers.class).save(new Customer()).id).isEqualTo(701);
            assertThat(tickets.next("customer")).isEqualTo(702);
        }
    }
}
