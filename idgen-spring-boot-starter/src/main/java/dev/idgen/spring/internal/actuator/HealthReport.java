package dev.idgen.spring.internal.actuator;

import dev.idgen.IdAllocator;
import dev.idgen.SequenceStats;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The allocator's health, from memory, in terms that both lines of Boot can take. */
record HealthReport(String status, Map<String, Object> details) {
    private static final int MOST_KEYS_NAMED = 20;

    static HealthReport of(IdAllocator allocator) {
        List<SequenceStats> keys = allocator.stats();
        List<String> unservable = keys.stream()
                .filter(key -> !key.servable())
                .map(SequenceStats::key)
                .limit(MOST_KEYS_NAMED)
                .toList();
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("stores", StatsMaps.ofStores(allocator));
        details.put("keys", keys.size());
        keys.stream()
                .filter(key -> Double.isFinite(key.runwaySeconds()))
                .min(Comparator.comparingDouble(SequenceStats::runwaySeconds))
                .ifPresent(key -> details.put(
                        "shortestRunway", Map.of("key", key.key(), "seconds", Math.round(key.runwaySeconds()))));
        if (!unservable.isEmpty()) {
            details.put("unservable", unservable);
        }
        return new HealthReport(unservable.isEmpty() ? "UP" : "DOWN", details);
    }
}
