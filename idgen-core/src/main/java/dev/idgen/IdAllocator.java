package dev.idgen;

import dev.idgen.Lanes.Phase;
import dev.idgen.internal.config.CoreSettings;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;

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
    private final Duration checkInterval;
    private final Map<String, IdSequence> sequences = new ConcurrentHashMap<>();
    private final Lanes lanes;
    private final List<Lookout> lookouts;
    private final AtomicBoolean ticking = new AtomicBoolean();
    private final ReentrantLock phaseChange = new ReentrantLock();

    private IdAllocator(Builder builder) {
        this.store = builder.store;
        this.defaults = builder.defaults;
        this.overrides = Map.copyOf(builder.overrides);
        this.checkInterval = builder.checkInterval;
        this.lanes = new Lanes(store.stripes(), defaults.timeout, builder.firstTimeout);
        Relay relay = new Relay(lanes, sequences);
        this.lookouts = lanes.all().stream()
                .map(lane -> new Lookout(lane, lanes, relay, sequences))
                .toList();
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
        lanes.requireOpen();
        if (format.hasDate() && store.isForeign()) {
            throw new IllegalArgumentException("The format " + format
                    + " needs a new counter for each date, and idgen starts none in another generator's"
                    + " table. Give it an allocator on idgen's own table.");
        }
        return new FormattedSequence(this, format);
    }

    IdSequence sequence(String key, UnaryOperator<KeyOptions> preset) {
        lanes.requireOpen();
        return sequences.computeIfAbsent(
                store.isForeign() ? Keys.check(key) : Keys.normalize(key),
                name -> newSequence(name, preset.apply(defaults)));
    }

    /** Frees the key's memory. Callers who still have the sequence are served, but it no longer refills ahead. */
    void release(IdSequence sequence) {
        if (sequences.remove(sequence.key(), sequence)) {
            sequence.supply().release();
        }
    }

    private IdSequence newSequence(String key, KeyOptions options) {
        if (sequences.size() >= CoreSettings.MOST_KEYS) {
            throw new IdGenException("Cannot add the key \"" + key + "\": an allocator holds at most "
                    + CoreSettings.MOST_KEYS + " keys. Look for keys that are built from row data.");
        }
        if (ticking.compareAndSet(false, true)) {
            scheduleTick();
        }
        UnaryOperator<KeyOptions> override =
                overrides.getOrDefault(key.toLowerCase(Locale.ROOT), UnaryOperator.identity());
        return new IdSequence(key, override.apply(options), lanes);
    }

    private void scheduleTick() {
        var unused = lanes.schedule(this::tick, checkInterval);
    }

    private void tick() {
        scheduleTick();
        if (lanes.isRunning()) {
            // Until a key is used, the store may not be ready: a migration tool may still be running.
            if (lanes.all().stream().anyMatch(lane -> lane.ledger().isInUse())) {
                lookouts.forEach(Lookout::look);
            }
            sequences.values().forEach(sequence -> sequence.supply().review());
        }
    }

    /** Throws unless the store can be reached and is set up well. Creates nothing. */
    public void checkStore() {
        store.check();
    }

    /** A snapshot of every key, from memory, ordered by key. */
    public List<SequenceStats> stats() {
        return sequences.values().stream()
                .map(IdSequence::stats)
                .sorted(Comparator.comparing(SequenceStats::key))
                .toList();
    }

    /** A snapshot of the store, or of each stripe in the order listed, from memory. */
    public List<StoreStats> storeStats() {
        return lanes.all().stream().map(Lane::stats).toList();
    }

    /**
     * Drops every id that is held or in flight and closes the store's connections, so that copies of this process,
     * such as those restored from a checkpoint, share no ids. Callers wait for {@link #resume()} until their timeout.
     */
    public void suspend() {
        changePhase(Phase.SUSPENDED, () -> {
            dropEverything();
            store.disconnect();
        });
    }

    /** Ends a suspension. Does nothing otherwise. */
    public void resume() {
        changePhase(
                Phase.RUNNING,
                () -> sequences.values().forEach(sequence -> sequence.supply().review()));
    }

    /**
     * Fails waiting and later callers, stops the threads and closes the store. Takes a few seconds at most, and up to
     * 20 more while it repairs a rewind.
     */
    @Override
    public void close() {
        changePhase(Phase.CLOSED, () -> {
            try (store) {
                dropEverything();
                lanes.stopThreads(GRACE);
            }
        });
    }

    private void changePhase(Phase next, Runnable action) {
        phaseChange.lock();
        try {
            if (lanes.phase() != next && lanes.phase() != Phase.CLOSED) {
                if (next == Phase.RUNNING) {
                    lanes.all().forEach(lane -> lane.ledger().takeNewWitness());
                }
                lanes.enter(next);
                action.run();
            }
        } finally {
            phaseChange.unlock();
        }
    }

    private void dropEverything() {
        sequences.values().forEach(sequence -> sequence.supply().dropAll());
        if (ticking.get()) {
            long deadline = System.nanoTime() + GRACE.toNanos();
            Map<Lookout, Call<Boolean>> leaving = new HashMap<>();
            lookouts.forEach(lookout -> leaving.put(lookout, lookout.leave()));
            leaving.forEach((lookout, call) -> lookout.awaitLeave(call, deadline));
        }
    }

    /** Each method refuses a value outside its limits with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final SegmentStore store;
        private final Map<String, UnaryOperator<KeyOptions>> overrides = new HashMap<>();
        private KeyOptions defaults = KeyOptions.DEFAULTS;
        private Duration firstTimeout = CoreSettings.FIRST_TIMEOUT.defaultValue();
        private Duration checkInterval = CoreSettings.CHECK_INTERVAL.defaultValue();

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

        /** The fewest ids in a segment; a larger step in the counter itself wins. Default 1000; from 1 to 2^30. */
        public Builder step(long ids) {
            defaults = defaults.step(ids);
            return this;
        }

        /** Every key's largest id, such as 2^53 - 1 for JavaScript. Default {@link Long#MAX_VALUE}; at least 1. */
        public Builder maxValue(long id) {
            defaults = defaults.maxValue(id);
            return this;
        }

        /**
         * How often the process looks for rewinds and raised floors, with one query to each store. Default 5 s; from
         * 1 ms to a day.
         */
        public Builder checkInterval(Duration time) {
            checkInterval = CoreSettings.CHECK_INTERVAL.check(time);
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
