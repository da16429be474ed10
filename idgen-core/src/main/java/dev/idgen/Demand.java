package dev.idgen;

import java.time.Duration;

/**
 * Measures how fast one key's ids are used, and from that how many the process should hold. Not thread-safe.
 *
 * <p>The rate is the higher of two averages, since the last mark and since the one before, so it follows a burst at
 * once and forgets it within half a runway.
 */
final class Demand {
    private static final double LOW_RUNWAYS = 1.25;
    private static final double FULL_RUNWAYS = LOW_RUNWAYS + 1;

    private final long runwayNanos;
    private long step;
    private long issued;
    private double idsPerNano;
    private Mark older;
    private Mark newer;

    private record Mark(long nanos, long issued) {}

    Demand(long step, Duration runway, long now) {
        this.step = step;
        this.runwayNanos = runway.toNanos();
        this.older = new Mark(now, 0);
        this.newer = older;
    }

    void observe(long issuedSoFar, long now) {
        issued = issuedSoFar;
        if (now - newer.nanos >= runwayNanos / 4) {
            older = newer;
            newer = new Mark(now, issued);
        }
        idsPerNano = Math.max(rateSince(older, now), rateSince(newer, now));
    }

    /** The counter's own step may be larger than the configured one. */
    void useStep(long newStep) {
        step = newStep;
    }

    /** A refill starts when fewer ids than this are held. */
    long low(long remaining) {
        return Math.max((step + 1) / 2, Math.min(idsFor(LOW_RUNWAYS), most(remaining) / 2));
    }

    /** A refill aims to hold this many ids. */
    long full(long remaining) {
        return Math.min(idsFor(FULL_RUNWAYS), most(remaining));
    }

    double secondsCoveredBy(long held) {
        return held == 0 ? 0 : held / (idsPerNano * 1e9);
    }

    /** Tied to what has been issued, so that a restart wastes little. */
    private long most(long remaining) {
        return Math.min(Request.ceiling(remaining, step), (long) (10.0 * issued));
    }

    private long idsFor(double runways) {
        return (long) (idsPerNano * runwayNanos * runways);
    }

    private double rateSince(Mark mark, long now) {
        // Over a shorter time, one bulk draw would look like a flood.
        return (issued - mark.issued) / Math.max((double) (now - mark.nanos), runwayNanos / 60.0);
    }
}
