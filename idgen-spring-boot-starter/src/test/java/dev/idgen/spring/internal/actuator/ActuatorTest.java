package dev.idgen.spring.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.IdSequence;
import dev.idgen.IdTimeoutException;
import dev.idgen.StoreSetupException;
import dev.idgen.spring.ApplicationFixture;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.context.ApplicationContext;
import org.springframework.dao.DuplicateKeyException;

class ActuatorTest extends ApplicationFixture {
    private static final String EXPOSED = "management.endpoints.web.exposure.include=idgen";

    private final MeterRegistry registry = new SimpleMeterRegistry();

    private static Health health(ApplicationContext context) {
        return context.getBean("idgenHealthIndicator", HealthIndicator.class).health();
    }

    private double gauge(String name) {
        return registry.get(name).gauge().value();
    }

    private double count(String name) {
        return registry.get(name).functionCounter().count();
    }

    @Test
    void aKeyThatAppearsLaterGetsItsMeters() {
        application()
                .withPropertyValues("idgen.keys.orders.max-value=10000", "idgen.step=1000")
                .run(context -> {
                    context.getBean(IdgenMetrics.class).bindTo(registry);
                    context.getBean(IdAllocator.class).sequence("orders").next(3);
                    await().ignoreExceptions()
                            .until(() -> count("idgen.collisions") == 0 && count("idgen.ids.issued") == 3);
                    long reserved = counter(database);
                    assertThat(registry.get("idgen.ids.issued").meter().getId().getTag("key"))
                            .isEqualTo("orders");
                    assertThat(gauge("idgen.ids.held")).isEqualTo(reserved - 3.0);
                    assertThat(gauge("idgen.range.used")).isEqualTo(reserved / 10_000.0);
                    assertThat(gauge("idgen.runway")).isPositive();
                    assertThat(registry.get("idgen.waits").functionTimer().count())
                            .isEqualTo(1);
                    assertThat(registry.get("idgen.reservations")
                                    .functionTimer()
                                    .totalTime(TimeUnit.NANOSECONDS))
                            .isPositive();
                    assertThat(count("idgen.store.reservations")).isEqualTo(1);
                });
    }

