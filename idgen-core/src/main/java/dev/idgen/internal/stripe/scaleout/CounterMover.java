package dev.idgen.internal.stripe.scaleout;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.rewind.OwedLeaps;
import dev.idgen.internal.runtime.TimeSource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives one key at a time the stride of the new set. It first fences the key's row on every store, by making its stride
 * negative, so that no node can reserve from it. Then it restarts all rows above the highest.
 *
 * <p>After a failover, the highest row may still be waiting for its leap. All rows then get its
 * {@link OwedLeaps}.
 */
final class CounterMover {
    private final List<SegmentStore> byPlace;
    private final List<OwedLeaps> owed;
    private final int size;

    CounterMover(List<SegmentStore> byPlace, TimeSource clock) {
        this.byPlace = byPlace;
        this.size = byPlace.size();
        this.owed = byPlace.stream().map(store -> OwedLeaps.read(store, clock)).toList();
    }

    /** Returns the value above which the key continues. A row that another run has moved already is above it too. */
    long move(String key) {
        Counter highest = Counter.unused(1);
        int leapsOwed = 0;
        // New stores go first: if one cannot take the row, the key stays in service.
        for (int place = size - 1; place >= 0; place--) {
            Counter found =
                    Objects.requireNonNullElse(byPlace.get(place).getAndUpdate(key, this::fence), Counter.unused(1));
            highest = raisedToCover(highest, found);
            leapsOwed = Math.max(leapsOwed, owed.get(place).of(found));
        }
        for (int place = 0; place < size; place++) {
            restart(key, place, highest, leapsOwed);
        }
        return highest.top();
    }

    private Counter fence(@Nullable Counter stored) {
        Counter row = stored == null ? Counter.unused(1) : stored;
        return Math.abs(row.stride()) < size ? row.placed(-size, row.residue()) : row;
    }

    private void restart(String key, int place, Counter highest, int leapsOwed) {
        byPlace.get(place).getAndUpdate(key, row -> {
            if (row == null || row.stride() != -size) {
                return row;
            }
            return owed.get(place).passOn(raisedToCover(row, highest).placed(size, place), leapsOwed);
        });
    }

    private static Counter raisedToCover(Counter row, Counter other) {
        return new Counter(
                Math.max(row.top(), other.top()),
                Math.max(row.floor(), other.floor()),
                Math.max(row.step(), other.step()),
                row.stride(),
                row.residue(),
                row.birth(),
                row.description().isEmpty() ? other.description() : row.description());
    }
}
