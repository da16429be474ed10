package dev.idgen.spring.internal.actuator;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Meters with the same tags that read one source of statistics. */
final class MeterGroup<T> {
    private final MeterRegistry registry;
    private final Tags tags;
    private final Supplier<T> source;
    private final List<Meter> meters = new ArrayList<>();

    MeterGroup(MeterRegistry registry, Tags tags, Supplier<T> source) {
        this.registry = registry;
        this.tags = tags;
        this.source = source;
    }

    MeterGroup<T> gauge(String name, @Nullable String unit, String description, ToDoubleFunction<T> value) {
        // Micrometer holds the measured object weakly; the functions keep the source alive by referring to this.
        return add(Gauge.builder(name, source, ignored -> value.applyAsDouble(source.get()))
                .baseUnit(unit)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    MeterGroup<T> counter(String name, String description, ToDoubleFunction<T> count) {
        return add(FunctionCounter.builder(name, source, ignored -> count.applyAsDouble(source.get()))
                .description(description)
                .tags(tags)
                .register(registry));
    }

    MeterGroup<T> timer(String name, String description, ToLongFunction<T> count, Function<T, Duration> total) {
        return add(FunctionTimer.builder(
                        name,
                        source,
                        ignored -> count.applyAsLong(source.get()),
                        ignored -> total.apply(source.get()).toNanos(),
                        TimeUnit.NANOSECONDS)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    private MeterGroup<T> add(Meter meter) {
        meters.add(meter);
        return this;
    }
}
