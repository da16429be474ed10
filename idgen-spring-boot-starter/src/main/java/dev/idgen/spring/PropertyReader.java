package dev.idgen.spring;

import dev.idgen.internal.config.Setting;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Collects an environment's {@code idgen.*} properties as text, with Spring's precedence and placeholders. */
final class PropertyReader {
    private static final Logger log = LoggerFactory.getLogger(IdgenAutoConfiguration.class);
    private static final Pattern OURS = Pattern.compile("(?i)idgen[.\\[].+");
    private static final Pattern OUR_VARIABLE = Pattern.compile("(?i)idgen_\\w+");

    /** A YAML heading with nothing under it. */
    private static final Pattern SECTION = Pattern.compile(
            "(?i)idgen\\.(keys(\\.[^.]+)?|formats|jdbc|datasource|redis|mybatis(\\.formats)?|hibernate)");

    /** Other variables may be the application's placeholders, or what Kubernetes sets for a service named idgen. */
    private static final Pattern SURELY_A_SETTING =
            Pattern.compile("(?i)idgen_(keys|formats|jdbc|datasource|stripes|hibernate|mybatis)_.+");

    private PropertyReader() {}

    /** Unknown names are kept as they were written, for {@code Settings} to refuse. */
    static Map<String, String> read(ConfigurableEnvironment environment) {
        Map<String, String> values = new TreeMap<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
                Map<String, String> found = read(source);
                // As with any list in Boot, the first source that has stripes gives all of them.
                if (values.keySet().stream().anyMatch(PropertyReader::isOfStripes)) {
                    found.keySet().removeIf(PropertyReader::isOfStripes);
                }
                found.forEach(values::putIfAbsent);
            }
        }
        values.remove(StarterSettings.STRIPES, "");
        values.replaceAll((name, value) -> environment.resolvePlaceholders(value));
        return values;
    }

    private static boolean isOfStripes(String name) {
        return name.startsWith(StarterSettings.STRIPES);
    }

    private static Map<String, String> read(PropertySource<?> source) {
        Map<String, String> values = new HashMap<>();
        if (source instanceof EnumerablePropertySource<?> listed) {
            boolean variables = source instanceof SystemEnvironmentPropertySource;
            for (String name : inListOrder(listed.getPropertyNames())) {
                if (OURS.matcher(name).matches()) {
                    addProperty(name, source.getProperty(name), values);
                } else if (variables && OUR_VARIABLE.matcher(name).matches()) {
                    addVariable(name, source.getProperty(name), values);
                }
            }
        }
        addUnlisted(source, values);
        return values;
    }

    /** Sources such as the system's keep no order. The sort is stable, so a map's entries stay as they were written. */
    private static List<String> inListOrder(String[] names) {
        Pattern index = Pattern.compile("[\\[_](\\d{1,9})[]_]?$");
        return Arrays.stream(names)
                .sorted(Comparator.comparingInt(name -> {
                    Matcher found = index.matcher(name);
                    return found.find() ? Integer.parseInt(found.group(1)) : -1;
                }))
                .toList();
    }

    private static void addProperty(String name, @Nullable Object value, Map<String, String> values) {
        if (value != null
                && !(value.toString().isEmpty() && SECTION.matcher(name).matches())) {
            add(RelaxedName.ofProperty(name).orElseGet(() -> RelaxedName.whole(name)), value, values);
        }
    }

    private static void addVariable(String variable, @Nullable Object value, Map<String, String> values) {
        Optional<RelaxedName> name = RelaxedName.ofVariable(variable);
        if (name.isPresent()) {
            add(name.get(), Objects.requireNonNullElse(value, ""), values);
        } else if (SURELY_A_SETTING.matcher(variable).matches()) {
            throw new IllegalArgumentException("The environment variable " + variable + " is no setting of idgen's.");
        } else {
            log.warn("The environment variable {} is no setting of idgen's, and idgen ignores it.", variable);
        }
    }

    private static void add(RelaxedName name, Object value, Map<String, String> values) {
        if (name.itemPrefix() == null) {
            values.put(name.name(), value.toString());
        } else {
            values.merge(name.name(), name.itemPrefix() + value, (items, item) -> items + "," + item);
        }
    }

    /** For sources that cannot list their names, and variables under the application's environment prefix. */
    private static void addUnlisted(PropertySource<?> source, Map<String, String> values) {
        ConfigurationPropertySource relaxed = ConfigurationPropertySource.from(source);
        if (relaxed == null) {
            return;
        }
        for (Setting<?> setting : StarterSettings.ALL) {
            ConfigurationProperty found =
                    relaxed.getConfigurationProperty(ConfigurationPropertyName.of(setting.name()));
            if (found != null) {
                values.putIfAbsent(setting.name(), found.getValue().toString());
            }
        }
    }
}
