package dev.idgen.spring;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Reads {@code idgen.enabled} as strictly as any other setting, so that a typo does not switch idgen off. */
final class Enabled implements Condition {
    static boolean in(Environment environment) {
        return Binder.get(environment)
                .bind(StarterSettings.ENABLED.name(), String.class)
                .map(text -> SetupMistake.checking(() -> StarterSettings.ENABLED.parse(text)))
                .orElseGet(StarterSettings.ENABLED::defaultValue);
    }

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return in(context.getEnvironment());
    }
}
