package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import java.util.UUID;

/**
 * The token in a counter's {@link Counter#birth}. It is random, so that a counter that was made again is told from the
 * original, and it also holds the counter's generation. This is stored data. A positive token is all random and means
 * generation 0. A negative one has the generation, as a signed number, in bits 40 to 62, and random bits below.
 */
public final class CounterToken {
    private static final int RANDOM_BITS = 40;

    private CounterToken() {}

    public static long random() {
        return UUID.randomUUID().getLeastSignificantBits() >>> 1;
    }

    /** 0 until the counter's first use. */
    public static long of(Counter counter) {
        return counter.birth();
    }

    public static int generationOf(Counter counter) {
        return generationOf(of(counter));
    }

    public static int generationOf(long token) {
        return token >= 0 ? 0 : (int) (token << 1 >> (RANDOM_BITS + 1));
    }

    /** {@code counter} in the given generation. If it has no token yet, it takes {@code random}. */
    public static Counter inGeneration(Counter counter, int generation, long random) {
        long token = of(counter) == 0 ? random : of(counter);
        if (generationOf(token) != generation) {
            token = Long.MIN_VALUE | ((long) generation << RANDOM_BITS) | (token & ((1L << RANDOM_BITS) - 1));
        }
        return new Counter(
                counter.maxId(),
                counter.floor(),
                counter.step(),
                counter.stride(),
                counter.residue(),
                token,
                counter.description());
    }
}
