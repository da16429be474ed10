package dev.idgen.internal.source;

import dev.idgen.Counter;
import dev.idgen.internal.rewind.CounterRepair;
import dev.idgen.internal.rewind.CounterToken;
import dev.idgen.internal.rewind.DemandRecord;
import dev.idgen.internal.rewind.GrowthRecord;
import dev.idgen.internal.rewind.ServerRecord.Losses;
import java.time.Duration;
import java.util.Optional;

/**
 * How far one key leaps. Too short a leap repeats ids, and too long a one uses up the key, so it depends on how many ids
 * the key has and how many it may have lost. {@code LeapSizeTest} and {@code SimulationTest} check both sides.
 *
 * @param range the key's own, whatever its ceiling
 * @param growth the counter's largest known growth between two readings
 */
record LeapSize(KeyRange range, Ceiling ceiling, long growth, Optional<DemandRecord> demand, long now)
        implements CounterRepair.Distance {
    /** Up to here, no leap both covers a burst and lets the key survive a year of nightly failovers. */
    private static final long TINY_RANGE = 65_535;

    /** From here on, a range can afford generous leaps. */
    private static final long WIDE_RANGE = 1L << 40;

    /** A thrifty leap takes at least one of this many parts of the range: 2^20 ids of an INT. */
    private static final long PARTS = 2048;

    /** It takes one part more for each such time that was lost. That keeps two restores of one backup apart. */
    private static final Duration TIME_PER_PART = Duration.ofDays(7);

    /** A key of unknown width is probably a BIGINT. Even an INT can afford a BIGINT's least leap this many times. */
    private static final int GENERATIONS_TAKEN_FOR_BIGINT = 4;

    /** The lost time may have been several times as busy as the time before it. */
    private static final long DEMAND_FACTOR = 4;

    /** Even a crash loses some time, and a replica may lag. */
    private static final Duration LEAST_LOST_TIME = Duration.ofMinutes(1);

    private static final long GENEROUS_IDS_PER_LOST_MILLI = 4;

    /** It stays well within 32 bits, for a column that nobody has declared. */
    private static final long LARGEST_MARGIN = 1L << 29;

    /** A counter that has risen less is quiet, and needs no {@link DemandRecord}. */
    private static final long QUIET_RISE = 4096;

    private static final Duration RECORD_DEMAND_EVERY = Duration.ofMinutes(1);

    @Override
    public long of(Counter counter, long from, Losses losses) {
        long left = Math.max(0, range.endAbove(from) - from);
        // The next hole opens above the counter, so under a closed ceiling the key's own range counts.
        if (!ceiling.isLifted() && !ceiling.isClosed()) {
            // A hole that runs out can be opened again, so a leap may take the last of its ids.
            long leftInHole = Math.min(left, Math.max(0, ceiling.upTo() - from));
            return Math.min(Math.min(leftInHole, (ceiling.upTo() - ceiling.above()) / 8), generous(losses));
        }
        if (isThrifty(from) && !isDemandUnknown(counter)) {
            long least = Math.max(burst(counter, from), 4 * Request.effectiveStep(counter, 1));
            long margin = (long) Math.min(LARGEST_MARGIN, mayHaveLost(counter, from, losses));
            return Math.min(Math.max(left / 32, Math.min(left / 4, least)), least + margin);
        }
        if (width(from) <= TINY_RANGE && !range.isDated()) {
            // One segment, which a node may have reserved just before the loss and still be handing out.
            return Math.min(left / 4, KeyRange.largestSegment(left, counter.step()));
        }
        // In a narrow range, a 64th of what is left could be less than the segments that other nodes hold.
        long affordable = Math.max(left / 64, Math.min(left / 4, 16 * Request.effectiveStep(counter, 1)));
        return Math.min(affordable, generous(losses));
    }

    /** What a thrifty leap covers however quiet the key has been. */
    private long burst(Counter counter, long from) {
        boolean mayBeBigint = range.endAbove(from) >= WIDE_RANGE;
        return mayBeBigint && CounterToken.generationOf(counter) <= GENERATIONS_TAKEN_FOR_BIGINT
                ? GrowthRecord.leapFor(0)
                : part(from);
    }

    private long generous(Losses losses) {
        return GrowthRecord.leapFor(growth) + Math.min(LARGEST_MARGIN, GENEROUS_IDS_PER_LOST_MILLI * losses.span());
    }

    private double mayHaveLost(Counter counter, long from, Losses losses) {
        double byDemand = demand.map(known -> known.caughtUpWith(counter, losses.latest() - losses.span())
                        .idsIn(LEAST_LOST_TIME.plusMillis(losses.span())))
                // The record may have been lost together with the counter.
                .orElse((double) growth);
        return Math.max(DEMAND_FACTOR * byDemand, part(from) * (double) losses.span() / TIME_PER_PART.toMillis());
    }

    /** As with a counter that only an older release, or another generator, has used. */
    private boolean isDemandUnknown(Counter counter) {
        boolean wasVeryBusy = GrowthRecord.leapFor(growth) > GrowthRecord.leapFor(0);
        return demand.isEmpty() && (wasVeryBusy || counter.top() - counter.floor() >= quietRise(counter.top()));
    }

    /** Whether {@code counter} has moved enough to write its demand down: once a minute, and sooner in a burst. */
    boolean isWorthRecording(Counter counter, Optional<DemandRecord> stored) {
        long top = counter.top();
        if (!isThrifty(top) || stored.isEmpty()) {
            return isThrifty(top) && isDemandUnknown(counter);
        }
        boolean justWritten = Math.abs(now - stored.get().at()) < RECORD_DEMAND_EVERY.toMillis();
        return Math.abs(stored.get().riseOf(counter)) >= (justWritten ? part(top) / 4 : quietRise(top));
    }

    private boolean isThrifty(long value) {
        return !range.isDated() && width(value) > TINY_RANGE && width(value) < WIDE_RANGE;
    }

    private long quietRise(long value) {
        return Math.min(QUIET_RISE, part(value));
    }

    private long part(long value) {
        return Math.min(GrowthRecord.leapFor(0), width(value) / PARTS + 1);
    }

    /** A plain Java program need not say that its column is an INT, so any key that still fits 32 bits may be one. */
    private long width(long value) {
        boolean mayBeInt = !range.isKnown() && value < (1L << 32);
        return Math.min(range.endAbove(value), mayBeInt ? Integer.MAX_VALUE : Long.MAX_VALUE);
    }
}
