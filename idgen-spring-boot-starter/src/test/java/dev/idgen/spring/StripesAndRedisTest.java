package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;

class StripesAndRedisTest extends ApplicationFixture {
    @FullTier
    @Test
    void aTableADatabaseAndRedisFormASetOfWhichOneIsEnough() {
        try (LocalServer mariadb = LocalServer.mariadb();
                RedisServer redis = RedisServer.durable()) {
            application()
                    .withPropertyValues("idgen.stripes[0].table=stripe_a", "idgen.stripes[2].url=" + redis.uri())
                    .withPropertyValues(login("idgen.stripes[1]", mariadb.newDatabase()))
                    .withPropertyValues("idgen.check-interval=50ms", "idgen.timeout=1m")
                    .run(context -> {
                        IdSequence orders = context.getBean(IdAllocator.class).sequence("orders");
                        long[] before = orders.next(2);
                        assertThat(before[1] - before[0]).isEqualTo(3);
                        MeterRegistry registry = new SimpleMeterRegistry();
                        context.getBean("idgenMetrics", MeterBinder.class).bindTo(registry);

                        mariadb.kill();
                        redis.kill();
                        long[] after = orders.next(50_000);

                        assertThat(after).isSorted();
                        assertThat(after[0]).isGreaterThan(before[1]);
                        assertThat(database.queryLong("select max_id from stripe_a where name = 'orders'"))
                                .isGreaterThanOrEqualTo(after[after.length - 1]);
                        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                            assertThat(Stream.of("0", "1", "2")
                                            .map(stripe -> registry.get("idgen.store.up")
                                                    .tag("stripe", stripe)
                                                    .gauge()
                                                    .value()))
                                    .containsExactly(1.0, 0.0, 0.0);
                            Health health =
                                    context.getBean(HealthIndicator.class).health();
                            assertThat(health.getStatus()).isEqualTo(Status.UP);
                            assertThat(health.getDetails().toString())
                                    .containsSubsequence(
                                            "stripe_a", "healthy=true", "healthy=false", "Redis", "healthy=false");
                        });
                    });
        }
    }

    @FullTier
    @Test
    void onlyItsUrlMovesTheCountersToRedis() {
        try (RedisServer redis = RedisServer.durable();
                RedisClient client = RedisClient.create(redis.uri())) {
            application()
                    .withBean(RedisClient.class, () -> RedisClient.create(redis.uri()))
                    .withPropertyValues("spring.data.redis.url=" + redis.uri())
                    .run(context -> assertThat(next(context)).isLessThanOrEqualTo(counter(database)));
            assertThat(client.connect().sync().dbsize()).isZero();

            withoutDatabase()
                    .withPropertyValues("idgen.redis.url=" + redis.uri(), "idgen.redis.hash=shop:ids")
                    .run(context -> assertThat(next(context)).isEqualTo(1));
            assertThat(client.connect().sync().hkeys("shop:ids")).contains("orders");
        }
    }

    @FullTier
    @Test
    void aRedisThatForgetsWritesStopsStartUp() {
        try (RedisServer redis = RedisServer.withDefaults()) {
            withoutDatabase()
                    .withPropertyValues("idgen.redis.url=" + redis.uri())
                    .run(context -> assertThat(report(context)).contains("appendonly"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            idgen.stripes[0].table=a idgen.stripes[2].table=b               | from 0 without a gap
            idgen.stripes[0].tabel=a                                        | Unknown setting "idgen.stripes[0].tabel"
            idgen.stripes[0].table=a;b                                      | idgen.stripes[0].table is "a;b"
            idgen.stripes[0].password=sesame                                | idgen.stripes[0].url is missing
            idgen.stripes[0].url=jdbc:h2:mem: idgen.stripes[0].hash=h       | idgen.stripes[0].hash does not apply
            idgen.stripes[0].table=a idgen.redis.url=sesame                 | idgen.redis.url would have no effect
            idgen.redis.assume-durable=true                                 | idgen.redis.assume-durable would have no effect
            idgen.redis.url=sesame                                          | idgen.redis.url cannot be read
            """)
    void aMistakeStopsStartUp(String properties, String message) {
        application()
                .withPropertyValues(properties.split(" ", -1))
                .run(context -> assertThat(report(context)).contains(message).doesNotContain("sesame"));
    }
}
