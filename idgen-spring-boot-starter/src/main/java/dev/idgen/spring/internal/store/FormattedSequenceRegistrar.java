package dev.idgen.spring.internal.store;

import dev.idgen.FormattedSequence;
import dev.idgen.IdAllocator;
import dev.idgen.IdFormat;
import dev.idgen.internal.config.FormatSettings;
import dev.idgen.spring.internal.config.SetupException;
import dev.idgen.spring.internal.config.StarterSettings;
import java.time.Clock;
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
final class FormattedSequenceRegistrar implements ImportBeanDefinitionRegistrar {
    private final ConfigurableEnvironment environment;

    FormattedSequenceRegistrar(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        StarterSettings settings = StarterSettings.of(environment);
        for (String name : settings.properties().formats().keySet()) {
            // Now, so that a mistake stops start-up also where beans are lazy.
            formatOf(name, settings);
            String beanName = Conventions.attributeNameToPropertyName(name);
            if (registry.isBeanNameInUse(beanName)) {
                throw new SetupException(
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

    private static IdFormat formatOf(String name, StarterSettings settings) {
        String prefix = StarterSettings.FORMATS + name + ".";
        return SetupException.checking(() -> FormatSettings.parse(prefix, settings.under(prefix)));
    }

    /** Reads the properties anew, since with AOT only the bean's name is fixed at build time. */
    record Factory(String name, StarterSettings settings, IdAllocator allocator, ObjectProvider<Clock> clock)
            implements FactoryBean<FormattedSequence> {
        @Override
        public FormattedSequence getObject() {
            return allocator.formatted(formatOf(name, settings).withClock(clock.getIfUnique(Clock::systemUTC)));
        }

        @Override
        public Class<?> getObjectType() {
            return FormattedSequence.class;
        }
    }
}
