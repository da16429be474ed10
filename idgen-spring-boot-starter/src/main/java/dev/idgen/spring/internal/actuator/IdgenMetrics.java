package dev.idgen.spring.internal.actuator;

import dev.idgen.IdAllocator;
import dev.idgen.IdSequence;
import dev.idgen.SequenceStats;
import dev.idgen.StoreStats;
import dev.idgen.internal.config.Keys;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.support.TaskUtils;

/** Meters for each key and stripe. They show the allocator's statistics, so drawing an id costs nothing more. */
final class IdgenMetrics implements MeterBinder, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(IdgenMetrics.class);
    static final int MOST_KEYS = 1000;

    private final IdAllocator allocator;
    private final LongSupplier refusals;
    private final ScheduledExecutorService timer;

    IdgenMetrics(IdAllocator allocator, LongSupplier refusals) {
        this.refusals = refusals;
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
        new MeterGroup<>(registry, Tags.empty(), () -> refusals)
                .counter(
                        "idgen.mybatis.refusals",
                        "Calls of MyBatis statements that were refused",
                        LongSupplier::getAsLong);
        KeyWatch keys = new KeyWatch(registry);
        keys.run();
        // Without the handler, which logs, one error would end the schedule.
        var unused = timer.scheduleWithFixedDelay(
                TaskUtils.decorateTaskWithErrorHandler(keys, null, true), 1, 1, TimeUnit.SECONDS);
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

    private static void registerKey(MeterGroup<SequenceStats> meters) {
        meters.counter("idgen.ids.issued", "Ids handed out", SequenceStats::issued)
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
                .gauge(
                        "idgen.takeover.hole.used",
                        "ratio",
                        "During a takeover, the share of the ids below the ceiling that is reserved",
                        key -> key.holeUsed().orElse(0))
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
                        SequenceStats::rewinds)
                .counter(
                        "idgen.collisions",
                        "Times that an id was already taken in its table",
                        SequenceStats::collisions);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /**
     * Keeps one registry's meters in step with the allocator's keys, which come and go. It looks at no more than
     * {@link #MOST_KEYS} keys and reads no statistics; the meters do that when the registry asks them.
     */
    private final class KeyWatch implements Runnable {
        private final MeterRegistry registry;
        private final Map<IdSequence, MeterGroup<SequenceStats>> bound = new HashMap<>();
        private boolean warned;

        KeyWatch(MeterRegistry registry) {
            this.registry = registry;
        }

        @Override
        public void run() {
            Map<String, IdSequence> inUse = allocator.sequences();
            for (IdSequence sequence : List.copyOf(bound.keySet())) {
                if (!sequence.equals(inUse.get(sequence.key()))) {
                    Objects.requireNonNull(bound.remove(sequence)).remove();
                }
            }
            for (Iterator<IdSequence> keys = inUse.values().iterator(); keys.hasNext() && bound.size() < MOST_KEYS; ) {
                bound.computeIfAbsent(keys.next(), this::bind);
            }
            if (inUse.size() > MOST_KEYS && !warned) {
                warned = true;
                log.warn(
                        "Only {} of idgen's keys get meters. The endpoint and the health indicator cover all.",
                        MOST_KEYS);
            }
        }

        private MeterGroup<SequenceStats> bind(IdSequence sequence) {
            var meters = new MeterGroup<>(registry, Tags.of("key", sequence.key()), sequence::stats);
            try {
                registerKey(meters);
            } catch (RuntimeException e) {
                log.warn("The registry refuses the meters of the key {}.", Keys.quote(sequence.key()), e);
            }
            return meters;
        }
    }
}
