package dev.idgen.spring.internal.config;

import dev.idgen.internal.config.Setting;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Reads {@code idgen.enabled} as strictly as any other setting, so that a typo does not switch idgen off. */
public final class EnabledCondition implements Condition {

    public static final Setting<Boolean> ENABLED = Setting.flag("idgen.enabled", true);

    public static boolean in(Environment environment) {
        return Binder.get(environment)
                .bind(ENABLED.name(), String.class)
                .map(text -> SetupException.checking(() -> ENABLED.parse(text)))
                .orElseGet(ENABLED::defaultValue);
    }

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return in(context.getEnvironment());
    }
}
