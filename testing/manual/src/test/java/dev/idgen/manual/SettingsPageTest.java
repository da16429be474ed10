package dev.idgen.manual;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.hibernate.internal.HibernateSettings;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Setting;
import dev.idgen.redis.internal.RedisSettings;
import dev.idgen.spring.internal.config.IdgenProperties;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.ResolvableType;

/** The settings page lists exactly the settings that the modules read. */
class SettingsPageTest {
    /** The starter passes this to Hibernate. Users never set it. */
    private static final String INTERNAL = "idgen.allocator-settings";

    private static final Map<String, String> DEFAULT_BY_NAME = readPage();

    @Test
    void listsEverySettingAndNoOther() {
        Set<String> springProperties = propertiesOf("idgen", ResolvableType.forClass(IdgenProperties.class))
                .collect(toSet());
        Stream<String> declared = Stream.of(
                        "core", "hibernate", "mybatis", "redis", "spring-boot-starter", "shardingsphere")
                .flatMap(module ->
                        inSources(module, "(?:Setting<.*>|static final String) \\w+ =[^;\"]*\"(idgen\\.[^\"]*)\""))
                .filter(name -> !name.equals(INTERNAL) && !isPrefix(name, springProperties));
        Stream<String> ofKeyGenerator = inSources("shardingsphere", "static final String \\w+ = \"([a-z-]+)\"");

        assertThat(DEFAULT_BY_NAME.keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.of(springProperties.stream(), declared, ofKeyGenerator)
                        .flatMap(names -> names)
                        .collect(toSet()));
    }

    @Test
    void showsTheRealDefaults() {
        Stream<Setting<?>> settings =
                Stream.of(CoreSettings.ALL, RedisSettings.ALL).flatMap(List::stream);
        assertThat(Stream.concat(settings, Stream.of(HibernateSettings.REPLACE)))
                .allSatisfy(setting -> {
                    Object shown = setting.parse(DEFAULT_BY_NAME.getOrDefault(setting.name(), "missing"));
                    assertThat(shown).as(setting.name()).isEqualTo(setting.defaultValue());
                });
    }

    /** A row may continue a name with further endings, as in {@code `idgen.datasource.url`, `.username`}. */
    private static Map<String, String> readPage() {
        Map<String, String> defaults = new HashMap<>();
        String page = Manual.read(Manual.ROOT.resolve("docs/reference/settings.md"));
        Manual.find("(?m)^\\| `(.+?)` \\| (.+?) \\|", page).forEach(row -> {
            String names = row.group(1).replaceAll("<\\w+>", "*");
            String first = names.replaceFirst("`.*", "");
            for (String name : names.split("`, `", -1)) {
                String whole = name.startsWith(".") ? first.substring(0, first.lastIndexOf('.')) + name : name;
                defaults.put(whole, row.group(2).replace("`", "").replaceFirst("^None$", ""));
            }
        });
        return defaults;
    }

    private static Stream<String> propertiesOf(String name, ResolvableType type) {
        if (type.toClass().isRecord()) {
            return Stream.of(type.toClass().getRecordComponents()).flatMap(part -> propertiesOf(name, part));
        } else if (type.asMap().getGeneric(1).toClass().isRecord()) {
            return propertiesOf(name + ".*", type.getGeneric(1));
        } else if (type.asCollection().getGeneric(0).toClass().isRecord()) {
            return propertiesOf(name + "[n]", type.getGeneric(0));
        }
        return Stream.of(name);
    }

    private static Stream<String> propertiesOf(String section, RecordComponent part) {
        return propertiesOf(
                section + "." + DataObjectPropertyName.toDashedForm(part.getName()),
                ResolvableType.forType(part.getGenericType()));
    }

    private static Stream<String> inSources(String module, String regex) {
        return Manual.filesUnder("idgen-" + module + "/src/main/java")
                .flatMap(file -> Manual.find(regex, Manual.read(file)))
                .map(constant -> constant.group(1));
    }

    /** Such as {@code idgen.keys.} or {@code idgen.stripes}, which are only the beginning of a name. */
    private static boolean isPrefix(String constant, Set<String> names) {
        return constant.endsWith(".") || names.stream().anyMatch(name -> name.startsWith(constant + "["));
    }
}
