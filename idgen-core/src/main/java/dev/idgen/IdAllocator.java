package dev.idgen;

import dev.idgen.internal.access.Stripes;
import dev.idgen.internal.buffer.BufferContext;
import dev.idgen.internal.buffer.KeyRegistry;
import dev.idgen.internal.buffer.StartValueFetcher;
import dev.idgen.internal.buffer.WaitPolicy;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.runtime.AllocatorRuntime;
import dev.idgen.internal.runtime.AllocatorRuntime.State;
import dev.idgen.internal.runtime.PollTimer;
import dev.idgen.internal.runtime.TimeSource;
import dev.idgen.internal.source.KeyRange;
import dev.idgen.internal.source.SegmentSource;
import dev.idgen.internal.source.SourceContext;
import dev.idgen.internal.source.StoreHealth;
import dev.idgen.internal.source.StoreSource;
import dev.idgen.internal.stripe.StripedSource;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Hands out ids from memory, and reserves more from a {@link SegmentStore} in the background. A process needs one.
 *
 * <pre>{@code
 * try (IdAllocator ids = IdAllocator.create(JdbcSegmentStore.create(dataSource))) {
 *     long id = ids.sequence("orders").next();
 * }
 * }</pre>
 *
 * <p>An id is handed out only after its reservation is committed, so a crash loses the ids in memory and nothing else.
 */
