package dev.idgen;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One key in one process at one moment. Counts and times add up from the key's first use. Only idgen implements this
 * interface, and later versions may add to it.
 */
public interface SequenceStats {
    /** The counter's name. */
    String key();

    /** Ids handed out. */
    long issued();

    /** Ids in memory. */
    long held();

    /** How long the held ids last at the current demand; infinite while there is none. */
    double runwaySeconds();

    /** The highest id that this process knows to be taken. */
    long highestReserved();

    /** The key's largest value, or that of a narrower column that takes its ids and is not full yet. */
    long maxValue();

    /** During a takeover, the share of the ids below the ceiling that has been reserved, from 0 to 1. */
    OptionalDouble holeUsed();

    /** Reservations that succeeded. */
    long reservations();

    /** The time that those reservations took. */
    Duration reservationTime();

    /** Reservations that failed. */
    long failures();

    /** Calls that found too few ids in memory. */
    long waits();

    /** The time that those calls waited. */
    Duration waitTime();

    /** Calls that gave up. */
    long timeouts();

    /** Times that this process found the counter rewound, whichever node moved it ahead. */
    long rewinds();

    /** Inserts that found their id taken. */
    long collisions();

    /** Whether the key needs ids, and the attempts to get them have failed or taken too long so far. */
    boolean failing();

    /** Whether the store has no more ids for this key. */
    boolean exhausted();

    /** The latest failed reservation, also when it has been overcome. */
    Optional<Failure> lastFailure();

    /** Whether the next call can be expected to get an id. */
    default boolean servable() {
        return held() > 0 || !(failing() || exhausted());
    }
}
