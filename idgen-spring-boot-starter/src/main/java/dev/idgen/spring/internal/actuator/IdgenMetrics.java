package dev.idgen.spring.internal.actuator;

import dev.idgen.IdAllocator;
import dev.idgen.SequenceStats;
import dev.idgen.StoreStats;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** MeterGroup for each key and stripe. They show the allocator's statistics, so drawing an id costs nothing more. */
final class IdgenMetrics implements MeterBinder, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(IdgenMetrics.class);
    static final int MOST_KEYS = 1000;

    private final IdAllocator allocator;
    private final ScheduledExecutorService timer;

    IdgenMetrics(IdAllocator allocator) {
        this.allocator = allocator;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("idgen-metrics-");
        threads.setDaemon(true);
        this.timer = Executors.newSingleThreadScheduledExecutor(threads);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (int stripe = 0; stripe < allocator.storeStats().size(); stripe++) {
            bindStripe(registry, stripe);
        }
        KeyWatch keys = new KeyWatch(registry);
        keys.run();
        var unused = timer.scheduleWithFixedDelay(keys, 1, 1, TimeUnit.SECONDS);
    }

    /** Tagged by position, since a store learns its own name only when it connects. */
    private void bindStripe(MeterRegistry registry, int stripe) {
        new MeterGroup<>(
                        registry,
                        Tags.of("stripe", Integer.toString(stripe)),
                        () -> allocator.storeStats().get(stripe))
                .gauge(
                        "idgen.store.up",
                        null,
                        "1 if the store's last call succeeded and none is overdue",
                        store -> store.healthy() ? 1 : 0)
                .counter("idgen.store.reservations", "Segments that the store gave", StoreStats::reservations)
                .counter("idgen.store.failures", "Calls to the store that failed", StoreStats::failures)
                .counter("idgen.store.rewinds", "Times that the store had lost changes", StoreStats::rewinds);
    }

    private static MeterGroup<SequenceStats> bindKey(
            MeterRegistry registry, String key, Supplier<SequenceStats> latest) {
        return new MeterGroup<>(registry, Tags.of("key", key), latest)
                .counter("idgen.ids.issued", "Ids handed out", SequenceStats::issued)
                .gauge("idgen.ids.held", null, "Ids in memory", SequenceStats::held)
                .gauge(
                        "idgen.runway",
                        "seconds",
                        "How long the ids in memory last at the current demand",
                        SequenceStats::runwaySeconds)
                .gauge(
                        "idgen.range.used",
                        "ratio",
                        "The share of the key's range that is reserved",
                        StatsMaps::rangeUsed)
                .timer(
                        "idgen.reservations",
                        "Reservations that succeeded",
                        SequenceStats::reservations,
                        SequenceStats::reservationTime)
                .counter("idgen.reservation.failures", "Reservations that failed", SequenceStats::failures)
                .timer(
                        "idgen.waits",
                        "Calls that found too few ids in memory",
                        SequenceStats::waits,
                        SequenceStats::waitTime)
                .counter("idgen.timeouts", "Calls that gave up waiting", SequenceStats::timeouts)
                .counter(
                        "idgen.rewinds",
                        "Times that the counter was moved ahead after a rewind",
                        SequenceStats::rewinds);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** Keeps one registry's meters in step with the allocator's keys, which come and go. */
    private final class KeyWatch implements Runnable {
        private final MeterRegistry registry;
        private final Map<String, BoundKey> bound = new HashMap<>();
        private boolean warned;

        KeyWatch(MeterRegistry registry) {
            this.registry = registry;
        }

        @Override
        public void run() {
            Set<String> released = new HashSet<>(bound.keySet());
            for (SequenceStats stats : allocator.stats()) {
                released.remove(stats.key());
                update(stats);
            }
            released.forEach(
                    key -> Objects.requireNonNull(bound.remove(key)).meters().remove());
        }

        private void update(SequenceStats stats) {
            BoundKey key = bound.get(stats.key());
            if (key != null) {
                key.latest().set(stats);
            } else if (bound.size() < MOST_KEYS) {
                AtomicReference<SequenceStats> latest = new AtomicReference<>(stats);
                bound.put(stats.key(), new BoundKey(latest, bindKey(registry, stats.key(), latest::get)));
            } else if (!warned) {
                warned = true;
                log.warn(
                        "Only {} of idgen's keys get meters. The endpoint and the health indicator cover all.",
                        MOST_KEYS);
            }
        }
    }

    private record BoundKey(AtomicReference<SequenceStats> latest, MeterGroup<SequenceStats> meters) {}
}
