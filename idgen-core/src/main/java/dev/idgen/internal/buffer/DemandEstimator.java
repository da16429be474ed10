package dev.idgen.internal.buffer;

import dev.idgen.internal.source.KeyRange;
import java.time.Duration;

/**
 * Measures how fast one key's ids are used, and derives how many the process should hold. Not thread-safe.
 *
 * <p>It takes a sample each quarter of a runway. The rate is the higher of two averages, since the last sample and
 * since the one before. So it follows a burst at once, and forgets it within half a runway.
 */
final class DemandEstimator {
    private static final double REFILL_AT_RUNWAYS = 1.25;
    private static final double REFILL_TO_RUNWAYS = REFILL_AT_RUNWAYS + 1;

    private final long runwayNanos;
    private long issued;
    private double idsPerNano;
    private Sample older;
    private Sample newer;

    private record Sample(long nanos, long issued) {}

    DemandEstimator(Duration runway, long now) {
        this.runwayNanos = runway.toNanos();
        this.older = new Sample(now, 0);
        this.newer = older;
    }

    void update(long issuedSoFar, long now) {
        issued = issuedSoFar;
        if (now - newer.nanos >= runwayNanos / 4) {
            older = newer;
            newer = new Sample(now, issued);
        }
        idsPerNano = Math.max(rateSince(older, now), rateSince(newer, now));
    }

    /** A refill starts when fewer ids than this are held. */
    long refillThreshold(long remaining, long step) {
        return Math.max((step + 1) / 2, Math.min(idsFor(REFILL_AT_RUNWAYS), mostToHold(remaining, step) / 2));
    }

    /** A refill aims to hold this many ids. */
    long refillTarget(long remaining, long step) {
        return Math.min(idsFor(REFILL_TO_RUNWAYS), mostToHold(remaining, step));
    }

    double idsPerSecond() {
        return idsPerNano * 1e9;
    }

    /**
     * Tied to what has been issued lately. So a restart wastes little, and a sudden burst does not move the counter
     * further than a leap would cover.
     */
    private long mostToHold(long remaining, long step) {
        return Math.min(KeyRange.largestSegment(remaining, step), (long) (10.0 * (issued - older.issued)));
    }

    private long idsFor(double runways) {
        return (long) (idsPerNano * runwayNanos * runways);
    }

    private double rateSince(Sample sample, long now) {
        // Over a shorter time, one bulk draw would look like a very high rate.
        return (issued - sample.issued) / Math.max((double) (now - sample.nanos), runwayNanos / 60.0);
    }
}
