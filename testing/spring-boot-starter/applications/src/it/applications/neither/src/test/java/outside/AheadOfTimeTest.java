package outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

class AheadOfTimeTest {
    @Test
    void startsFromGeneratedCodeWithoutAnyOrm() {
        SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        SpringApplication application = new SpringApplication(Application.class);
        application.setMainApplicationClass(Application.class);
        try (ConfigurableApplicationContext context = application.run("--idgen.keys.tickets.start-above=40")) {
            assertThat(context.getBean(IdAllocator.class).sequence("tickets").next())
                    .isEqualTo(41);
            assertThat(context.getBeanDefinitionNames()).contains("idgenHealthIndicator", "idgenEndpoint");
            MeterRegistry meters = context.getBean(MeterRegistry.class);
            assertThat(meters.get("idgen.store.reservations").functionCounter().count())
                    .isEqualTo(1);
            assertThat(context.getBean(FormattedSequence.class).next()).isEqualTo("CUST-0001");
        }
        assertThat(ClassUtils.isPresent("io.lettuce.core.RedisClient", null)).isFalse();
        assertThat(ClassUtils.isPresent("org.hibernate.Session", null)).isFalse();
        assertThat(ClassUtils.isPresent("org.apache.ibatis.session.SqlSession", null))
                .isFalse();
    }
}
