package dev.idgen.testing;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.AnnotationConsumer;

/** Reads {@link EngineSource}. */
final class EngineArguments implements ArgumentsProvider, AnnotationConsumer<EngineSource> {
    private List<Engine> engines = List.of();

    @Override
    public void accept(EngineSource source) {
        engines = List.of(source.value());
    }

    @Override
    @SuppressWarnings("deprecation") // The JUnit of Spring Boot 3.5 has only this method.
    public Stream<Arguments> provideArguments(ExtensionContext context) {
        if (engines.stream().noneMatch(Engine::isInThisTier)) {
            Tier.requireFull("one of " + engines);
        }
        return engines.stream().filter(Engine::isInThisTier).map(Arguments::of);
    }
}