    @Test
    void aPastPeriodOfABusinessNumberLosesItsMeters() {
        application().run(context -> {
            AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("1999-12-31T12:00:00Z"));
            InstantSource time = now::get;
            FormattedSequence invoices = context.getBean(IdAllocator.class)
                    .formatted(
                            IdFormat.of("INV-{yyyy}-{000}", ZoneOffset.UTC).withClock(time.withZone(ZoneOffset.UTC)));
            invoices.next();
            context.getBean(IdgenMetrics.class).bindTo(registry);
            assertThat(registry.find("idgen.ids.held").tag("key", "inv-1999-").gauge())
                    .isNotNull();
            now.set(Instant.parse("2000-01-01T12:00:00Z"));
            invoices.next();
            await().until(() ->
                    registry.find("idgen.ids.held").tag("key", "inv-1999-").gauge() == null);
        });
    }

    @Test
    void theNumberOfKeysWithMetersIsBounded() {
        application().run(context -> {
            for (int key = 0; key <= IdgenMetrics.MOST_KEYS; key++) {
                context.getBean(IdAllocator.class).sequence("key" + key);
            }
            context.getBean(IdgenMetrics.class).bindTo(registry);
            assertThat(registry.find("idgen.ids.held").gauges()).hasSize(IdgenMetrics.MOST_KEYS);
        });
    }

    @Test
    void aKeyWhoseMetersAreRefusedDoesNotStopTheOthers() {
        registry.config().onMeterAdded(meter -> {
            if ("refused".equals(meter.getId().getTag("key"))) {
                throw new IllegalArgumentException("Not this one");
            }
        });
        application().run(context -> {
            context.getBean(IdAllocator.class).sequence("refused");
            context.getBean(IdgenMetrics.class).bindTo(registry);
            next(context);
            await().ignoreExceptions()
                    .until(() -> registry.get("idgen.ids.issued")
                                    .tag("key", "orders")
                                    .functionCounter()
                                    .count()
                            == 1);
        });
    }

    @Test
    void aCollisionIsCounted() {
        database.execute(ORDERS);
        myBatis(application()).run(context -> {
            insert(context);
            context.getBean(IdgenMetrics.class).bindTo(registry);
            database.execute("insert into orders (id) values (2), (3)");

            assertThatThrownBy(() -> insert(context)).isInstanceOf(DuplicateKeyException.class);
            assertThat(insert(context)).isEqualTo(4);
            assertThat(count("idgen.collisions")).isEqualTo(1);
        });
    }

    @FullTier
    @Test
    void healthIsUpWhileIdsRemainThenDownAndRecoversWithTheStore() {
        try (LocalServer server = LocalServer.mariadb()) {
            withoutDatabase()
                    .withPropertyValues(login("idgen.datasource", server.newDatabase()))
                    .withPropertyValues("idgen.timeout=200ms", "idgen.check-interval=50ms", EXPOSED)
                    .run(context -> {
                        IdSequence orders = context.getBean(IdAllocator.class).sequence("orders");
                        orders.next();
                        context.getBean(IdgenMetrics.class).bindTo(registry);

                        server.kill();
                        await().until(() ->
                                health(context).getDetails().toString().contains("healthy=false"));
                        await().until(() -> count("idgen.store.failures") > 0);
                        assertThat(gauge("idgen.store.up")).isZero();
                        assertThat(health(context).getStatus()).isEqualTo(Status.UP);

                        orders.next((int) orders.stats().held());
                        assertThatThrownBy(orders::next).isInstanceOf(IdTimeoutException.class);
                        assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
                        assertThat(health(context).getDetails()).containsEntry("unservable", List.of("orders"));
                        await().until(() -> count("idgen.timeouts") == 1);
                        await().until(() -> count("idgen.reservation.failures") > 0);

                        server.restart();
                        await().atMost(Duration.ofMinutes(1))
                                .until(() -> health(context).getStatus().equals(Status.UP));
                    });
        }
    }

    @Test
    void anExhaustedKeyIsDown() {
        application().withPropertyValues("idgen.max-value=1").run(context -> {
            next(context);
            assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
        });
    }

    @Test
    void healthCanBeSwitchedOffAndTheEndpointMustBeExposed() {
        application()
                .withPropertyValues("management.health.idgen.enabled=false")
                .run(context -> assertThat(context)
                        .doesNotHaveBean(HealthIndicator.class)
                        .doesNotHaveBean(IdgenEndpoint.class));
    }

    @Test
    void theEndpointAnswersFromTheStoreForAKeyThatOnlyOtherProcessesHaveUsed() {
        application().run(ApplicationFixture::next);
        application().withPropertyValues(EXPOSED).run(context -> {
            IdgenEndpoint endpoint = context.getBean(IdgenEndpoint.class);
            assertThat(endpoint.one("Orders"))
                    .isEqualTo(Map.of("usedHere", false, "highestReserved", counter(database)));
            assertThat(endpoint.one("odrers")).isNull();
            assertThat(context.getBean(IdAllocator.class).sequences()).isEmpty();
        });
    }

    @Test
    void theEndpointShowsNoCredentialsEvenOfARefusedLogin() {
        database.execute("create user clerk password 'sesame' admin");
        withoutDatabase()
                .withPropertyValues("idgen.datasource.url=" + database.url() + ";USER=clerk;PASSWORD=sesame", EXPOSED)
                .run(context -> {
                    context.stop();
                    database.execute("alter user clerk set password 'changed'");
                    context.start();
                    assertThatThrownBy(() -> next(context)).isInstanceOf(StoreSetupException.class);
                    assertThat(context.getBean(IdgenEndpoint.class).all() + " " + health(context))
                            .contains("lastFailure", "sqlState=28000")
                            .doesNotContainIgnoringCase("clerk", "sesame");
                });
    }
}
