package dev.idgen;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One key in one process at one moment. Counts and times add up from the key's first use.
 *
 * @param key the counter's name
 * @param issued ids handed out
 * @param held ids in memory
 * @param runwaySeconds how long the held ids last at the current demand; infinite while there is none
 * @param highestReserved the highest id that this process knows to be taken
 * @param maxValue the key's largest value, or that of a narrower column that takes its ids and is not full yet
 * @param holeUsed during a takeover, the share of the ids below the ceiling that has been reserved, from 0 to 1
 * @param reservations reservations that succeeded
 * @param reservationTime the time that they took
 * @param failures reservations that failed
 * @param waits calls that found too few ids in memory
 * @param waitTime the time that they waited
 * @param timeouts calls that gave up
 * @param rewinds times that this process found the counter rewound, whichever node moved it ahead
 * @param collisions inserts that found their id taken
 * @param failing whether the key needs ids, and the attempts to get them have failed or taken too long so far
 * @param exhausted whether the store has no more ids for this key
 * @param lastFailure the latest failed reservation, also when it has been overcome
 */
public record SequenceStats(
        String key,
        long issued,
        long held,
        double runwaySeconds,
        long highestReserved,
        long maxValue,
        OptionalDouble holeUsed,
        long reservations,
        Duration reservationTime,
        long failures,
        long waits,
        Duration waitTime,
        long timeouts,
        long rewinds,
        long collisions,
        boolean failing,
        boolean exhausted,
        Optional<Failure> lastFailure) {

    /** Whether the next call can be expected to get an id. */
    public boolean servable() {
        return held > 0 || !(failing || exhausted);
    }
}
