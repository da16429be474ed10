package dev.idgen.examples.guides;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.jdbc.JdbcSegmentStore;
import dev.idgen.spring.IdgenAutoConfiguration;
import dev.idgen.spring.internal.config.StarterSettings;
import dev.idgen.testing.Engine;
import dev.idgen.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The files of this example do what the guides say. */
class GuidesTest {
    private static final long RAISED = 5_000_000;

    @AutoClose
    private final TestDatabase database = Engine.H2.newDatabase();

    static List<Path> settings() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("settings"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("settings")
    void theStarterAcceptsTheSettings(Path file) throws IOException {
        assertThat(StarterSettings.of(environmentOf(file)).under("idgen.")).isNotEmpty();
    }

    @Test
    void aNamedFormatBecomesABean() throws IOException {
        try (var context = new AnnotationConfigApplicationContext()) {
            context.setEnvironment(environmentOf(Path.of("settings/named-format.yaml")));
            context.registerBean(DataSource.class, database::unpooled);
            context.register(IdgenAutoConfiguration.class, Invoices.class);
            context.refresh();

            assertThat(context.getBean(Invoices.class).nextNumber()).matches("INV-\\d{8}-000001");
        }
    }

    @Test
    void aNewKeyStartsAt1AndContinuesWithTheNextSegment() {
        assertThat(Tickets.drawOne(database.unpooled())).isEqualTo(1);
        assertThat(Tickets.drawOne(database.unpooled())).isEqualTo(1001);
    }

    @Test
    void aRunningNodeFollowsTheRaisedCounter() {
        try (IdAllocator node = startNode()) {
            IdSequence orders = node.sequence("orders");
            orders.next();

            database.execute(statement("raise a counter"));

            // Too few draws to use up the segment, so only the floor can move the node.
            await().atMost(Duration.ofSeconds(50)).until(() -> orders.next() > RAISED);
        }
    }

    @Test
    void aKeyWithoutACounterStartsAboveTheInsertedOne() {
        try (IdAllocator node = startNode()) {
            node.sequence("other").next();

            database.execute(statement("create a raised counter"));

            assertThat(node.sequence("orders").next()).isEqualTo(RAISED + 1);
        }
    }

    @Test
    void theUpgradeQueryFindsTheKeysAndNoneOfIdgensRecords() {
        try (IdAllocator node = startNode()) {
            node.sequence("orders").next();

            assertThat(new JdbcTemplate(database.unpooled())
                            .queryForList(statement("list the keys in use"), String.class))
                    .containsExactly("orders");
        }
    }

    private IdAllocator startNode() {
        return IdAllocator.builder(JdbcSegmentStore.create(database.unpooled()))
                .checkInterval(Duration.ofMillis(50))
                .build();
    }

    private static String statement(String title) {
        return Pattern.compile("-- " + title + "\\R([^;]+)")
                .matcher(contentOf(new File("queries.sql"), UTF_8))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static ConfigurableEnvironment environmentOf(Path file) throws IOException {
        PropertySourceLoader loader = file.toString().endsWith(".yaml")
                ? new YamlPropertySourceLoader()
                : new PropertiesPropertySourceLoader();
        ConfigurableEnvironment environment = new StandardEnvironment();
        String withPasswords = Files.readString(file).replaceAll("\\$\\{\\w+_PASSWORD}", "secret");
        loader.load(file.toString(), new ByteArrayResource(withPasswords.getBytes(UTF_8)))
                .forEach(environment.getPropertySources()::addFirst);
        ConfigurationPropertySources.attach(environment);
        return environment;
    }
}
