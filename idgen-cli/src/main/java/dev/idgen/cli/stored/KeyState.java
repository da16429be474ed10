package dev.idgen.cli.stored;

import dev.idgen.Counter;
import dev.idgen.internal.source.Ceiling;
import java.util.Comparator;
import java.util.List;

/**
 * One key across the listed stores.
 *
 * @param rows one for each store that has a counter for the key
 */
public record KeyState(String key, List<StoreCounter> rows, Ceiling ceiling) {
    public record StoreCounter(StoreState store, Counter counter) {}

    public boolean exists() {
        return !rows.isEmpty() || !ceiling.equals(Ceiling.NONE);
    }

    public Counter highest() {
        return rows.stream()
                .map(StoreCounter::counter)
                .max(Comparator.comparingLong(Counter::top))
                .orElse(Counter.unused(1));
    }

    /** No id of the key is above this value, and the busiest stripe continues from it. */
    public long value() {
        return Math.max(highest().top(), ceiling.above());
    }

    public int leapsOwed() {
        return rows.stream()
                .mapToInt(row -> row.store().leapsOwed(row.counter()))
                .max()
                .orElse(0);
    }
}
