package dev.idgen.spring;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.CoreSettings;
import dev.idgen.internal.Setting;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Conventions;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Declares a {@link FormattedSequence} bean for each name under {@code idgen.formats}. */
final class BusinessNumbers implements ImportBeanDefinitionRegistrar {
    private static final Setting<ZoneId> ZONE = new Setting<>(
            "zone", ZoneOffset.UTC, "a time zone, such as UTC or Europe/Berlin", BusinessNumbers::zone, zone -> true);

    private final ConfigurableEnvironment environment;

    BusinessNumbers(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        IdgenProperties properties = IdgenProperties.of(environment);
        Set<String> names = properties.under(StarterSettings.FORMATS).keySet().stream()
                .map(property -> property.substring(StarterSettings.FORMATS.length(), property.lastIndexOf('.')))
                .collect(Collectors.toCollection(TreeSet::new));
        for (String name : names) {
            // Now, so that a mistake stops start-up also where beans are lazy.
            formatOf(name, properties);
            String beanName = Conventions.attributeNameToPropertyName(name);
            if (registry.isBeanNameInUse(beanName)) {
                throw new SetupMistake(
                        StarterSettings.FORMATS + name + " declares the bean \"" + beanName
                                + "\", which exists already.",
                        "Give it another name.");
            }
            registry.registerBeanDefinition(
                    beanName,
                    BeanDefinitionBuilder.rootBeanDefinition(Factory.class)
                            .addConstructorArgValue(name)
                            .getBeanDefinition());
        }
    }

    private static IdFormat formatOf(String name, IdgenProperties properties) {
        String prefix = StarterSettings.FORMATS + name + ".";
        Map<String, String> given = properties.under(prefix);
        String template = given.get(prefix + "format");
        if (template == null) {
            throw new SetupMistake(
                    prefix + "format is missing.", "Set it to a template such as INV-{yyyyMMdd}-{000000}.");
        }
        String zone = given.get(prefix + "zone");
        String step = given.get(prefix + "step");
        try {
            IdFormat format = zone == null
                    ? IdFormat.of(template)
                    : IdFormat.of(template, ZONE.renamed(prefix + "zone").parse(zone));
            return step == null
                    ? format
                    : format.withStep(CoreSettings.STEP.renamed(prefix + "step").parse(step));
        } catch (IllegalArgumentException e) {
            throw new SetupMistake(String.valueOf(e.getMessage()), "Correct " + prefix + "format, .zone or .step.", e);
        }
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Reads the properties anew, since with AOT only the bean's name is fixed at build time. */
    record Factory(String name, IdgenProperties properties, IdAllocator allocator)
            implements FactoryBean<FormattedSequence> {
        @Override
        public FormattedSequence getObject() {
            return allocator.formatted(formatOf(name, properties));
        }

        @Override
        public Class<?> getObjectType() {
            return FormattedSequence.class;
        }
    }
}
