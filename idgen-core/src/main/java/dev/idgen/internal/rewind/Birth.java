package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import java.util.UUID;

/**
 * How a counter's {@link Counter#birth} holds its generation, which needs no column of its own that way. This is
 * stored data. A positive birth is all random and means generation 0. A negative one has the generation, as a signed
 * number, in bits 40 to 62, and random bits below.
 */
public final class Birth {
    private static final int RANDOM_BITS = 40;

    private Birth() {}

    public static long random() {
        return UUID.randomUUID().getLeastSignificantBits() >>> 1;
    }

    static int generationOf(long birth) {
        return birth >= 0 ? 0 : (int) (birth << 1 >> (RANDOM_BITS + 1));
    }

    /** {@code counter} in the given generation. If it has no birth yet, it takes {@code random}. */
    public static Counter inGeneration(Counter counter, int generation, long random) {
        long birth = counter.birth() == 0 ? random : counter.birth();
        if (generationOf(birth) != generation) {
            birth = Long.MIN_VALUE | ((long) generation << RANDOM_BITS) | (birth & ((1L << RANDOM_BITS) - 1));
        }
        return new Counter(
                counter.maxId(),
                counter.floor(),
                counter.step(),
                counter.stride(),
                counter.residue(),
                birth,
                counter.description());
    }
}
