package dev.idgen.spring.internal.config;

import dev.idgen.internal.config.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Runs Boot's binder over the environment, with the names of {@link MapEntries} in brackets, and refuses names that it
 * does not bind. Boot's own check for such names passes over environment variables, and prints the values.
 */
final class PropertyBinder {

    private static final Bindable<IdgenProperties> TARGET = Bindable.of(IdgenProperties.class);
    private static final Pattern OURS = Pattern.compile("(?i)idgen[.\\[].+");
    private static final Pattern OUR_VARIABLE = Pattern.compile("(?i)idgen_\\w+");
    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^a-z0-9]");

    /** What YAML gives as a property with an empty value when nothing stands under it. */
    private static final Pattern HEADING = Pattern.compile(
            "(?i)idgen\\.(keys(\\.[^.]+)?|formats|jdbc|datasource|redis|mybatis(\\.formats|-plus)?|hibernate)");

    /** Other variables may be the application's placeholders, or what Kubernetes sets for a service named idgen. */
    private static final Pattern SURELY_A_SETTING =
            Pattern.compile("(?i)idgen_(keys|formats|jdbc|datasource|stripes|hibernate|mybatis|mybatisplus)_.+");

    private final ConfigurableEnvironment environment;
    private final PlaceholdersResolver placeholders;
    private final Set<String> ignoredVariables = new TreeSet<>();

    PropertyBinder(ConfigurableEnvironment environment) {
        this.environment = environment;
        this.placeholders = new PropertySourcesPlaceholdersResolver(environment);
    }

    /** Throws an {@link IllegalArgumentException} that names an unknown property or a bad value. */
    IdgenProperties bind() {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
                sources.addAll(adapt(source));
            }
        }
        try {
            IdgenProperties bound = new Binder(sources, placeholders).bindOrCreate(IdgenProperties.PREFIX, TARGET);
            refuseTwoSpellings(bound.formats().keySet());
            return bound;
        } catch (BindException e) {
            throw new IllegalArgumentException(e.getName() + " cannot be read: "
                    + NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }

    /** The {@code IDGEN_*} variables that {@link #bind} has passed over. */
    Set<String> ignoredVariables() {
        return ignoredVariables;
    }

    /** They would make two beans, and the one that was meant as an override would go unused. */
    private static void refuseTwoSpellings(Set<String> formats) {
        Map<String, String> byLetters = new HashMap<>();
        for (String name : formats) {
            String other = byLetters.put(name.replace("-", ""), name);
            if (other != null) {
                throw new SetupException(
                        "idgen.formats has both " + Keys.quote(other) + " and " + Keys.quote(name) + ".",
                        "Break the words in the same places. In an environment variable, invoice-numbers is"
                                + " IDGEN_FORMATS_INVOICE_NUMBERS_FORMAT.");
            }
        }
    }

    private List<ConfigurationPropertySource> adapt(PropertySource<?> source) {
        if (!(source instanceof EnumerablePropertySource<?> listed)) {
            return asBootReadsIt(source).toList();
        }
        boolean hasVariables = source instanceof SystemEnvironmentPropertySource;
        Map<String, Object> properties = new LinkedHashMap<>();
        Map<String, Object> variables = new LinkedHashMap<>();
        for (String name : listed.getPropertyNames()) {
            boolean variable = hasVariables && OUR_VARIABLE.matcher(name).matches();
            Object value = variable || OURS.matcher(name).matches() ? source.getProperty(name) : null;
            if (value != null
                    && !(value.toString().isEmpty() && HEADING.matcher(name).matches())) {
                MapEntries.of(name, value.toString(), variable, environment::resolvePlaceholders)
                        .ifPresentOrElse(
                                properties::putAll,
                                () -> (variable ? variables : properties).put(name, value.toString()));
            }
        }
        List<ConfigurationPropertySource> adapted = new ArrayList<>();
        if (!properties.isEmpty()) {
            adapted.add(new MapConfigurationPropertySource(properties));
            unboundNames(adapted.get(0), properties.keySet()).forEach(PropertyBinder::refuseProperty);
        }
        if (!variables.isEmpty()) {
            ConfigurationPropertySource relaxed =
                    Objects.requireNonNull(ConfigurationPropertySource.from(new SystemEnvironmentPropertySource(
                            StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables)));
            adapted.add(relaxed);
            unboundNames(relaxed, variables.keySet()).forEach(this::refuseOrIgnoreVariable);
        }
        if (hasVariables) {
            // Only the source itself knows the application's environment prefix, as in SHOP_IDGEN_STEP.
            asBootReadsIt(source)
                    .map(all -> properties.isEmpty() ? all : all.filter(name -> !MapEntries.isInMap(name)))
                    .forEach(adapted::add);
        }
        return adapted;
    }

    private static Stream<ConfigurationPropertySource> asBootReadsIt(PropertySource<?> source) {
        return StreamSupport.stream(
                ConfigurationPropertySources.from(List.of(source)).spliterator(), false);
    }

    /** Binds the source alone, since a property that another source overrides is not unknown. */
    private List<String> unboundNames(ConfigurationPropertySource source, Set<String> names) {
        Set<String> bound = new HashSet<>();
        BindHandler recorder = new BindHandler() {
            @Override
            public @Nullable Object onFailure(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) {
                return null;
            }

            @Override
            public void onFinish(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, @Nullable Object result) {
                ConfigurationProperty property = context.getConfigurationProperty();
                if (property != null) {
                    bound.add(letters(property.getName().toString()));
                }
            }
        };
        new Binder(List.of(source), placeholders).bind(IdgenProperties.PREFIX, TARGET, recorder);
        return names.stream().filter(name -> !bound.contains(letters(name))).toList();
    }

    private static String letters(String name) {
        return NOT_ALPHANUMERIC.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    private static void refuseProperty(String name) {
        throw new SetupException(
                "Unknown setting " + Keys.quote(name) + ".",
                name.matches(".*\\[\\d+].*")
                        ? "Check its spelling. Number a list's items from 0 without a gap, all in one file."
                        : "Check its spelling.");
    }

    private void refuseOrIgnoreVariable(String name) {
        if (SURELY_A_SETTING.matcher(name).matches()) {
            throw new SetupException(
                    "The environment variable " + name + " is no setting of idgen's.",
                    "Check its spelling: idgen.jdbc.create-table is IDGEN_JDBC_CREATETABLE, and a list's items are"
                            + " numbered from 0 without a gap.");
        }
        ignoredVariables.add(name);
    }
}
