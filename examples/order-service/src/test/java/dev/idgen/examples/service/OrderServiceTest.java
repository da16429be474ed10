package dev.idgen.examples.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idgen.testing.Engine;
import dev.idgen.testing.FullTier;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OrderServiceTest {
    private static final String SKIP = "{\"skipPast\": 9000}";

    @Test
    void startsOnH2AndShowsItsState() throws Exception {
        try (Instance service = new Instance()) {
            assertThat(List.of(service.order("jpa", "Ada"), service.order("mybatis", "Bob")))
                    .containsExactly(1L, 2L);
            assertThat(service.json("/orders/2").get("customer").asString()).isEqualTo("Bob");
            assertThat(service.post("/orders/jpa?customer=", "").statusCode()).isEqualTo(400);

            assertThat(service.json("/actuator/health")
                            .at("/components/idgen/status")
                            .asString())
                    .isEqualTo("UP");
            assertThat(service.json("/actuator/idgen").at("/keys/orders/issued").asLong())
                    .isEqualTo(2);
            assertThat(service.json("/actuator/idgen/Orders").get("issued").asLong())
                    .isEqualTo(2);
            assertThat(service.get("/actuator/idgen/unused").statusCode()).isEqualTo(404);
            assertThat(service.post("/actuator/idgen/orders", SKIP).statusCode())
                    .isEqualTo(405);
            assertThat(service.order("jpa", "Cy")).isEqualTo(3);

            await().untilAsserted(() ->
                    assertThat(service.get("/actuator/prometheus").body()).contains(documentedMetrics()));
        }
    }

    /** The alert rules have whole Prometheus names. The manual has meters, to which Prometheus adds a suffix. */
    private static List<String> documentedMetrics() throws IOException {
        return Stream.concat(
                        find("\\bidgen_\\w+", "alerts.yaml").map(name -> "# TYPE " + name + " "),
                        find("(?<=`)idgen\\.[a-z.]+(?=`)", "../../docs/reference/monitoring.md")
                                .map(meter -> meter.replace('.', '_')))
                .toList();
    }

    private static Stream<String> find(String regex, String file) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(Path.of(file)))
                .results()
                .map(MatchResult::group);
    }

    @FullTier
    @Test
    void runsOnPostgreSqlAndSkipsOnceThatIsAllowed() throws Exception {
        try (TestDatabase database = Engine.POSTGRESQL.newDatabase();
                Instance service = Instance.on(
                        database,
                        "spring.profiles.active=postgresql",
                        "spring.jpa.defer-datasource-initialization=true",
                        "management.endpoint.idgen.access=unrestricted")) {
            assertThat(service.order("mybatis", "Ada")).isEqualTo(1);
            var refusal = service.post("/actuator/idgen/odrers", SKIP);
            assertThat(refusal.statusCode()).isEqualTo(400);
            assertThat(refusal.body()).contains("Check the spelling");
            assertThat(service.get("/actuator/idgen/odrers").statusCode()).isEqualTo(404);
            assertThat(service.post("/actuator/idgen/orders", SKIP).statusCode())
                    .isEqualTo(200);
            assertThat(service.order("jpa", "Bob")).isGreaterThan(9000);
        }
    }

    @FullTier
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void twoInstancesWithTinyPoolsServeFiftyClientsWithoutErrorOrDuplicate() throws Exception {
        // A small step and runway, so that refills happen while callers hold both connections.
        String[] settings = {
            "spring.profiles.active=mysql",
            "spring.datasource.hikari.maximum-pool-size=2",
            "idgen.step=10",
            "idgen.runway=100ms",
            "idgen.timeout=20s"
        };
        ExecutorService clients = Executors.newFixedThreadPool(50);
        try (TestDatabase database = Engine.MYSQL.newDatabase();
                Instance first = Instance.on(database, settings);
                Instance second = Instance.on(database, settings)) {
            List<Callable<Long>> orders = IntStream.range(0, 5000)
                    .<Callable<Long>>mapToObj(n ->
                            () -> (n % 2 == 0 ? first : second).order(n % 4 < 2 ? "jpa" : "mybatis", "c" + n))
                    .toList();
            Set<Long> ids = new TreeSet<>();
            for (Future<Long> id : clients.invokeAll(orders)) {
                ids.add(id.get());
            }
            assertThat(first.json("/actuator/idgen").at("/tables/served/orders").asString())
                    .isEqualTo("the key \"orders\"");
            assertThat(ids).hasSize(5000);
            assertThat(database.queryLongs("select id from orders order by id")).isEqualTo(List.copyOf(ids));
        } finally {
            clients.shutdownNow();
        }
    }
}
