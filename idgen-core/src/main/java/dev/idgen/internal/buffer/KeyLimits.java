package dev.idgen.internal.buffer;

import dev.idgen.Counter;
import dev.idgen.IdExhaustedException;
import dev.idgen.internal.source.Ceiling;
import dev.idgen.internal.source.KeyRange;
import dev.idgen.internal.source.Request;
import java.util.OptionalDouble;

/**
 * One key's step and the room that it has left, from its settings and from what the store has said. In the methods,
 * {@code top} is the highest id that the process has held. Not thread-safe.
 */
final class KeyLimits {
    private final String key;
    private final KeySettings settings;
    private KeyRange range;
    private Ceiling ceiling = Ceiling.NONE;
    private long storedStep;
    private long highestReserved;

    KeyLimits(String key, KeySettings settings) {
        this.key = key;
        this.settings = settings;
        this.range = settings.range();
    }

    KeyRange range() {
        return range;
    }

    void setRange(KeyRange next) {
        range = next;
    }

    long maxValue() {
        return range.maxValue();
    }

    void onCounterRead(Counter counter) {
        highestReserved = Math.max(highestReserved, counter.top());
        storedStep = Request.effectiveStep(counter, 1);
    }

    /** Readings can arrive out of order. Each step of a takeover starts higher, so a lower one is outdated. */
    void onCeilingRead(Ceiling read) {
        if (read.above() >= ceiling.above() || read.equals(Ceiling.NONE)) {
            ceiling = read;
        }
    }

    long highestReserved() {
        return highestReserved;
    }

    long configuredStep(long top) {
        return settings.stepIsDefault() ? range.fitStep(settings.step(), top) : settings.step();
    }

    long step(long top) {
        return Math.max(configuredStep(top), storedStep);
    }

    /** The ids left before the nearest limit. */
    long remaining(long top) {
        return Math.min(range.endAbove(top), isUnderCeiling() ? ceiling.upTo() : Long.MAX_VALUE) - top;
    }

    OptionalDouble holeUsed() {
        return isUnderCeiling() ? OptionalDouble.of(ceiling.shareUsed(highestReserved)) : OptionalDouble.empty();
    }

    /** A counter above the ceiling shows that the ceiling has been lifted since the last reservation. */
    private boolean isUnderCeiling() {
        return !ceiling.isLifted() && highestReserved <= ceiling.upTo();
    }

    /** Whether the id is beyond the key's end, or is the old generator's in a takeover. */
    boolean isOutOfRange(long id) {
        return id > maxValue() || (isUnderCeiling() && id > ceiling.upTo());
    }

    void requireInRange(long value) {
        if (value > maxValue()) {
            throw exhausted("continue above " + value);
        }
        if (isUnderCeiling() && value > ceiling.upTo()) {
            throw ceiling.refusal(key, value);
        }
    }

    IdExhaustedException exhausted(String need) {
        return new IdExhaustedException("Key \"" + key + "\" ends at " + maxValue() + ", so it cannot " + need
                + ". Widen its column and Java type, or raise idgen.max-value.");
    }
}
