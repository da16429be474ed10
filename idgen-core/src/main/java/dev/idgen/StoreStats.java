package dev.idgen;

import java.util.Optional;

/**
 * One store, or one stripe, as one process sees it at one moment.
 *
 * @param name the store's own description
 * @param healthy whether its last call succeeded, none is slow, and it has been polled in time
 * @param reservations segments that it gave
 * @param failures calls that failed, the timer's included
 * @param rewinds times that it was found to have lost changes
 * @param lastFailure the latest failed call, also when it has been overcome
 */
public record StoreStats(
        String name, boolean healthy, long reservations, long failures, long rewinds, Optional<Failure> lastFailure) {}
