package dev.idgen;

import dev.idgen.internal.access.FormatInternals;
import dev.idgen.internal.access.SequenceInternals;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.source.KeyRange;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Business numbers of one {@link IdFormat}. They never repeat, and they have gaps. Safe for any number of threads.
 *
 * <p>The date in a value and the counter that its number comes from are one reading of the clock, so no clock can make
 * a value repeat: an earlier date just continues that date's counter.
 */
public final class FormattedSequence {
    private final IdAllocator allocator;
    private final IdFormat format;
    private final long largest;
    private final AtomicReference<@Nullable IdSequence> latest = new AtomicReference<>();

    /** By prefix. They are kept here because they must outlive the release of a period's counter. */
    private final Map<String, Long> startValues = new ConcurrentHashMap<>();

    @SuppressWarnings("UnusedVariable") // FormatInternals reads this field by its name.
    private final FormatInternals internals = new Internals();

    FormattedSequence(IdAllocator allocator, IdFormat format) {
        this.allocator = allocator;
        this.format = format;
        this.largest = Long.parseLong("9".repeat(format.width()));
    }

    public IdFormat format() {
        return format;
    }

    /**
     * The next value. Fails as {@link IdSequence#next()} does.
     *
     * @throws IdExhaustedException if the number has outgrown its width
     */
    public String next() {
        return next(1)[0];
    }

    /** The next {@code count} values, ascending and all of one date. */
    public String[] next(int count) {
        String prefix = format.currentPrefix();
        IdSequence counter = turnTo(prefix);
        try {
            Long start = startValues.get(prefix);
            if (start != null) {
                counter.startAbove(start);
            }
            return Arrays.stream(counter.next(count))
                    .mapToObj(number -> render(prefix, number))
                    .toArray(String[]::new);
        } catch (IdExhaustedException e) {
            throw counter.stats().maxValue() < largest ? e : outgrown(prefix);
        }
    }

    /** As {@link IdSequence#startAbove}, for the counter of a whole value such as {@code INV-20261231-000042}. */
    public void startAbove(String value) {
        long number = numberIn(value);
        startValues.merge(prefixOf(value), number, Math::max);
    }

    /** As {@link IdSequence#skipPast}, for the counter of a whole value such as {@code INV-20261231-000042}. */
    public void skipPast(String value) {
        onCounterOf(value, IdSequence::skipPast);
    }

    private void onCounterOf(String value, ObjLongConsumer<IdSequence> action) {
        long number = numberIn(value);
        IdSequence counter = counterOf(prefixOf(value));
        action.accept(counter, number);
        if (!prefixOf(value).equals(format.currentPrefix())) {
            allocator.release(counter);
        }
    }

    /** The counter of the current date. That of the date before is released. */
    private IdSequence turnTo(String prefix) {
        IdSequence counter = counterOf(prefix);
        IdSequence past = latest.getAndSet(counter);
        if (past != null && !past.equals(counter)) {
            allocator.release(past);
        }
        return counter;
    }

    private IdSequence counterOf(String prefix) {
        IdSequence counter = allocator.sequence(prefix, format::applyStepTo);
        if (!counter.equals(latest.get())) {
            SequenceInternals.of(counter).fitTo(largest);
            if (format.hasDate()) {
                counter.buffer().changeRange(KeyRange::dated);
            }
        }
        return counter;
    }

    private String render(String prefix, long number) {
        // The key may also be in use with a wider format, or by a table.
        if (number > largest) {
            throw outgrown(prefix);
        }
        String digits = Long.toString(number);
        return prefix + "0".repeat(format.width() - digits.length()) + digits;
    }

    private IdExhaustedException outgrown(String prefix) {
        return new IdExhaustedException("The numbers after \"" + prefix + "\" have outgrown their " + format.width()
                + " digits. Widen the format " + format + ".");
    }

    private long numberIn(String value) {
        if (!value.matches(".+[0-9]{" + format.width() + "}") || !format.givesPrefix(prefixOf(value))) {
            throw new IllegalArgumentException(Keys.quote(value) + " is not a value of the format " + format + ".");
        }
        return Long.parseLong(value.substring(prefixOf(value).length()));
    }

    private String prefixOf(String value) {
        return value.substring(0, value.length() - format.width());
    }

    private final class Internals extends FormatInternals {
        @Override
        public void exclude(String value) {
            long number = numberIn(value);
            if (prefixOf(value).equals(format.currentPrefix())) {
                SequenceInternals.of(turnTo(prefixOf(value))).exclude(number);
            } else {
                // This process holds no numbers of another date, and an import of old rows should not create their
                // counters.
                startAbove(value);
            }
        }

        @Override
        public void reportCollision(String highestTaken) {
            onCounterOf(
                    highestTaken,
                    (counter, number) -> SequenceInternals.of(counter).reportCollision(number));
        }
    }
}
