package dev.idgen.faults;

import java.util.Map;

/**
 * The suite put a server back to an earlier state. Crashes, failovers, switch-overs and loaded dumps are not recorded as
 * such, since they excuse no duplicate.
 *
 * @param survived for each key that it touched, the counter that was left, as read from the server; 0 if none
 * @param began the loss happened between this time and {@code ended}
 * @param healed from this time every node could reach the store
 */
record Rewind(int store, Map<String, Long> survived, long began, long ended, long healed) {
    /** Whether the store forgot that {@code id} belongs to this reservation. */
    boolean erased(Event.Reserved reservation, long id) {
        return touches(reservation)
                && reservation.began() < ended
                && id > survived.getOrDefault(reservation.key(), Long.MAX_VALUE);
    }

    boolean touches(Event.Reserved reservation) {
        return reservation.store() == store && survived.containsKey(reservation.key());
    }
}
