package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import com.alibaba.druid.pool.DruidDataSource;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.idgen.hibernate.SegmentIdGenerator;
import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.redis.internal.RedisSettings;
import dev.idgen.spring.internal.aot.IdgenRuntimeHints;
import dev.idgen.spring.internal.config.SetupFailureAnalyzer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.plugin.Plugin;
import org.hibernate.event.spi.PreUpsertEvent;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.io.support.SpringFactoriesLoader;

class PackagingTest {
    @Test
    void theIdeMetadataDescribesEverySettingWithItsRealDefault() throws IOException {
        JsonNode metadata = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile());
        Map<String, JsonNode> byName = new HashMap<>();
        metadata.get("properties")
                .forEach(property -> byName.put(property.get("name").asText(), property));
        assertThat(byName)
                .containsKeys("idgen.keys", "idgen.mybatis.tables")
                .allSatisfy((name, property) -> assertThat(
                                property.path("description").asText())
                        .as(name)
                        .isNotBlank());
        Stream.of(CoreSettings.ALL, HibernateSettings.ALL, RedisSettings.ALL)
                .flatMap(List::stream)
                .forEach(setting -> {
                    assertThat(byName).containsKey(setting.name());
                    Object shown = setting.parse(
                            byName.get(setting.name()).path("defaultValue").asText());
                    assertThat(shown).as("the default of %s", setting.name()).isEqualTo(setting.defaultValue());
                });
    }

    @Test
    void hintsCoverWhatIsReachedByName() {
        RuntimeHints hints = new RuntimeHints();
        new IdgenRuntimeHints().registerHints(hints, getClass().getClassLoader());
        assertThat(hints)
                .matches(resource().forResource("dev/idgen/jdbc/postgresql.sql"))
                .matches(reflection().onMethod(DruidDataSource.class, "init").invoke())
                .matches(reflection().onType(SegmentIdGenerator.class))
                .matches(reflection().onType(PreUpsertEvent.class))
                .matches(reflection().onField(Plugin.class, "target"))
                .matches(proxies().forInterfaces(Executor.class));
    }

    @Test
    void bootFindsTheFailureAnalyzer() {
        List<FailureAnalyzer> analyzers = SpringFactoriesLoader.forDefaultResourceLocation()
                .load(FailureAnalyzer.class, (type, name, needsArguments) -> {});
        assertThat(analyzers).hasAtLeastOneElementOfType(SetupFailureAnalyzer.class);
    }
}