public final class IdAllocator implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final SegmentStore store;
    private final KeyOptions defaults;
    private final Map<String, UnaryOperator<KeyOptions>> overrides;
    private final KeyRegistry keys = new KeyRegistry();
    private final AllocatorRuntime runtime;
    private final SegmentSource source;
    private final PollTimer timer;
    private final BufferContext bufferContext;
    private final ReentrantLock stateChange = new ReentrantLock();

    private IdAllocator(Builder builder) {
        this.store = builder.store;
        this.defaults = builder.defaults;
        this.overrides = Map.copyOf(builder.overrides);
        List<SegmentStore> stripes = Stripes.of(store);
        this.runtime = new AllocatorRuntime(
                defaults.settings().timeout(),
                Collections.max(
                        stripes.stream().map(SegmentStore::requestTimeout).toList()),
                builder.clock);
        SourceContext sourceContext = new SourceContext(
                runtime,
                builder.checkInterval,
                builder.application,
                key -> keys.find(key).map(IdSequence::buffer));
        this.source = stripes.size() == 1
                ? new StoreSource(stripes.get(0), sourceContext)
                : new StripedSource(stripes, sourceContext);
        this.timer = new PollTimer(runtime, builder.checkInterval, this::poll);
        StartValueFetcher startValues =
                builder.startValues == null ? null : new StartValueFetcher(builder.startValues, runtime);
        this.bufferContext = new BufferContext(
                source,
                runtime,
                new WaitPolicy(runtime, source.health(), startValues),
                builder.firstTimeout,
                startValues);
    }

    /** An allocator with the default settings. It closes {@code store} when it is closed itself. */
    public static IdAllocator create(SegmentStore store) {
        return builder(store).build();
    }

    public static Builder builder(SegmentStore store) {
        return new Builder(store);
    }

    /**
     * The one sequence of {@code key}. Does no I/O.
     *
     * @param key 1 to 128 characters; surrounding white space does not count, nor does letter case unless the
     *     counters are in another generator's table
     */
    public IdSequence sequence(String key) {
        return sequence(key, UnaryOperator.identity());
    }

    /** Business numbers such as {@code INV-20261231-000042}. Does no I/O; get it once and keep it. */
    public FormattedSequence formatted(IdFormat format) {
        runtime.requireOpen();
        if (format.hasDate() && store.isForeign()) {
            throw new IllegalArgumentException("The format " + format
                    + " needs a new counter for each date, and idgen starts none in another generator's"
                    + " table. Give it an allocator on idgen's own table.");
        }
        return new FormattedSequence(this, format);
    }

    IdSequence sequence(String key, UnaryOperator<KeyOptions> preset) {
        runtime.requireOpen();
        return keys.computeIfAbsent(Keys.nameIn(store, key), name -> {
            timer.start();
            UnaryOperator<KeyOptions> override =
                    overrides.getOrDefault(name.toLowerCase(Locale.ROOT), UnaryOperator.identity());
            return new IdSequence(name, override.apply(preset.apply(defaults)).settings(), bufferContext, timer);
        });
    }

    /** The keys in use and their sequences, as a live view that cannot be changed. */
    public Map<String, IdSequence> sequences() {
        return keys.inUse();
    }

    /**
     * Lets go of a key that is no longer needed, such as a dropped table's. Its ids in memory are lost. Whoever still
     * has the sequence can go on using it.
     */
    public void release(IdSequence sequence) {
        if (keys.release(sequence)) {
            sequence.buffer().discardIds();
        }
    }

    private CompletableFuture<?> poll() {
        keys.all().forEach(sequence -> sequence.buffer().onTick());
        boolean inUse = source.health().stream().anyMatch(StoreHealth::isInUse);
        return runtime.isRunning() && inUse ? source.poll() : CompletableFuture.completedFuture(null);
    }

    /** Throws unless the store can be reached and is set up well. Creates nothing. */
    public void checkStore() {
        store.check();
    }

    /** A snapshot of every key, from memory, ordered by key. */
    public List<SequenceStats> stats() {
        return sequences().values().stream()
                .map(IdSequence::stats)
                .sorted(Comparator.comparing(SequenceStats::key))
                .toList();
    }

    /** A snapshot of the store, or of each stripe in the order listed, from memory. */
    public List<StoreStats> storeStats() {
        return source.health().stream().map(StoreHealth::stats).toList();
    }

    /**
     * Drops every id that is held or in flight and closes the store's connections, so that copies of this process,
     * such as those restored from a checkpoint, share no ids. Callers wait for {@link #resume()} until their timeout.
     */
    public void suspend() {
        changeState(State.SUSPENDED, () -> {
            dropIdsAndWitness();
            store.disconnect();
        });
    }

    /** Ends a suspension. Does nothing otherwise. */
    public void resume() {
        changeState(
                State.RUNNING,
                () -> keys.all().forEach(sequence -> sequence.buffer().onTick()));
    }

    /**
     * Fails waiting and later callers, stops the threads and closes the store. Takes a few seconds at most, and up to
     * 20 more while it repairs a rewind.
     */
    @Override
    public void close() {
        changeState(State.CLOSED, () -> {
            try (store) {
                timer.wakeUp();
                dropIdsAndWitness();
                runtime.stopThreads(GRACE);
            }
        });
    }

    private void changeState(State next, Runnable action) {
        stateChange.lock();
        try {
            if (runtime.state() != next && runtime.state() != State.CLOSED) {
                if (next == State.RUNNING) {
                    source.resume();
                }
                runtime.enter(next);
                action.run();
            }
        } finally {
            stateChange.unlock();
        }
    }

    private void dropIdsAndWitness() {
        keys.all().forEach(sequence -> sequence.buffer().suspend());
        source.suspend().join();
    }

    /** Each method refuses a value outside its limits with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final SegmentStore store;
        private final Map<String, UnaryOperator<KeyOptions>> overrides = new HashMap<>();
        private KeyOptions defaults = KeyOptions.DEFAULTS;
        private Duration firstTimeout = CoreSettings.FIRST_TIMEOUT.defaultValue();
        private Duration checkInterval = CoreSettings.CHECK_INTERVAL.defaultValue();
        private String application = CoreSettings.APPLICATION.defaultValue();
        private @Nullable ToLongFunction<String> startValues;
        private TimeSource clock = TimeSource.SYSTEM;

        private Builder(SegmentStore store) {
            this.store = Objects.requireNonNull(store, "store");
        }

        /** How long a caller waits when no id is in memory. Default 5 s; from 1 ms to a day. */
        public Builder timeout(Duration time) {
            defaults = defaults.timeout(time);
            return this;
        }

        /**
         * How long callers wait for a key's first reservation, which may have to connect and create the table, if
         * that is longer than the timeout. Counted from the key's first call. Default 30 s; from 1 ms to a day.
         */
        public Builder firstTimeout(Duration time) {
            firstTimeout = CoreSettings.FIRST_TIMEOUT.check(time);
            return this;
        }

        /**
         * How long the ids in memory should last at the current demand. A longer runway rides out longer outages, and
         * leaves larger gaps at a restart. Default 60 s; from 1 ms to a day.
         */
        public Builder runway(Duration time) {
            defaults = defaults.runway(time);
            return this;
        }

        /**
         * The fewest ids in a segment; a larger step in the counter itself wins. Default 1000, or less for a key that
         * has fewer than 8 million ids; from 1 to 2^30.
         */
        public Builder step(long ids) {
            defaults = defaults.step(ids);
            return this;
        }

        /** Every key's largest id, such as 2^53 - 1 for JavaScript. Default {@link Long#MAX_VALUE}; at least 1. */
        public Builder maxValue(long id) {
            defaults = defaults.range(new KeyRange(CoreSettings.MAX_VALUE.check(id)));
            return this;
        }

        /**
         * How often the process polls each store for rewinds and raised floors, with one read. It also writes if a
         * counter has moved, and otherwise once a minute. Default 5 s; from 1 ms to a day.
         */
        public Builder checkInterval(Duration time) {
            checkInterval = CoreSettings.CHECK_INTERVAL.check(time);
            return this;
        }

        /** The name under which {@code idgen status} shows this process. Default: its main class or jar. */
        public Builder application(String name) {
            application = CoreSettings.APPLICATION.check(name);
            return this;
        }

        /**
         * Gives each key the value that its ids must exceed, such as its table's {@code max(id)}. The function is
         * called on one of idgen's threads before the key's first reservation, and again after each failure. If it
         * throws a {@link StoreSetupException}, the key's callers get that at once.
         */
        public Builder startAbove(ToLongFunction<String> valueForKey) {
            startValues = Objects.requireNonNull(valueForKey, "valueForKey");
            return this;
        }

        Builder clock(TimeSource source) {
            clock = source;
            return this;
        }

        /** Settings for one key, as in {@code key("invoices", options -> options.step(10))}. */
        public Builder key(String key, UnaryOperator<KeyOptions> override) {
            // Bad values should fail here, not at the key's first use.
            Objects.requireNonNull(override.apply(defaults), "The override returned null");
            overrides.merge(Keys.normalize(key), override, (first, then) -> first.andThen(then)::apply);
            return this;
        }

        /**
         * Does no I/O. The allocator closes the store when it is closed itself.
         *
         * @throws IllegalArgumentException if a key's start value leaves it no ids
         */
        public IdAllocator build() {
            overrides.forEach((key, override) -> override.apply(defaults).requireRoom(key));
            return new IdAllocator(this);
        }
    }
}
