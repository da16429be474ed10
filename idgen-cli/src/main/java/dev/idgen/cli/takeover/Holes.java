package dev.idgen.cli.takeover;

import dev.idgen.cli.terminal.CommandException;
import dev.idgen.internal.source.Ceiling;
import java.util.Locale;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a hole lies. A margin below it takes the ids that the old generator has given to writers who have not yet
 * inserted them, and those that it gives until it is moved.
 */
final class Holes {
    private static final long SMALLEST = 100_000;
    private static final long FEWEST_DRAWS = 1000;

    /** Even a tiny table gets so many, since each restart of a node and each leap uses some. */
    private static final long AMPLE = 10_000_000;

    private static final long LARGEST_BY_DEFAULT = 1_000_000_000_000L;
    private static final long LARGEST_IN_JAVASCRIPT = (1L << 53) - 1;

    private Holes() {}

    /**
     * @param used the highest id that anybody may hold
     * @param askedSize null for the default
     */
    static Ceiling choose(long used, Limit limit, long idsPerDraw, @Nullable Long askedSize) {
        long maxValue = limit.maxValue();
        long smallest = Math.max(SMALLEST, (long) ((double) FEWEST_DRAWS * idsPerDraw));
        long largest = Math.max(0, maxValue - used) / 4 * 3;
        if (largest < smallest) {
            throw new CommandException(
                    limit.cause() + ": The ids have reached " + show(used) + " and end at " + show(maxValue)
                            + ", which leaves no room for a hole of " + show(smallest) + ". " + limit.remedy());
        }
        long size = askedSize != null ? askedSize : Math.max(smallest, defaultSize(used, maxValue));
        if (size < smallest || size > largest) {
            throw new CommandException(
                    limit.cause() + ": --size must be from " + show(smallest) + " to " + show(largest) + ".");
        }
        long unit = powerOfTenUpTo(margin(size));
        long above = ((used + margin(size)) / unit + 1) * unit;
        if (askedSize == null && used < Integer.MAX_VALUE && above + size >= Integer.MAX_VALUE) {
            throw new CommandException(limit.cause() + ": The default hole would take the ids from " + show(used)
                    + " past "
                    + show(Integer.MAX_VALUE) + ", where an int in a foreign key or a program ends. Choose the size"
                    + " with --size, and look at its plan with --dry-run.");
        }
        return new Ceiling(above, above + size);
    }

    /**
     * As many ids as the table has used in its whole life, but at most a quarter of those that are left. An id in a wide
     * column may still pass through an int or JavaScript, so we stay within those if we can.
     */
    private static long defaultSize(long used, long maxValue) {
        long left = LongStream.of(Integer.MAX_VALUE, LARGEST_IN_JAVASCRIPT)
                .map(end -> Math.min(end, maxValue) - used)
                .filter(ids -> ids / 4 >= AMPLE)
                .findFirst()
                .orElse(maxValue - used);
        long wanted = Math.max(used, Math.min(AMPLE, left / 16));
        long size = Math.min(LARGEST_BY_DEFAULT, Math.min(wanted, left / 4));
        // A round size stays the same from a dry run to the real one, while writers insert.
        long unit = powerOfTenUpTo(margin(size));
        return size / unit * unit;
    }

    private static long powerOfTenUpTo(long value) {
        return (long) Math.pow(10, Math.floor(Math.log10((double) Math.max(1, value))));
    }

    static long size(Ceiling hole) {
        return hole.upTo() - hole.above();
    }

    static boolean isInLowerHalf(long id, Ceiling hole) {
        return hole.shareUsed(id) < 0.5;
    }

    static long margin(long size) {
        return size / 16;
    }

    /** The other half of the margin is for the draws between reading a sequence and setting it. */
    static long lastSafePosition(Ceiling hole) {
        return hole.above() - margin(size(hole)) / 2;
    }

    static String describe(Ceiling hole) {
        return show(hole.above() + 1) + " to " + show(hole.upTo());
    }

    static String show(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
