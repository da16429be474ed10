package dev.idgen.spring;

import dev.idgen.IdAllocator;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** What an operator sees: metrics, health and the endpoint, each where its library is present. */
@Configuration(proxyBeanMethods = false)
@Conditional(Enabled.class)
final class OperationsConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class Metrics {
        @Bean
        IdgenMetrics idgenMetrics(IdAllocator allocator) {
            return new IdgenMetrics(allocator);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static final class Actuator {
        @Bean
        @ConditionalOnAvailableEndpoint
        IdgenEndpoint idgenEndpoint(
                IdAllocator allocator, IdgenProperties properties, ObjectProvider<MappedKeys> mapped) {
            return new IdgenEndpoint(allocator, properties.settings(), mapped);
        }

        @Bean
        @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
        IdgenWebEndpoint idgenWebEndpoint(IdgenEndpoint endpoint) {
            return new IdgenWebEndpoint(endpoint);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
    static final class Boot3Health {
        @Bean
        @ConditionalOnMissingBean(name = "idgenHealthIndicator")
        @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("idgen")
        org.springframework.boot.actuate.health.HealthIndicator idgenHealthIndicator(IdAllocator allocator) {
            return () -> {
                HealthReport report = HealthReport.of(allocator);
                return org.springframework.boot.actuate.health.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static final class Boot4Health {
        @Bean
        @ConditionalOnMissingBean(name = "idgenHealthIndicator")
        @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("idgen")
        org.springframework.boot.health.contributor.HealthIndicator idgenHealthIndicator(IdAllocator allocator) {
            return () -> {
                HealthReport report = HealthReport.of(allocator);
                return org.springframework.boot.health.contributor.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }
}
