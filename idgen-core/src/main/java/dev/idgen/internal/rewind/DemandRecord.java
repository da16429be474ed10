package dev.idgen.internal.rewind;

import dev.idgen.Counter;
import dev.idgen.internal.config.Keys;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many ids all nodes have reserved from one counter lately. It is stored, so that a backup brings it along, and a
 * process that has just started can tell how many ids the lost time may have taken. It is all in the description,
 * because operators raise the numbers of all rows at once. Times are in epoch milliseconds.
 *
 * @param value the counter's value when the record was last brought up to date
 * @param at when that was
 * @param since when the record was started
 * @param sums the ids of about the last minute, hour, day and week. Older ids fade out exponentially, so one burst does
 *     not make every later leap expensive.
 */
public record DemandRecord(long value, long at, long since, List<Long> sums) {
    private static final List<Duration> PERIODS =
            List.of(Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1), Duration.ofDays(7));

    /** Over a shorter time, the segments that starting nodes take would look like a very high rate. */
    private static final Duration LEAST_AGE = Duration.ofMinutes(10);

    /** Nodes record their own segments. So a larger rise that none has recorded is a counter that was set by hand. */
    private static final long LARGEST_UNRECORDED_RISE = 1L << 20;

    private static final Pattern FORMAT = Pattern.compile("idgen-demand/1 value=(\\d{1,18}) at=(\\d{1,18})"
            + " since=(\\d{1,18}) minute=(\\d{1,18}) hour=(\\d{1,18}) day=(\\d{1,18}) week=(\\d{1,18})");

    public static String nameFor(String key) {
        return Keys.DEMAND_PREFIX + Keys.hash(key);
    }

    /** A record that cannot be read counts as missing, which leads to a larger leap and is therefore safe. */
    public static Optional<DemandRecord> parse(@Nullable Counter stored) {
        Matcher text = RecordRow.matcher(stored, FORMAT);
        if (!text.matches()) {
            return Optional.empty();
        }
        List<Long> numbers = IntStream.rangeClosed(1, text.groupCount())
                .mapToObj(group -> Long.parseLong(text.group(group)))
                .toList();
        return Optional.of(
                new DemandRecord(numbers.get(0), numbers.get(1), numbers.get(2), numbers.subList(3, numbers.size())));
    }

    public static DemandRecord startingAt(long value, long now) {
        return new DemandRecord(value, now, now, List.of(0L, 0L, 0L, 0L));
    }

    public Counter replacing(@Nullable Counter stored) {
        String text = "idgen-demand/1 value=" + value + " at=" + at + " since=" + since + " minute=" + sums.get(0)
                + " hour=" + sums.get(1) + " day=" + sums.get(2) + " week=" + sums.get(3);
        return RecordRow.replacing(stored, text);
    }

    /** How far {@code counter} has risen since this record, apart from leaps and raised floors. */
    public long riseOf(Counter counter) {
        return counter.top() - Math.max(value, counter.floor());
    }

    /** The record at {@code time}, given that the counter has risen evenly until then. */
    public DemandRecord caughtUpWith(Counter counter, long time) {
        long rise = Math.max(0, Math.min(riseOf(counter), LARGEST_UNRECORDED_RISE));
        long elapsed = Math.max(1, time - at);
        List<Long> faded = IntStream.range(0, PERIODS.size())
                .mapToObj(i -> {
                    double periods = elapsed / (double) PERIODS.get(i).toMillis();
                    return Math.round(sums.get(i) * Math.exp(-periods) - rise * Math.expm1(-periods) / periods);
                })
                .toList();
        return new DemandRecord(counter.top(), Math.max(at, time), since, faded);
    }

    /** The record after a reservation of the ids above {@code from}, up to {@code to}. */
    public DemandRecord plusSegment(long from, long to) {
        long ids = Math.max(0, to - from);
        return new DemandRecord(
                to, at, since, sums.stream().map(sum -> sum + ids).toList());
    }

    /**
     * The ids that the key takes in {@code time} if it goes on as before. Each period's rate is assumed to last for one
     * more such period, and the week's for good.
     */
    public double idsIn(Duration time) {
        double age = (double) Math.max(at - since, LEAST_AGE.toMillis());
        double most = 0;
        for (int i = 0; i < PERIODS.size(); i++) {
            long period = PERIODS.get(i).toMillis();
            // A young record has seen only a part of the period.
            double idsPerMilli = sums.get(i) / (-period * Math.expm1(-age / period));
            long lasts = i == PERIODS.size() - 1 ? time.toMillis() : Math.min(time.toMillis(), period);
            most = Math.max(most, idsPerMilli * lasts);
        }
        return most;
    }
}
