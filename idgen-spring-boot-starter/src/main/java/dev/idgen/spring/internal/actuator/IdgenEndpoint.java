package dev.idgen.spring.internal.actuator;

import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdSequence;
import dev.idgen.SegmentStore;
import dev.idgen.SequenceStats;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.config.Setting;
import dev.idgen.internal.config.Settings;
import dev.idgen.spring.internal.table.MappedTables;
import dev.idgen.spring.internal.table.StartUpSummary;
import dev.idgen.spring.internal.table.StoredCounters;
import dev.idgen.spring.internal.table.TableSummary;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** The actuator endpoint. Its write operation needs {@code management.endpoint.idgen.access=unrestricted}. */
@Endpoint(id = "idgen", defaultAccess = Access.READ_ONLY)
final class IdgenEndpoint {
    private static final Logger log = LoggerFactory.getLogger(IdgenEndpoint.class);
    private static final Setting<Long> SKIP_PAST = Setting.number("skipPast", 0, 0, Long.MAX_VALUE);

    private final IdAllocator allocator;
    private final Settings settings;
    private final ObjectProvider<MappedTables> mapped;
    private final ObjectProvider<SegmentStore> store;
    private final StartUpSummary summary;

    IdgenEndpoint(
            IdAllocator allocator,
            Settings settings,
            ObjectProvider<MappedTables> mapped,
            ObjectProvider<SegmentStore> store,
            StartUpSummary summary) {
        this.allocator = allocator;
        this.settings = settings;
        this.mapped = mapped;
        this.store = store;
        this.summary = summary;
    }

    @ReadOperation
    public Map<String, Object> all() {
        Map<String, Object> keys = new LinkedHashMap<>();
        allocator.stats().forEach(key -> keys.put(key.key(), StatsMaps.of(key)));
        Map<String, Object> tables = summary.get().map(TableSummary::toMap).orElse(Map.of());
        return Map.of("stores", StatsMaps.ofStores(allocator), "keys", keys, "tables", tables);
    }

    /** Null, which is a 404, for a key that neither this process nor the store knows. */
    @ReadOperation
    public @Nullable Map<String, Object> one(@Selector String key) {
        return statsOf(key).map(StatsMaps::of).or(() -> stored(key)).orElse(null);
    }

    private Optional<Map<String, Object>> stored(String key) {
        SegmentStore counters = store.getIfUnique();
        if (counters == null) {
            return Optional.empty();
        }
        String name;
        try {
            name = Keys.nameIn(counters, key);
        } catch (IllegalArgumentException e) {
            throw new InvalidEndpointRequestException(e.getMessage(), e.getMessage(), e);
        }
        return Optional.ofNullable(StoredCounters.read(counters, Set.of(name)).get(name))
                .map(counter -> Map.of("usedHere", false, "highestReserved", counter.top()));
    }

    private Optional<SequenceStats> statsOf(String key) {
        return Keys.possibleNames(key).stream()
                .map(allocator.sequences()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(IdSequence::stats);
    }

    /** The value is text so that a fraction or an overflow is refused, and not rounded. */
    @WriteOperation
    public Map<String, Object> skipPast(@Selector String key, String skipPast) {
        try {
            long value = SKIP_PAST.parse(skipPast);
            IdSequence sequence = withKnownRange(Keys.check(key), value);
            requireRoom(key, value, sequence.stats().maxValue());
            sequence.skipPast(value);
            log.info("The key {} was moved past {} through the actuator endpoint.", Keys.quote(sequence.key()), value);
            return StatsMaps.of(sequence.stats());
        } catch (IllegalArgumentException | IdExhaustedException e) {
            throw new InvalidEndpointRequestException(e.getMessage(), e.getMessage(), e);
        }
    }

    /**
     * A sequence learns its column's range with its first id, and a move beyond that range would end the key for every
     * node. The allocator is asked last, since it keeps any key that it is asked for, also a misspelt one.
     */
    private IdSequence withKnownRange(String key, long value) {
        return mapped.stream()
                .flatMap(entities -> entities.fitted(key).stream())
                .findFirst()
                .or(() ->
                        statsOf(key).filter(stats -> stats.issued() > 0).map(stats -> allocator.sequence(stats.key())))
                .orElseGet(() -> {
                    requireRoom(key, value, settings.maxValueOf(key).orElseThrow(() -> unknownRange(key)));
                    return allocator.sequence(key);
                });
    }

    private static IllegalArgumentException unknownRange(String key) {
        return new IllegalArgumentException("This process has not used the key " + Keys.quote(key)
                + ", so it does not know how large its ids may be. Check the spelling. Then ask a process that has used"
                + " it, or set idgen.keys." + Keys.normalize(key) + ".max-value to what its column holds.");
    }

    private static void requireRoom(String key, long value, long largest) {
        if (value >= largest) {
            throw new IllegalArgumentException("The key " + Keys.quote(key) + " ends at " + largest
                    + ", so it would have no ids above " + value + ".");
        }
    }
}
