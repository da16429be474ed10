package dev.idgen.spring.internal.actuator;

import dev.idgen.Failure;
import dev.idgen.IdAllocator;
import dev.idgen.SequenceStats;
import dev.idgen.StoreStats;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.NestedExceptionUtils;

/** Statistics as plain maps, which any JSON library can write. */
final class StatsMaps {
    private StatsMaps() {}

    static Map<String, Object> of(SequenceStats key) {
        Map<String, Object> view = new LinkedHashMap<>();
        view.put("servable", key.servable());
        view.put("issued", key.issued());
        view.put("held", key.held());
        if (Double.isFinite(key.runwaySeconds())) {
            view.put("runwaySeconds", Math.round(key.runwaySeconds()));
        }
        view.put("highestReserved", key.highestReserved());
        view.put("maxValue", key.maxValue());
        view.put("rangeUsed", rangeUsed(key));
        key.holeUsed().ifPresent(share -> view.put("holeUsed", share));
        view.put("exhausted", key.exhausted());
        view.put("reservations", key.reservations());
        view.put("failures", key.failures());
        view.put("waits", key.waits());
        view.put("timeouts", key.timeouts());
        view.put("rewinds", key.rewinds());
        view.put("collisions", key.collisions());
        key.lastFailure().ifPresent(failure -> view.put("lastFailure", of(failure)));
        return view;
    }

    static double rangeUsed(SequenceStats key) {
        return Math.min(1, (double) key.highestReserved() / key.maxValue());
    }

    static List<Map<String, Object>> ofStores(IdAllocator allocator) {
        return allocator.storeStats().stream().map(StatsMaps::of).toList();
    }

    private static Map<String, Object> of(StoreStats store) {
        Map<String, Object> view = new LinkedHashMap<>();
        view.put("name", store.name());
        view.put("healthy", store.healthy());
        view.put("reservations", store.reservations());
        view.put("failures", store.failures());
        view.put("rewinds", store.rewinds());
        store.lastFailure().ifPresent(failure -> view.put("lastFailure", of(failure)));
        return view;
    }

    /** Without the message, in which a driver may quote the URL or the user. The log has it. */
    private static Map<String, Object> of(Failure failure) {
        Map<String, Object> view = new LinkedHashMap<>();
        view.put("at", failure.at().toString());
        view.put(
                "type",
                NestedExceptionUtils.getMostSpecificCause(failure.cause())
                        .getClass()
                        .getName());
        if (failure.cause().getCause() instanceof SQLException sql && sql.getSQLState() != null) {
            view.put("sqlState", sql.getSQLState());
        }
        return view;
    }
}
