package dev.idgen.internal.buffer;

import dev.idgen.Failure;
import dev.idgen.SequenceStats;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** Public, so that a JSON mapper can read it when an application returns its statistics. */
public record KeyStats(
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
        Optional<Failure> lastFailure)
        implements SequenceStats {}
