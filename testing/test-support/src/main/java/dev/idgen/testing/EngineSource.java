package dev.idgen.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.provider.ArgumentsSource;

/**
 * Gives a parameterized test those of these engines that {@linkplain Engine#isInThisTier() this tier has}. A test that
 * lists only servers also needs {@link FullTier}.
 */
@ArgumentsSource(EngineArguments.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface EngineSource {
    Engine[] value();
}
