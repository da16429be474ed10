package dev.idgen.spring.internal.actuator;

import dev.idgen.IdAllocator;
import dev.idgen.SegmentStore;
import dev.idgen.spring.internal.config.EnabledCondition;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.spring.internal.table.MappedTables;
import dev.idgen.spring.internal.table.Mappers;
import dev.idgen.spring.internal.table.StartUpSummary;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** What an operator sees: metrics, health and the endpoint, each where its library is present. */
@Configuration(proxyBeanMethods = false)
@Conditional(EnabledCondition.class)
public final class ActuatorConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static final class Metrics {
        @Bean
        IdgenMetrics idgenMetrics(IdAllocator allocator, Mappers mappers) {
            return new IdgenMetrics(allocator, mappers::refusals);
        }
    }

    /** Before Boot 3.4 an endpoint has no {@link Access}, so exposing it would also allow {@code skipPast}. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({ConditionalOnAvailableEndpoint.class, Access.class})
    static final class Endpoints {
        @Bean
        @ConditionalOnAvailableEndpoint
        IdgenEndpoint idgenEndpoint(
                IdAllocator allocator,
                StarterSettings settings,
                ObjectProvider<MappedTables> mapped,
                ObjectProvider<SegmentStore> store,
                StartUpSummary summary) {
            return new IdgenEndpoint(allocator, settings.core(), mapped, store, summary);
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
