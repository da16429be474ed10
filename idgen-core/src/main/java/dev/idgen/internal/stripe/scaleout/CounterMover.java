package dev.idgen.internal.stripe.scaleout;

import dev.idgen.Counter;
import dev.idgen.SegmentStore;
import dev.idgen.internal.config.Keys;
import dev.idgen.internal.rewind.Birth;
import dev.idgen.internal.rewind.ServerRecord;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives one key at a time the stride of the new set. It first fences the key's row on every store, by making its stride
 * negative, so that no node can reserve from it. Then it restarts all rows above the highest.
 *
 * <p>After a failover, the highest row may still be waiting for its leap. A scale-out does not know the key's range, so
 * it cannot make the leap itself. It puts all rows back by as many generations, and the nodes then make them all leap.
 */
final class CounterMover {
    private final List<SegmentStore> byPlace;
    private final List<ServerRecord> records;
    private final int size;

    CounterMover(List<SegmentStore> byPlace) {
        this.byPlace = byPlace;
        this.size = byPlace.size();
        this.records = byPlace.stream()
                .map(store -> ServerRecord.parse(store.read(Set.of(Keys.SERVER)).get(Keys.SERVER), store))
                .toList();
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
            leapsOwed = Math.max(leapsOwed, leapsOwed(place, found));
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

    /** It counts a change of server too that no node has recorded yet. */
    private int leapsOwed(int place, Counter row) {
        long now = System.currentTimeMillis();
        ServerRecord record = records.get(place).on(byPlace.get(place).server(), 0, now);
        return record.generation() - record.generationOf(row, now);
    }

    private void restart(String key, int place, Counter highest, int leapsOwed) {
        int generation = records.get(place).generation() - leapsOwed;
        long birth = Birth.random();
        byPlace.get(place).getAndUpdate(key, row -> {
            if (row == null || row.stride() != -size) {
                return row;
            }
            Counter moved = raisedToCover(row, highest).placed(size, place);
            return leapsOwed > 0 ? Birth.inGeneration(moved, generation, birth) : moved;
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
