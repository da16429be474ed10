package dev.idgen.spring;

import dev.idgen.IdAllocator;
import dev.idgen.IdExhaustedException;
import dev.idgen.IdSequence;
import dev.idgen.internal.Keys;
import dev.idgen.internal.Setting;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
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

    IdgenEndpoint(IdAllocator allocator) {
        this.allocator = allocator;
    }

    @ReadOperation
    public Map<String, Object> all() {
        Map<String, Object> keys = new LinkedHashMap<>();
        allocator.stats().forEach(key -> keys.put(key.key(), Views.of(key)));
        return Map.of("stores", Views.ofStores(allocator), "keys", keys);
    }

    /** Null, which is a 404, for a key that this process has not used. */
    @ReadOperation
    public @Nullable Map<String, Object> one(@Selector String key) {
        String name = valid(() -> Keys.normalize(key));
        return allocator.stats().stream()
                .filter(stats -> Keys.normalize(stats.key()).equals(name))
                // Another generator's table may have keys that differ only in letter case.
                .max(Comparator.comparing(stats -> stats.key().equals(key)))
                .map(Views::of)
                .orElse(null);
    }

    /** The value is text so that a fraction or an overflow is refused, and not rounded. */
    @WriteOperation
    public Map<String, Object> skipPast(@Selector String key, String skipPast) {
        return valid(() -> {
            long value = SKIP_PAST.parse(skipPast);
            IdSequence sequence = allocator.sequence(key);
            if (!sequence.hasStart()) {
                // A misspelt key would get a counter, and the operator would think the real one safe.
                throw new IllegalArgumentException("There is no counter for the key " + Keys.quote(key) + ".");
            }
            sequence.skipPast(value);
            log.info("The key {} was moved past {} through the actuator endpoint.", Keys.quote(sequence.key()), value);
            return Views.of(sequence.stats());
        });
    }

    private static <T> T valid(Supplier<T> request) {
        try {
            return request.get();
        } catch (IllegalArgumentException | IdExhaustedException e) {
            throw new InvalidEndpointRequestException(e.getMessage(), e.getMessage(), e);
        }
    }
}
