package dev.idgen.spring;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.config.FormatSettings;
import java.time.Clock;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Conventions;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Declares a {@link FormattedSequence} bean for each name under {@code idgen.formats}. */
final class BusinessNumbers implements ImportBeanDefinitionRegistrar {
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
            BeanDefinition bean = BeanDefinitionBuilder.rootBeanDefinition(Factory.class)
                    .addConstructorArgValue(name)
                    .addDependsOn(InitializationOrder.GATE)
                    .getBeanDefinition();
            // Or a search by type, such as MyBatis's for its factory, would create it before it can be autowired.
            bean.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, FormattedSequence.class);
            registry.registerBeanDefinition(beanName, bean);
        }
    }

    private static IdFormat formatOf(String name, IdgenProperties properties) {
        String prefix = StarterSettings.FORMATS + name + ".";
        return SetupMistake.checking(() -> FormatSettings.parse(prefix, properties.under(prefix)));
    }

    /** Reads the properties anew, since with AOT only the bean's name is fixed at build time. */
    record Factory(String name, IdgenProperties properties, IdAllocator allocator, ObjectProvider<Clock> clock)
            implements FactoryBean<FormattedSequence> {
        @Override
        public FormattedSequence getObject() {
            return allocator.formatted(formatOf(name, properties).withClock(clock.getIfUnique(Clock::systemUTC)));
        }

        @Override
        public Class<?> getObjectType() {
            return FormattedSequence.class;
        }
    }
}
